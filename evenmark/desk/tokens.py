"""Where anybody makes and revokes their API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from evenmark.admin.pages import faults_shown_on, posted
from evenmark.admin.site import site
from evenmark.conf import public_address
from evenmark.models import ApiToken
from evenmark.services.tokens import create_token, revoke_token


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("What it is for"),
        max_length=100,
        help_text=gettext_lazy("A name that will tell you later which program holds it."),
    )
    days = forms.TypedChoiceField(
        label=gettext_lazy("Expires"),
        choices=[
            (7, gettext_lazy("In a week")),
            (90, gettext_lazy("In 90 days")),
            (365, gettext_lazy("In a year")),
            (0, pgettext_lazy("token expires", "Never")),
        ],
        coerce=int,
        initial=90,
    )
    read_only = forms.BooleanField(
        label=gettext_lazy("It can only read, and change nothing"), required=False
    )


class RevokeForm(forms.Form):
    token = forms.IntegerField()


@site.desk_page("tokens/", "tokens", "GET POST")
def tokens(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        with faults_shown_on(form, "name"):
            # No redirect follows, so that the secret is never put in a session or a cookie.
            secret, form = create_token(request.user, **form.cleaned_data), TokenForm()
    example = public_address(reverse("evenmark_api:list_own_courses"))
    return site.render(
        request,
        "evenmark/desk/tokens.html",
        _("API tokens"),
        tokens=ApiToken.objects.filter(user=request.user.pk),
        form=form,
        secret=secret,
        example=request.build_absolute_uri(example),
    )


@site.desk_page("tokens/revoke/", "revoke_token", "POST")
def revoke(request: HttpRequest) -> HttpResponse:
    form = RevokeForm(request.POST)
    if form.is_valid() and revoke_token(request.user, form.cleaned_data["token"]):
        messages.success(request, _("The token has been revoked, and no longer works."))
    return redirect("evenmark:tokens")
