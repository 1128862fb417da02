"""The `EVENMARK` settings dict, with its defaults."""

from django.conf import settings

DEFAULTS: dict[str, float] = {
    "MAX_UPLOAD_MEGABYTES": 50,
    "MAX_SCRIPT_MEGABYTES": 500,
    "JOB_HEARTBEAT_SECONDS": 1,
    "JOB_SILENCE_SECONDS": 30,
    "JOB_ATTEMPTS": 3,
    "JOB_TIME_LIMIT_SECONDS": 12 * 60 * 60,
}


def setting(name: str) -> float:
    """The project's value for one of the `DEFAULTS`."""
    chosen: dict[str, float] = getattr(settings, "EVENMARK", {})
    return chosen.get(name, DEFAULTS[name])
