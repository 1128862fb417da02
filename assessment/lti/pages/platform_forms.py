"""What an administrator says about an LMS."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.lti.http import is_safe_address, origin_of
from assessment.lti.values import MAX_ID_LENGTH, is_id


def _check_address(address: str) -> None:
    if not is_safe_address(address) or len(address.split()) > 1:
        why = _("“%(address)s” is not an address that starts with https://.")
        raise forms.ValidationError(why, params={"address": address})


def _address(label: Any, help_text: Any, length: int = 2000) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, max_length=length, validators=[_check_address]
    )


class ListField(forms.CharField):
    """Several values, with spaces between them."""

    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        values = list(dict.fromkeys(super().clean(value).replace(",", " ").split()))
        if not all(map(is_id, values)):
            raise forms.ValidationError(_("One of these is too long."))
        return values


class DescribedForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Such as “Campus Moodle”."), max_length=200)
    trusts_numbers = forms.TypedChoiceField(
        label=_("Can students edit their own student number in the LMS?"),
        help_text=_(
            "A number can give a student the marks that a file holds under it. Canvas’s SIS ID is "
            "safe. Moodle’s “ID number” is safe only if you have locked that profile field."
        ),
        choices=[
            ("True", _("No: match students by their number")),
            ("False", _("Yes, or I am not sure: instructors match them")),
        ],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )


class LinkForm(DescribedForm):
    origin = _address(_("Address of the LMS"), _("Such as https://lms.example.edu."), MAX_ID_LENGTH)
    field_order = ["name", "origin"]

    def clean_origin(self) -> str:
        return origin_of(self.cleaned_data["origin"])


class PlatformForm(DescribedForm):
    origins = ListField(
        label=_("Address of the LMS"),
        help_text=_(
            "Where people open it. Separate several with spaces. Only these may frame pages."
        ),
    )
    issuer = forms.CharField(
        label=_("Issuer"),
        help_text=_("Moodle’s “Platform ID”. Canvas: https://canvas.instructure.com"),
        max_length=MAX_ID_LENGTH,
    )
    client_id = forms.CharField(
        label=_("Client ID"),
        help_text=_("Canvas shows it under “Details” in the list of developer keys."),
        max_length=MAX_ID_LENGTH,
    )
    deployment_ids = ListField(
        label=_("Deployment IDs"),
        help_text=_("Or leave this blank, launch once, and admit the one that then shows here."),
        required=False,
    )
    keys_url = _address(
        _("Key set’s address"),
        _("Moodle’s “Public keyset URL”. Canvas: https://sso.canvaslms.com/api/lti/security/jwks"),
    )
    token_url = _address(
        _("Token address"),
        _("Moodle’s “Access token URL”. Canvas: your own address, then /login/oauth2/token"),
    )
    login_url = _address(
        _("Authentication address"),
        _(
            "Moodle’s “Authentication request URL”. Canvas: "
            "https://sso.canvaslms.com/api/lti/authorize_redirect"
        ),
    )
    token_audience = forms.CharField(
        label=_("Token audience"),
        help_text=_("Leave this blank for Moodle and Canvas."),
        max_length=2000,
        required=False,
    )
    field_order = ["name", "origins", "trusts_numbers"]

    def clean_origins(self) -> list[str]:
        for address in self.cleaned_data["origins"]:
            _check_address(address)
        return list(dict.fromkeys(map(origin_of, self.cleaned_data["origins"])))
