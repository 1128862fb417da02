"""Typed text, made fit to keep."""


def storable(text: str) -> str:
    """The text without what PostgreSQL refuses: NUL, and half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
