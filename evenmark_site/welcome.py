"""The first account, an administrator's, made by a link that only the server's console shows."""

from django import forms
from django.contrib.auth import get_user_model, login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy as _

from evenmark.admin.pages import posted
from evenmark.services.courses import create_course
from evenmark_site.accounts import AccountForm


class WelcomeForm(AccountForm):
    course = forms.CharField(label=_("Name of your course"), max_length=200)


def welcome_token() -> str | None:
    """The secret part of the link, for as long as there is no account."""
    if get_user_model().objects.exists():
        return None
    return salted_hmac("evenmark.welcome", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, welcome_token() or ""):
        raise Http404
    form = WelcomeForm(posted(request))
    if form.is_valid():
        form.instance.is_superuser = True
        user = form.save()
        login(request, user)
        return redirect(create_course(form.cleaned_data["course"], user))
    return render(request, "registration/welcome.html", {"form": form})
