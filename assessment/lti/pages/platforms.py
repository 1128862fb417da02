"""The administrator's pages for LMSs."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assessment.lti import checks, platforms
from assessment.lti.http import is_safe_address
from assessment.lti.keys import fetch_keys
from assessment.lti.pages.platform_forms import LinkForm, PlatformForm
from assessment.lti.registration import live_links, make_link
from assessment.lti.tool import Tool, whole_address
from assessment.models import LtiPlatform
from evenmark.admin.pages import faults_as_messages, faults_shown_on, posted
from evenmark.admin.site import site

View = Callable[..., HttpResponse]


def _administrators_page(route: str, name: str, methods: str = "GET POST") -> Callable[[View], Any]:
    """An administrator need teach no course. To anybody else there is no such page."""

    def register(view: View) -> Any:
        @wraps(view)
        def guarded(request: HttpRequest, **ids: int) -> HttpResponse:
            if not platforms.may_admit(request.user):
                raise Http404
            return view(request, **ids)

        return site.public_page(f"lti/platforms/{route}", name, methods)(login_required(guarded))

    return register


def _render(request: HttpRequest, template: str, title: object, **details: Any) -> HttpResponse:
    tool = Tool.at(request)
    faults = {
        "lacks_middleware": not checks.is_installed(),
        "lacks_tls": not is_safe_address(tool.launch_url),
    }
    return site.render(
        request, f"assessment/lti/{template}.html", title, tool=tool, **faults, **details
    )


@_administrators_page("", "lti_platforms")
def platform_list(request: HttpRequest) -> HttpResponse:
    if "cancel" in request.POST:
        live_links().filter(token=request.POST["cancel"].replace("\0", "")).delete()
        return redirect(request.path)
    form = LinkForm(posted(request))
    if form.is_valid():
        make_link(**form.cleaned_data)
        return redirect(request.path)
    listed = LtiPlatform.objects.annotate(course_count=Count("contexts")).order_by("name", "pk")
    return _render(
        request,
        "platforms",
        _("LMS connections"),
        platforms=[(each, platforms.waiting_deployments(each)) for each in listed],
        links=live_links(),
        register_url=whole_address(request, "lti_register"),
        form=form,
    )


@_administrators_page("new/", "lti_new_platform")
def new_platform(request: HttpRequest) -> HttpResponse:
    return _edit(request, LtiPlatform(admitted=True), _("Register an LMS by hand"))


@_administrators_page("<int:platform_id>/", "lti_platform")
def platform_page(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(LtiPlatform, pk=platform_id)
    return _edit(request, platform, platform.name)


def _edit(request: HttpRequest, platform: LtiPlatform, title: str) -> HttpResponse:
    form = PlatformForm(posted(request), initial=dict(vars(platform)) if platform.pk else None)
    if form.is_valid():
        with faults_shown_on(form):
            platforms.save_platform(platform, request.user, **form.cleaned_data)
            messages.success(request, _("Saved “%(name)s”.") % {"name": platform})
            with faults_as_messages(request):
                fetch_keys(platform.keys_url)
            return redirect("evenmark:lti_platforms")
    return _render(
        request,
        "platform",
        title,
        platform=platform,
        form=form,
        waiting=platforms.waiting_deployments(platform),
        is_unused=platform.pk and not platform.contexts.exists(),
        canvas=json.dumps(Tool.at(request).canvas_configuration(), indent=2, ensure_ascii=False),
    )


@_administrators_page("<int:platform_id>/change/", "lti_change_platform", "POST")
def change_platform(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform, data = get_object_or_404(LtiPlatform, pk=platform_id), request.POST
    with faults_as_messages(request):
        if "deployment" in data:
            platforms.admit_deployment(platform, str(data["deployment"]), request.user)
        elif "remove" in data:
            platforms.remove_platform(platform, request.user)
        elif "admitted" in data:
            platforms.save_platform(platform, request.user, admitted=data["admitted"] == "yes")
    return redirect("evenmark:lti_platforms")
