"""DRF's own messages are translated, even in a project that does not install it as an app."""

from django.utils import translation
from rest_framework import exceptions, serializers

from evenmark.api.drf_messages import MESSAGES

FIELDS = "Boolean Char Choice Date DateTime Decimal Dict Email File Float Integer List Regex"
IN_DJANGOS_CATALOGUE = {
    "This field is required.",
    "Enter a valid email address.",
    "No file was submitted.",
    "The submitted file is empty.",
}
NOT_FROM_JSON = {"Expected a date but got a datetime.", "Expected a datetime but got a date."}


def test_the_list_is_what_drf_says():
    fields = [getattr(serializers, f"{name}Field") for name in FIELDS.split()]
    kinds = [*fields, serializers.Field, serializers.Serializer]
    errors = [exceptions.MethodNotAllowed, exceptions.UnsupportedMediaType]
    with translation.override(None):
        said = {str(text) for kind in kinds for text in kind.default_error_messages.values()}
        said |= {str(error.default_detail) for error in errors}
    assert said - IN_DJANGOS_CATALOGUE - NOT_FROM_JSON == set(MESSAGES)


def test_a_message_that_drf_has_no_japanese_for_is_in_japanese():
    class Sent(serializers.Serializer):
        flag = serializers.BooleanField()

    with translation.override("ja"):
        sent = Sent(data={"flag": "perhaps"})
        assert not sent.is_valid()
        assert sent.errors == {"flag": ["trueまたはfalseを指定してください。"]}
