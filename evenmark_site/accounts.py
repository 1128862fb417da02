"""The standalone site's accounts: making one, its e-mail address, and resetting its password.

Only its owner ever sets an account's address. An instructor who could would reset the password.
"""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordResetForm, UserCreationForm
from django.contrib.auth.views import PasswordResetView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from evenmark.admin.pages import posted
from evenmark.admin.site import site
from evenmark.conf import can_send_mail, public_address, text_setting
from evenmark.models import User
from evenmark_site.limits import may_send_reset
from evenmark_site.passwords import ConfirmingForm


def email_field() -> forms.EmailField:
    return forms.EmailField(
        label=_("Your e-mail address (optional)"),
        help_text=_("Used only to reset a forgotten password."),
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    email = email_field()

    class Meta(UserCreationForm.Meta):
        fields = ("username", "email")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Letters, digits and @ . + - _, without spaces.")
        self.fields["username"].widget.attrs.pop("autofocus")
        self.fields["password1"].help_text = _("At least eight characters, and not a common one.")
        self.fields["password2"].help_text = ""
        if not can_send_mail():
            del self.fields["email"]


class EmailForm(ConfirmingForm):
    email = email_field()
    field_order = ["email"]


@sensitive_post_parameters()
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    user: User = request.user
    form = EmailForm(request, posted(request), initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, _("Your e-mail address has been saved."))
        return redirect("evenmark:index")
    return site.render(request, "registration/email.html", _("E-mail address"), form=form)


class LimitedResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """Past the limit the page answers as ever, so it never tells who has an account."""
        return (user for user in super().get_users(email) if may_send_reset(email))


class ResetView(PasswordResetView):
    form_class = LimitedResetForm
    template_name = "registration/reset.html"
    email_template_name = "registration/reset_mail.txt"
    subject_template_name = "registration/reset_subject.txt"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not can_send_mail():
            return render(request, self.template_name)
        self.from_email = text_setting("MAIL_FROM")
        self.extra_email_context = {"site_address": public_address("/").rstrip("/")}
        return super().dispatch(request, *args, **kwargs)
