"""Every form that checks a password, each under the limit on guesses."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from evenmark_site.limits import TOO_MANY, guessing


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with guessing(self.request, self.cleaned_data["username"]):
            return super().clean()


class SignInView(LoginView):
    form_class = SignInForm

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, TOO_MANY):
            response.status_code = 429
        return response


class ChangePasswordForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest, data: Any) -> None:
        user: Any = request.user
        super().__init__(user, data)
        self.request = request

    def clean_old_password(self) -> str:
        with guessing(self.request, self.request.user.get_username()):
            return super().clean_old_password()


class ConfirmingForm(forms.Form):
    """For a change that somebody who finds a browser signed in must not be able to make."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> None:
        with guessing(self.request, self.request.user.get_username()):
            if not self.request.user.check_password(self.cleaned_data["password"]):
                raise ValidationError(_("That is not your password."))
