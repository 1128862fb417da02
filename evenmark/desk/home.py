"""Where raters and students start, and where anybody changes their password."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from evenmark.admin.pages import posted
from evenmark.admin.site import site
from evenmark.conf import can_send_mail
from evenmark.models import Membership, User
from evenmark.services.access import owned


@site.desk_page("", "desk")
def desk(request: HttpRequest) -> HttpResponse:
    memberships = owned(Membership, request.user).select_related("course", "user")
    courses = [
        (membership, [panel for panel in site.panels(request, membership) if panel.strip()])
        for membership in memberships.order_by("-course_id")
    ]
    courses.sort(key=lambda course: not course[1])
    return site.render(request, "evenmark/desk/home.html", _("Your desk"), courses=courses)


@site.desk_page("password/", "password_change", "GET POST")
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user: User = request.user
    data = posted(request)
    own_form = site.password_form
    form = own_form(request, data) if own_form else PasswordChangeForm(user, data)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("evenmark:index")
    context = {"form": form, "can_mail": can_send_mail()}
    return site.render(request, "evenmark/desk/password.html", _("Change password"), **context)
