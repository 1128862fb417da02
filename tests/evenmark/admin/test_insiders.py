"""What a course's raters and students can reach, trying each of its rows in each URL."""

import re
from itertools import product

import pytest

from assessment.models import Assignment, Exam, ScriptFile
from assessment.services.assignments import assign
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.marking import pass_on
from evenmark.services.access import scoped
from scoring.services.reviewing import hand_back
from tests import grades
from tests.evenmark.admin.walking import (
    DESK,
    MODELS,
    SECRET,
    TEACHING,
    all_of,
    of_rows,
    statuses,
    undone,
    visit,
)
from tests.evenmark.admin.world import RATERS
from tests.factories import text_of, url
from tests.handins import AUTHOR

MODEL_OF = {f"{model._meta.model_name}_id": model for model in MODELS}
TELLTALES = re.compile(rf"{SECRET}-([a-z]+)|({AUTHOR.lower()})")
"""The world writes `hush-writer` in the writer's code, name, address and files' names."""


def values_of(parameter, world):
    if model := MODEL_OF.get(parameter):
        return [row.pk for row in scoped(model, world.users["teacher"])]
    if parameter == "file_key":
        return [row.key for row in scoped(ScriptFile, world.users["teacher"])]
    return [world.ids[parameter]]


def roam(client, world, who):
    """The telltales that somebody meets on the desk, apart from their own name."""
    client.force_login(world.users[who])
    names = {name for page in DESK for name in page.pattern.converters}
    rows = {name: values_of(name, world) for name in names}
    met = set()
    for page in DESK:
        methods = {"GET", "POST"}
        for values in product(*(rows[name] for name in page.pattern.converters)):
            with undone() as writes:
                answers = visit(
                    client, page, dict(zip(page.pattern.converters, values, strict=True)), methods
                )
                met |= {"".join(each) for each in TELLTALES.findall(all_of(*answers))}
            methods -= {
                each.request["REQUEST_METHOD"] for each in answers if each.status_code == 405
            }
            if statuses(answers) == {404}:
                assert not [each for each in writes if '"rendering"' not in each], page.name
    return met - {who}


def release(world):
    Assignment.objects.filter(rater__exam=world.exam, state="open").update(state="withdrawn")
    grades.release(world.exam, world.users["teacher"])


@pytest.mark.parametrize("who", ["dealt", "writer"])
def test_a_place_in_the_course_opens_none_of_the_instructors_pages(client, secret, who):
    client.force_login(secret.users[who])
    for page in TEACHING:
        with undone() as writes:
            places = {each.url.partition("?")[0] for each in visit(client, page, secret.ids)}
        assert (places, writes) == ({url("login")}, []), page.name


@pytest.mark.parametrize(
    ("who", "met"),
    [
        ("dealt", {"work", "draft", "kept", "advice"}),
        ("colleague", {"work", "feedback", "agreed"}),
        ("undealt", {"other", "remark"}),
        ("withdrawn", set()),
        ("excluded", set()),
        ("removed", set()),
        ("writer", {"work", AUTHOR.lower()}),
        ("classmate", {"other"}),
    ],
)
def test_during_marking_each_meets_only_what_is_theirs(client, secret, who, met):
    assert roam(client, secret, who) == met


@pytest.mark.parametrize(
    ("who", "met"),
    [
        ("colleague", {"work", "feedback", "agreed"}),
        ("writer", {"work", AUTHOR.lower(), "feedback"}),
        ("classmate", {"other", "remark"}),
    ],
)
def test_release_adds_a_students_own_feedback_and_nobodys_name(client, secret, who, met):
    release(secret)
    assert roam(client, secret, who) == met


def test_an_exam_that_shows_nothing_shows_nothing_after_release(client, secret):
    release(secret)
    set_disclosure(secret.exam, Disclosure(shows_grade=False), secret.users["teacher"])
    assert roam(client, secret, "writer") == {"work", AUTHOR.lower()}


@pytest.mark.parametrize("who", [*RATERS[1:], "classmate", "teacher"])
def test_nobody_else_reaches_the_dealt_raters_or_the_writers_rows(client, secret, who):
    client.force_login(secret.users[who])
    theirs = {"assignment_id", "savedcomment_id", "raterfeedback_id", "examinee_id"}
    if who not in ("colleague", "teacher"):
        theirs.add("file_key")
    for page in of_rows(DESK):
        if theirs & page.pattern.converters.keys():
            with undone() as writes:
                assert (statuses(visit(client, page, secret.ids)), writes) == ({404}, []), page.name


def test_a_rater_is_shown_no_marks_but_their_own(client, secret):
    client.force_login(secret.users["dealt"])
    state = client.get(url("mark", secret.ids["assignment_id"])).context["draft"].state
    assert list(state["marks"].values()) == ["2"]


@pytest.mark.parametrize(("origin", "named"), [("extra", True), ("appeal", False)])
def test_a_review_is_blind_even_where_the_exam_is_not(client, secret, origin, named):
    Exam.objects.filter(pk=secret.exam.pk).update(blind=False)
    script = Assignment.objects.get(pk=secret.ids["assignment_id"]).script
    rater = secret.exam.raters.get(user=secret.users["undealt"])
    assign(script, rater, origin, secret.users["teacher"])
    met = roam(client, secret, "undealt")
    assert ("work" in met, "writer" in met, AUTHOR.lower() in met) == (True, named, named)
    found = client.get(url("worklist", secret.exam), {"q": f"{SECRET}-writer"}, follow=True)
    assert (script.label in found.text) == named


def test_a_script_that_is_handed_back_comes_with_the_reason(client, secret):
    assignment = Assignment.objects.get(pk=secret.ids["assignment_id"])
    pass_on(assignment, "A page is missing.", secret.users["dealt"])
    client.force_login(secret.users["teacher"])
    assert "its rater reads it" in text_of(client.get(url("case", secret.ids["examinee_id"])))
    hand_back(assignment, "Mark what is <there>.", secret.users["teacher"])
    client.force_login(secret.users["dealt"])
    page = client.get(url("mark", assignment))
    assert "The instructor answered: Mark what is <there>." in text_of(page)


@pytest.mark.parametrize(("who", "count"), [("teacher", 6), ("writer", 3), ("dealt", 2)])
def test_no_uploaded_file_is_served_as_a_page(client, secret, who, count):
    client.force_login(secret.users[who])
    files = ScriptFile.objects.filter(exam=secret.exam)
    answers = [client.get(url("script_file", each.key), {"original": ""}) for each in files]
    served = [each for each in answers if each.status_code == 200]
    assert len(served) == count
    for each in served:
        assert each["Content-Type"] == "application/octet-stream"
        assert each["Content-Disposition"].startswith("attachment;")
        assert each["Content-Security-Policy"] == "sandbox; default-src 'none'"
        assert each["X-Content-Type-Options"] == "nosniff"
