"""Evenmark's packages have common names, which a host project's own may hide."""

from importlib.util import find_spec
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

APPS = ("scoring", "assessment", "itembank", "evenmark")


def refuse_hidden_packages() -> None:
    """Raise before models are imported, which would fail obscurely and keep checks from running."""
    home = Path(__file__).resolve().parents[1]
    for name in APPS:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != home / name:
            raise ImproperlyConfigured(
                f"(evenmark.E006) {spec.origin} hides Evenmark's package {name}. Rename it or move "
                "it into another package, or run Evenmark as its own site and connect it by LTI."
            )
