"""Settings for drf-spectacular that hold in one thread only.

It reads one global object, and its own `patched_settings` changes that for the whole process, so
a host's schema that was built at the same moment would get ours, or ours the host's.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from drf_spectacular.settings import (
    IMPORT_STRINGS,
    SPECTACULAR_DEFAULTS,
    SpectacularSettings,
    spectacular_settings,
)

OURS: ContextVar[Any] = ContextVar("evenmark_schema_settings", default=None)


class SettingsByThread(SpectacularSettings):
    def __getattribute__(self, name: str) -> Any:
        if (ours := OURS.get()) and name in SPECTACULAR_DEFAULTS:
            return getattr(ours, name)
        return super().__getattribute__(name)


@contextmanager
def own_settings(settings: Any) -> Iterator[None]:
    spectacular_settings.__class__ = SettingsByThread
    defaults: Any = SPECTACULAR_DEFAULTS
    before = OURS.set(SpectacularSettings(settings, defaults, IMPORT_STRINGS))
    try:
        yield
    finally:
        OURS.reset(before)
