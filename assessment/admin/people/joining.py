"""The page that an invitation link opens. Looking at it uses nothing up."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from assessment.models import Person
from assessment.services.invitations import accept_invitation, find_invitation, why_not_accept
from evenmark.admin.pages import faults_as_messages, faults_shown_on, posted
from evenmark.admin.site import site


@site.public_page("join/<slug:token>/", "invitation", "GET POST")
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    person = find_invitation(token)
    context: dict[str, Any] = {"person": person, "sign_in": redirect_to_login(request.path).url}
    if person is None:
        title = _("This link no longer works")
        gone = site.render(request, "assessment/invitation.html", title)
        gone.status_code = 404
        return gone
    if "sign_out" in request.POST:
        logout(request)
        return redirect(request.path)
    if request.user.is_authenticated:
        if "accept" in request.POST:
            with faults_as_messages(request):
                return _welcomed(request, accept_invitation(token, request.user))
        context["why_not"] = why_not_accept(person, request.user)
    elif site.account_form and "accept" not in request.POST:
        form = context["form"] = site.account_form(posted(request))
        # One transaction, so that a link which was used meanwhile leaves no account behind.
        with faults_shown_on(form), transaction.atomic():
            if form.is_valid():
                user = form.save()
                person = accept_invitation(token, user)
                login(request, user, settings.AUTHENTICATION_BACKENDS[0])
                return _welcomed(request, person)
    elif request.method == "POST":
        return redirect(request.path)
    title = _("Join %(course)s") % {"course": person.course}
    return site.render(request, "assessment/invitation.html", title, **context)


def _welcomed(request: HttpRequest, person: Person) -> HttpResponse:
    messages.success(request, _("You have joined %(course)s.") % {"course": person.course})
    return redirect("evenmark:desk")
