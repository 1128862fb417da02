"""Leading the address of a deleted automatic run to the results that replaced it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from evenmark.services.access import scoped
from scoring.models import SupersededRun
from scoring.services.runs import latest_run

View = Callable[..., HttpResponseBase]


def leads_to_newer(page: str = "run") -> Callable[[View], View]:
    """For a view of a run. A superseded one leads to this page of the exam's latest."""

    def decorate(view: View) -> View:
        @wraps(view)
        def follow(request: HttpRequest, run_id: int, **kwargs: Any) -> HttpResponseBase:
            gone = scoped(SupersededRun, request.user).filter(former_id=run_id).first()
            if gone is None:
                return view(request, run_id, **kwargs)
            if "HX-Request" in request.headers:
                return HttpResponseClientRefresh()
            newer = latest_run(gone.exam)
            if newer is None:
                return redirect("evenmark:runs", gone.exam_id)
            said = _("%(old)s is no longer kept. These are the latest results.")
            messages.info(request, said % {"old": gone})
            return redirect(reverse(f"evenmark:{page}", args=[newer.pk], query=request.GET))

        return follow

    return decorate
