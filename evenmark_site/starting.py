"""What `serve` and `worker` do before they begin, and hold while they run."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection, connections
from django.utils.crypto import salted_hmac
from django_q.brokers import get_broker

from evenmark.errors import InputError
from evenmark_site.models import KeyDigest


@contextmanager
def folder_lock(name: str, kind: int) -> Iterator[bool]:
    """Whether the lock was had. The system frees it however the process ends."""
    with (settings.DATA_DIR / f"{name}.lock").open("a") as file:
        yield locks.lock(file, kind)


@contextmanager
def site_running() -> Iterator[None]:
    """Migrate and check the stores, then run the block until Ctrl-C or SIGTERM."""
    # A shell starts a background command with Ctrl-C ignored, so ask for it too.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), folder_lock("running", locks.LOCK_SH):
        call_command("migrate", interactive=False, verbosity=0)
        _check_secret_key()
        _check_broker()
        connections.close_all()
        yield


def key_digest() -> str:
    return salted_hmac("evenmark.key", "", algorithm="sha256").hexdigest()


def _check_secret_key() -> None:
    """With another key, a worker would drop every job as forged, and a server sign people out."""
    if connection.vendor == "sqlite":
        return
    kept, _ = KeyDigest.objects.get_or_create(pk=1, defaults={"digest": key_digest()})
    if kept.digest != key_digest():
        raise InputError(
            "This database is used with another secret key. Set EVENMARK_SECRET_KEY to that of "
            "the site's other machines or, to change the key on purpose, run `evenmark adoptkey`."
        )


def _check_broker() -> None:
    try:
        get_broker().queue_size()
    except Exception as error:
        raise InputError(f"The server at EVENMARK_REDIS_URL cannot be used: {error}") from None
