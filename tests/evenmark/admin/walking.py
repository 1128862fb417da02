"""Every registered page, and how to visit it and see what that gave away or changed."""

import io
import zipfile
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from evenmark.admin.site import site
from evenmark_site.backups.rows import set_last_id
from tests.factories import url

SECRET, OWN = "hush", "mine"
SECRET_IDS, OWN_IDS = 700_000, 800_000
"""Where each course's ids start, so that a number anywhere shows whose row it is."""

MODELS = [model for model in apps.get_models() if model._meta.app_label.startswith("evenmark_")]
MODELS = [model for model in MODELS if model._meta.app_label != "evenmark_site"]
SITE_WIDE = {"AccountName", "ApiToken"}
SITE_WIDE |= {"LtiIdentity", "LtiKey", "LtiNonce", "LtiPlatform", "LtiRegistrationLink"}
"""The models that belong to no course."""
PAGES = [each for each in site.get_urls() if each.name not in ("login", "logout")]
DESK = [each for each in PAGES if str(each.pattern).startswith("my/")]
PUBLIC = [each for each in PAGES if each.name == "invitation"]
LTI = [each for each in PAGES if str(each.pattern).startswith("lti/")]
"""For an LMS, and for administrators."""
TEACHING = [each for each in PAGES if each not in DESK + PUBLIC + LTI]

OWN_VALUES = {"grades_file": {"name": "grades.csv"}}
"""By page, the parameters that mean something else there than in the world's `ids`."""
EVERY_FIELD = {
    **{"name": "Taken", "user": "outsider", "role": "instructor", "encoding": "cp932"},
    **{"action": "retired", "whole_list": "on", "format": "gift", "import": "", "keep": "first"},
    **{"text": "Taken", "version": "0", "reason": "Taken", "understood": "on", "take_back": ""},
}
AUTOSAVE = {"version": 0, "note": "Taken", "state": {"text": "Taken", "marks": {}, "comments": {}}}


def of_rows(pages):
    return [each for each in pages if each.pattern.converters]


def address(page, ids):
    ids = ids | OWN_VALUES.get(page.name, {})
    return url(page.name, *(ids[name] for name in page.pattern.converters))


def visit(client, page, ids, methods=("GET", "POST")):
    """The answers to a GET, a form and, if a desk's page finds its row, what its script sends."""
    place, answers = address(page, ids), []
    if "GET" in methods:
        answers.append(client.get(f"{place}?id=Ann&original"))
    if "POST" in methods:
        answers.append(client.post(place, EVERY_FIELD))
        if page in DESK and answers[-1].status_code not in (404, 405):
            answers.append(client.post(place, AUTOSAVE, content_type="application/json"))
    return answers


def statuses(answers):
    return {each.status_code for each in answers} - {405}


def all_of(*answers):
    """Everything that the answers say, in lower case, with their headers and what a zip holds."""
    parts = []
    for answer in answers:
        body = answer.getvalue()
        if body.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(body))
            body = b"".join(map(archive.read, archive.namelist()))
        parts += [body.decode(errors="replace"), str(answer.headers)]
    return "\n".join(parts).lower()


def every_row():
    return {model: list(model.objects.order_by("pk").values()) for model in MODELS}


@contextmanager
def undone():
    """Roll back whatever the block does. Yields the statements that wrote to Evenmark's tables."""
    writes = []

    def note(execute, sql, *details):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and '"evenmark' in sql:
            writes.append(sql)
        return execute(sql, *details)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield writes
        transaction.set_rollback(True)


def start_ids_at(first):
    for model in apps.get_models(include_auto_created=True):
        set_last_id(model, first)
