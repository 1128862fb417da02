"""Translated text for the code that has no Django, such as the readers of files.

It is English until something speaks: in a site Django does, in each request's language.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from gettext import NullTranslations, translation
from importlib.resources import files
from typing import Protocol

LANGUAGES = {"en": "English", "ja": "日本語"}


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...


_translator: Translator = NullTranslations()


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _translator.ngettext(singular, plural, number)


def gettext_noop(message: str) -> str:
    """Put a constant in the catalogue. Whatever shows it passes it to `gettext`."""
    return message


def paragraph(sentences: Iterable[str]) -> str:
    """Japanese has no space between sentences."""
    return " ".join(sentences).replace("。 ", "。")


def translate_with(translator: Translator) -> None:
    global _translator
    _translator = translator


def locale_folder(package: str) -> str:
    return str(files(package) / "locale")


@contextmanager
def speaking(language: str, *packages: str) -> Iterator[None]:
    """Translate from these packages' catalogues. It is for commands: all threads follow."""
    before, chain = _translator, NullTranslations()
    for package in packages:
        chain.add_fallback(translation("django", locale_folder(package), [language], fallback=True))
    translate_with(chain)
    try:
        yield
    finally:
        translate_with(before)
