"""The translations are whole, fit their English, and are compiled."""

import re
import shutil
from collections import defaultdict

import polib
import pytest

from scripts.messages import LANGUAGES, SOURCES, catalogue, extract

FINISHED = ["evenmark_site", "scoring", "assessment", "itembank", "evenmark"]
# What code fills in and what a browser reads: %(name)s, %s, %%, {name}, <a href="…"> and &amp;.
FIXED = re.compile(r"%(?:\(\w+\))?[.\d]*[sdfg%]|\{\w+\}|</?\w[^<>]*>|&\w+;")

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def advice(app):
    return (
        f"Run `make messages APP={app}`, translate the empty and fuzzy entries in "
        f"{app}/locale/*/LC_MESSAGES/django.po, run it again, and commit the .po and the .mo."
    )


def wordings(entries):
    return {
        (entry.msgctxt, entry.msgid): list(entry.msgstr_plural.values()) or [entry.msgstr]
        for entry in entries
    }


def translated(app, language):
    return polib.pofile(catalogue(app, language)).translated_entries()


@pytest.mark.parametrize("app", FINISHED)
def test_every_string_in_the_source_is_translated(app, language):
    if not shutil.which("xgettext"):
        pytest.skip("GNU gettext is not on the PATH")
    entries = polib.pofile(extract(app, language))
    assert len(entries) > 40
    assert [entry.msgid for entry in entries if not entry.translated()] == [], advice(app)


@pytest.mark.parametrize("app", SOURCES)
def test_translation_has_the_placeholders_and_markup_of_its_english(app, language):
    unlike = [
        (entry.msgid, text)
        for entry in translated(app, language)
        for text in entry.msgstr_plural.values() or [entry.msgstr]
        if set(FIXED.findall(text)) != set(FIXED.findall(entry.msgid_plural or entry.msgid))
    ]
    assert unlike == [], advice(app)


@pytest.mark.parametrize("app", SOURCES)
def test_compiled_file_says_what_its_catalogue_does(app, language):
    compiled = polib.mofile(catalogue(app, language).with_suffix(".mo"))
    assert wordings(compiled) == wordings(translated(app, language)), advice(app)


def test_apps_agree_on_the_strings_that_they_share(language):
    found = defaultdict(dict)
    for app in SOURCES:
        for key, texts in wordings(translated(app, language)).items():
            found[key][app] = tuple(texts)
    disputed = {key: apps for key, apps in found.items() if len(set(apps.values())) > 1}
    assert disputed == {}, "Django uses one for all apps. Agree on it, or add a context."
