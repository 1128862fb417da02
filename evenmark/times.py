"""A time as the pages show it, for text that no template draws."""

from datetime import datetime

from django.utils import timezone


def shown_time(time: datetime | None) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M %Z}" if time else "–"
