"""Paging, filters, limits and errors, which every route gets from the base."""

import json

import pytest

from evenmark.api import address
from evenmark.models import Course
from tests.api.support import faults, file
from tests.exams import open_exam


def test_pages_hold_every_row_once_and_keep_the_filter(caller, course):
    exam = open_exam(course, students=5)
    page, codes = caller.ok("list_examinees", exam, page_size=2, search="student"), []
    while codes.extend(each["code"] for each in page["results"]) or page["next"]:
        assert "search=student" in page["next"]
        page = caller.client.get(page["next"]).json()
    assert (codes, page["count"]) == (["S1", "S2", "S3", "S4", "S5"], 5)
    assert caller.rows("list_examinees", exam, page=9) == []


@pytest.mark.parametrize(
    "query",
    [
        *("page=0", "page=x", "page=", "page_size=1001", f"page={'9' * 30}", "format=json"),
        *("ratr=1", "rater=", "rater=x", "rater=1.5", f"rater={'9' * 30}", "rater=1&rater=2"),
        *("excluded=maybe", "excluded=", "rater_code=", "rater_code=%20"),
    ],
)
def test_a_bad_parameter_is_named_and_lists_nothing(caller, exam, query):
    answer = caller.client.get(f"{address('list_markings', exam)}?{query}")
    assert list(faults(answer)) == [query.partition("=")[0]]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ('{"name": ', "is not JSON"),
        (b"\xff\xfe\xfd", "is not JSON"),
        ("[]", "must be a JSON object"),
        ("null", "must be a JSON object"),
        ('{"name": "a", "name": "b"}', "same key twice"),
        ('{"name": "a\\u0000"}', "cannot hold a NUL"),
        ('{"\\ud800": 1}', "cannot hold a NUL"),
        ('{"name": 9007199254740992}', "too large"),
        ('{"name": 1e999}', "too large"),
        ('{"name": NaN}', "not a number"),
        (f'{{"name": {"9" * 5000}}}', "is not JSON"),
        (f'{{"name": {"[" * 21}{"]" * 21}}}', "nested 20 deep"),
        ("[" * 100_000, "nested 20 deep"),
        (json.dumps({"name": [0] * 250_000}), "250,000 keys and values"),
        ('{"nmae": "a"}', "nmae: This is not known here. Choose from: name."),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_body_is_refused_with_its_cause(caller, body, why):
    answer = caller.client.post(address("create_course"), body, "application/json")
    assert (answer.status_code, answer.json()["code"]) == (400, "invalid")
    assert why in answer.json()["detail"]
    assert Course.objects.count() == 1


def test_what_is_past_a_limit_is_refused_before_it_is_read(caller, exam, settings):
    limits = {"API_MAX_BULK": 2, "API_MAX_BODY_MEGABYTES": 0.001, "MAX_UPLOAD_MEGABYTES": 0.001}
    settings.EVENMARK = settings.EVENMARK | limits
    why = "markings: One call can take 2 at most. Send them in several."
    assert caller.refused("send_markings", exam, markings=[{}] * 3) == why
    assert caller("create_course", name="x" * 2000).status_code == 413
    assert caller("upload_marks", exam, files=file("a.csv", "x" * 2_000_000)).status_code == 413


def test_every_refusal_has_the_one_shape(caller, client, exam):
    courses = address("list_courses")
    answers = {
        "not_authenticated": [client.get(courses)],
        "not_found": [
            caller("read_exam", 10**30),
            caller("read_grades_file", exam, "a\0b"),
            caller.client.get(courses.rstrip("/"), headers={"Accept": "text/html"}),
        ],
        "method_not_allowed": [caller.client.delete(courses), caller.client.options(courses)],
        "unsupported_media_type": [caller.client.post(courses, {"name": "A form"})],
        "invalid": [
            caller("list_courses", search="a\0"),
            caller("change_exam", exam, opens_at="0001-01-01T00:00+09:00"),
            caller.client.post(address("upload_marks", exam), "x", "multipart/form-data"),
        ],
    }
    for code, some in answers.items():
        for answer in some:
            assert (list(answer.json()), answer.json()["code"]) == (
                ["code", "detail", "faults"],
                code,
            )
            assert "no-store" in answer["Cache-Control"]
    assert answers["not_authenticated"][0]["WWW-Authenticate"].startswith("Bearer")
    assert answers["method_not_allowed"][0]["Allow"] == "GET, POST"
