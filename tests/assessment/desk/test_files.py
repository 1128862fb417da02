"""Who is served a script's files, and in what form."""

import random
from datetime import timedelta

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from assessment.admin.viewer import viewer_html
from assessment.files.chunks import CHUNK
from assessment.models import Assignment, FileChunk, ScriptFile
from assessment.services.collecting import upload_for
from assessment.services.scripts import attach_file
from evenmark.errors import InputError
from evenmark.services.courses import create_course
from tests.exams import assigned, open_exam
from tests.factories import url, user
from tests.handins import AUTHOR, docx, pdf, photo, sound, upload

CANVAS_TEXT = (
    f"<!DOCTYPE html><html><head><title>Essay: {AUTHOR}</title></head><body>"
    f"<h1>Essay: {AUTHOR}</h1><div><p onclick='run()'>Typed<script>run()</script></p></div>"
)


@pytest.fixture
def script(course):
    return assigned(open_exam(course, students=2), "S1", "R1").script


def attached(script, name, content):
    attach_file(script, upload(name, content), None)
    return script.files.last()


def account(script, code):
    exam = script.task.exam
    return (exam.examinees if code.startswith("S") else exam.raters).get(code=code).user


def get(person, file, query="", page=None, **headers):
    client = Client()
    if person:
        client.force_login(person)
    address = url("script_page", file.key, page) if page else url("script_file", file.key)
    return client.get(address + query, headers=headers)


def viewed(person, script, **options):
    request = RequestFactory().get("/")
    request.user = person
    return viewer_html(request, script, **options)


def test_a_file_is_served_only_to_those_entitled(script, instructor):
    file = attached(script, "essay.pdf", pdf("One"))
    stranger = user("stranger")
    create_course("Another", stranger)
    people = {code: account(script, code) for code in ("S1", "S2", "R1", "R2")}
    people |= {"instructor": instructor, "stranger": stranger, "nobody": None}
    answers = {
        name: (get(each, file, "?original").status_code, get(each, file, page=1).status_code)
        for name, each in people.items()
    }
    assert answers == {
        **dict.fromkeys(("instructor", "S1"), (200, 200)),
        **dict.fromkeys(("S2", "R2", "stranger"), (404, 404)),
        "R1": (404, 200),
        "nobody": (302, 302),
    }
    script.assignments.update(state=Assignment.State.WITHDRAWN)
    assert get(people["R1"], file, page=1).status_code == 404


def test_replaced_work_is_for_instructors_alone(script, instructor):
    old = attached(script, "old.txt", "Old")
    upload_for(script.task, script.examinee, [upload("new.txt", "New")], instructor, replace=True)
    assert get(instructor, old).getvalue() == b"Old"
    assert [get(account(script, code), old).status_code for code in ("S1", "R1")] == [404, 404]


@pytest.mark.parametrize("content", ["<html><script>run()</script>", "<svg onload='run()'/>"])
def test_no_file_is_served_as_a_page(script, instructor, content):
    response = get(instructor, attached(script, 'a".html', content), "?original")
    assert response.getvalue() == content.encode()
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="a\\".html"'
    assert response["Content-Security-Policy"] == "sandbox; default-src 'none'"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "private" in response["Cache-Control"]


def test_a_blind_rater_meets_no_name_in_the_page_or_any_file(script, instructor):
    contents = {
        ".pdf": pdf("Printed"),
        ".jpg": photo(),
        ".docx": docx("Worded"),
        "_7_text.html": CANVAS_TEXT,
        ".txt": "Plain <b>",
        ".wav": sound(),
        f".{AUTHOR}": b"\0\1\2",
    }
    files = [attached(script, AUTHOR + ending, each) for ending, each in contents.items()]
    rater = account(script, "R1")
    html = viewed(rater, script, blind=False)
    assert all(each in html for each in ("Printed", "Worded", "<p>Typed</p>", "Plain &lt;b&gt;"))
    assert "run()" not in html
    answers = [get(rater, file, "?original") for file in files]
    assert [each.status_code for each in answers] == [404] * 4 + [200] * 3
    assert answers[4]["Content-Disposition"].endswith(
        f'"{script.label}-{str(files[4].key)[-4:]}.txt"'
    )
    assert AUTHOR.lower() not in (html + str([each.headers for each in answers])).lower()
    assert AUTHOR not in viewed(instructor, script)
    assert f"{AUTHOR}.pdf" in viewed(instructor, script, blind=False)


def test_raters_of_an_exam_that_is_not_blind_get_the_original(script):
    file = attached(script, f"{AUTHOR}.pdf", pdf("One"))
    script.task.exam.blind = False
    script.task.exam.save()
    assert get(account(script, "R1"), file, "?original").getvalue() == pdf("One")


def test_a_recording_is_served_in_ranges_across_chunks(script):
    content = sound() + random.Random(1).randbytes(5 * CHUNK)
    file, rater, size = attached(script, "talk.txt", content), account(script, "R1"), len(content)
    assert file.chunks.count() == 6
    ranges = {
        f"{CHUNK - 2}-{CHUNK + 1}": (CHUNK - 2, CHUNK + 2),
        "5-": (5, 5 + 4 * CHUNK),
        "-3": (size - 3, size),
        f"{size - 1}-{size + 9}": (size - 1, size),
    }
    for asked, (start, stop) in ranges.items():
        response = get(rater, file, Range=f"bytes={asked}")
        assert (response.status_code, response["Content-Type"]) == (206, "audio/wav")
        assert response["Content-Range"] == f"bytes {start}-{stop - 1}/{size}"
        assert response.getvalue() == content[start:stop]
    assert get(rater, file, Range=f"bytes={size}-").status_code == 416
    assert get(rater, file, Range="bytes=9-2").getvalue() == content


def test_a_file_past_the_limit_leaves_nothing_behind(script, settings):
    settings.EVENMARK = {"MAX_SCRIPT_MEGABYTES": 0.001}
    attached(script, "one.txt", "a" * 600)
    with pytest.raises(InputError, match=r"“two.txt” is too large.* 0.001 MB in all"):
        attached(script, "two.txt", "b" * 600)
    assert (ScriptFile.objects.count(), FileChunk.objects.count()) == (1, 1)


def test_what_a_killed_upload_left_is_cleared_a_day_later(script):
    recent, old = (ScriptFile.objects.create(exam=script.task.exam) for _ in range(2))
    ScriptFile.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=2))
    kept = attached(script, "a.txt", "A")
    assert list(ScriptFile.objects.all()) == [recent, kept]
