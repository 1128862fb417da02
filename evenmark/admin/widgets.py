"""Form widgets that the apps share."""

from django import forms


class LocalTimeInput(forms.DateTimeInput):
    """The browser's own picker, which takes this one format in every language."""

    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")
