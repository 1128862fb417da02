"""Somebody with every right to a page slips in the id of another course's row."""

import re
from collections import defaultdict

import pytest
from django.contrib.messages import get_messages
from lxml import html

from assessment.models import ScriptFile
from evenmark.models import Role
from evenmark.services.courses import set_role
from tests.evenmark.admin.walking import (
    DESK,
    OWN_IDS,
    PAGES,
    SECRET,
    SECRET_IDS,
    TEACHING,
    address,
    all_of,
    every_row,
    statuses,
    undone,
    visit,
)
from tests.factories import url

OWN_ID, SECRET_ID = (
    re.compile(rf"(?<![\w.]){first // 1000}\d{{3}}(?!\w)") for first in (OWN_IDS, SECRET_IDS)
)
SEVERAL_ROWS = [
    page for page in PAGES if sum(name.endswith("_id") for name in page.pattern.converters) > 1
]
FILLED = {"number": "1", "email": "taken@example.org", "datetime-local": "", "file": ""}


def twin(text):
    """The text with each id turned into that of the same row in the other course."""
    return OWN_ID.sub(lambda found: str(int(found[0]) - OWN_IDS + SECRET_IDS), text)


def forms_of(page):
    """Each form's method, address and fields, filled in and with one button pressed."""
    for form in html.fromstring(page).xpath("//main//form"):
        fields, buttons = defaultdict(list), {}
        others = f"//*[@form='{form.get('id')}'][@name]"
        for each in form.xpath(f".//*[@name] | {others}"):
            name, kind = each.get("name"), each.get("type")
            if each.tag == "button" or kind == "submit":
                buttons[name, each.get("value", "")] = each.get("formaction")
            elif each.tag == "select":
                fields[name] += [value for value in each.value_options if value]
            elif kind in ("checkbox", "radio"):
                fields[name].append(each.get("value", "on"))
            else:
                fields[name].append(each.value or FILLED.get(kind, "Taken"))
        for (name, value), action in (buttons or {("", ""): None}).items():
            yield form.method, action or form.action, fields | {name: [value]}


def tampered(fields):
    """For each field that holds an id, the form with that one turned, under each of its actions."""
    usual = {name: values[-1] for name, values in fields.items() if values}
    # Ticking "all" would leave the ids unread.
    usual = {name: value for name, value in usual.items() if name not in ("all", "whole_list")}
    for action in fields.get("action", [None]):
        sent = usual | ({"action": action} if action else {})
        for name, value in sent.items():
            if ids := [each for each in fields[name] if OWN_ID.search(each)]:
                yield name, sent | {name: twin(value if name == "action" else ids[0])}
            elif OWN_ID.search(name):
                yield name, {twin(key) if key == name else key: sent[key] for key in sent}


def secret_rows():
    """The other course's rows, and any row that refers to one."""
    return [
        row
        for rows in every_row().values()
        for row in rows
        if SECRET_ID.search(
            str([value for value in row.values() if isinstance(value, int | list | dict)])
        )
    ]


@pytest.mark.parametrize("teaches_both", [False, True])
def test_a_url_with_rows_of_two_courses_finds_nothing(client, secret, own, teaches_both):
    if teaches_both:
        set_role(secret.course, own.users["teacher"], Role.INSTRUCTOR, None)
        set_role(secret.course, own.users["writer"], Role.STUDENT, None)
    assert len(SEVERAL_ROWS) >= 5
    for page in SEVERAL_ROWS:
        client.force_login(own.users["writer" if page in DESK else "teacher"])
        for name in page.pattern.converters:
            with undone() as writes:
                answers = visit(client, page, own.ids | {name: secret.ids[name]})
            assert (statuses(answers), writes) == ({404}, []), (page.name, name)


def test_a_file_of_another_bank_is_not_found_by_its_digest(client, secret, own):
    client.force_login(own.users["teacher"])
    place = url("item_file", own.ids["bank_id"], secret.ids["digest"], "svg")
    assert client.get(place).status_code == 404


def test_no_form_takes_an_id_from_another_course(client, secret, own):
    client.force_login(own.users["teacher"])
    before, tried = secret_rows(), set()
    for page in TEACHING:
        place = address(page, own.ids)
        shown = client.get(place)
        if (
            shown.status_code != 200
            or "text/html" not in shown["Content-Type"]
            or not shown.text.strip()
        ):
            continue
        for method, action, fields in forms_of(shown.text):
            for name, sent in tampered(fields):
                with undone() as writes:
                    answer = getattr(client, method.lower())(action or place, sent)
                    told = list(get_messages(answer.wsgi_request))
                    assert SECRET not in all_of(answer) + str(told), (page.name, name)
                    assert not writes or secret_rows() == before, (page.name, name)
                tried.add((page.name, name))
    assert tried >= {("people", "ids"), ("task", "rubric"), ("case", "rater"), ("bank", "item")}


def test_the_desk_takes_no_id_from_another_course(client, secret, own):
    before, criterion = secret_rows(), str(secret.exam.tasks.get().criteria.first().pk)
    client.force_login(own.users["dealt"])
    comment = {"criterion": criterion, "text": "Taken"}
    assert client.post(url("comment_save", own.ids["assignment_id"]), comment).status_code == 422
    classmate = own.exam.examinees.get(user=own.users["classmate"])
    classmate.scripts.get().assignments.all().delete()
    classmate.markings.all().delete()
    client.force_login(own.users["classmate"])
    answer = url("answer", classmate, own.ids["task_id"])
    client.post(answer, {"take_back": ""})
    assert classmate.scripts.get().handed_in_at is None
    client.post(answer, {"remove": ScriptFile.objects.get(key=secret.ids["file_key"]).pk})
    assert secret_rows() == before
