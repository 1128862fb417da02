"""From a file to figures, through the job, the pages and the API."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from evenmark.models import Job
from evenmark.tasks import KINDS
from itembank.bands import favourite_of_the_strong
from itembank.models import Answer, AnswerUpload, Calibration, ItemStatistics
from itembank.services.answers import record_answer
from itembank.services.banks import delete_bank
from itembank.services.parameters import item_parameters
from scoring.services.calibrating import JOB_KIND, sweep
from tests import factories
from tests.api.support import Caller, file
from tests.factories import text_of, url
from tests.itembank.statistics.support import calibrate, imported, quiz_files, rekey

QUIZ, QUESTIONS, TABLE = quiz_files()
JOBS = Job.objects.filter(kind=JOB_KIND)


@pytest.fixture
def quiz_bank(course, instructor):
    bank = factories.imported_bank(course, instructor, QUESTIONS)
    imported(bank, instructor, TABLE)
    calibrate(bank)
    return bank


def calibrated(bank):
    return {pk for pk, each in item_parameters(bank).items() if each.calibrated}


def test_a_wrong_key_is_named_and_its_correction_marks_the_answers_again(
    quiz_bank, instructor, client
):
    client.force_login(instructor)
    first, *rest = quiz_bank.items.all()
    assert calibrated(quiz_bank) == {each.pk for each in rest}
    said = text_of(client.get(first.get_absolute_url()))
    assert "The key looks wrong. The answers point to “Option A0”." in said
    rekey(first, instructor, 1, 0, 0, 0)
    assert "got it right" not in text_of(client.get(first.get_absolute_url()))
    calibrate(quiz_bank)
    share = (QUIZ.chosen[QUIZ.item == 0] == 0).mean()
    said = text_of(client.get(first.get_absolute_url()))
    assert f"{share:.0%} of 120 students got it right. It tells strong students" in said
    assert first.pk in calibrated(quiz_bank)


def test_a_confirmed_key_is_calibrated_until_it_is_changed(quiz_bank, instructor, client):
    client.force_login(instructor)
    first = quiz_bank.items.first()
    client.post(url("rule_on_item", first), {"about": "key", "version": 1})
    calibrate(quiz_bank)
    assert first.pk in calibrated(quiz_bank)
    rekey(first, instructor, *(k == QUIZ.key[0] % 3 + 1 for k in range(4)))
    calibrate(quiz_bank)
    assert ItemStatistics.objects.get(item=first).key_looks_wrong


def test_the_tab_sorts_filters_and_downloads_in_constant_queries(quiz_bank, instructor, client):
    client.force_login(instructor)

    def listed(**query):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(url("statistics", quiz_bank), query)
        return list(map(int, re.findall(r"Made-up question (\d+)", page.text))), len(queries)

    shares = [QUIZ.right[QUIZ.item == n].mean() for n in range(12)]
    everything, queries = listed()
    assert (everything[0], len(everything)) == (0, 12)
    assert listed(sort="-share_right")[0] == sorted(range(12), key=lambda n: -shares[n])
    assert listed(finding="wrong_key") == ([0], queries)
    content = client.get(url("download_statistics", quiz_bank), {"q": "q0"}).getvalue()
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [row[name] for name in ("id", "answers", "difficulty", "likelier_answer")] == [
        *("q0", "120", "", "Option A0")
    ]


def test_few_answers_give_no_parameters_and_unlinked_groups_are_named(bank, instructor, client):
    client.force_login(instructor)
    rows = "".join(f"s{n},1,\n" for n in range(20)) + "".join(f"t{n},,{n % 2}\n" for n in range(19))
    imported(bank, instructor, f"student,cell,gas\n{rows}")
    calibrate(bank)
    findings = ItemStatistics.objects.order_by("pk").values_list("finding", "group")
    assert list(findings) == [("all_alike", 1), ("few_answers", 2)]
    assert calibrated(bank) == {bank.items.first().pk}
    assert "2 groups that share no item" in text_of(client.get(url("statistics", bank)))


def test_an_answer_that_the_strongest_prefer_is_named_though_the_key_rises():
    def favourite(*counts, rare=0):
        options = [{"text": t, "is_keyed": t == "A", "students": [0, 0, n]} for t, n in counts]
        everybody = [0, 0, sum(n for _text, n in counts) + rare]
        right = [0, 0, dict(counts).get("A", 0) + rare]
        bands = {"options": options, "students": everybody, "known": everybody, "right": right}
        return favourite_of_the_strong(bands)

    assert favourite(("A", 10), ("B", 30)) == "B"
    assert favourite(("A", 16), ("B", 24)) == favourite(("A", 30), ("B", 5)) == favourite() == ""
    # Forty more typed a right number, each to other decimals.
    assert favourite(("A", 2), ("B", 12), rare=40) == ""


def test_students_who_answered_nothing_else_show_nothing_of_discrimination(bank, instructor):
    imported(bank, instructor, "student,cell\n" + "".join(f"s{n},{n % 2}\n" for n in range(60)))
    calibrate(bank)
    assert ItemStatistics.objects.get().finding == "few_answers"


def test_the_api_does_not_divide_a_handful_of_students_into_thirds(bank, cell, instructor):
    imported(bank, instructor, "student,cell,gas\nann,B,A\nbo,C,B\ncy,A,A")
    calibrate(bank)
    thirds = Caller(instructor).ok("read_item_statistics", cell.pk)["thirds"]
    assert thirds == {"students": [], "right": [], "known": [], "options": []}


def test_practice_is_calibrated_after_ten_minutes_and_not_at_each_answer(bank, cell):
    for n in range(3):
        record_answer(cell, 1, factories.user(f"s{n}"), 1.0, [1])
    sweep()
    assert not JOBS.exists()
    due = Calibration.objects.get().due_at
    assert timedelta(minutes=9) < due - timezone.now() <= timedelta(minutes=10)
    Calibration.objects.update(due_at=timezone.now())
    sweep()
    assert JOBS.count() == 1
    calibrate(bank)
    assert ItemStatistics.objects.get().answers == 3


def test_a_fit_that_an_edit_overtakes_is_not_saved(bank, cell, instructor):
    imported(bank, instructor, "student,cell\nann,B\nbo,B")
    save = KINDS[JOB_KIND](JOBS.get(), lambda stage, fraction: None)
    rekey(cell, instructor, 1, 0, 0)
    save()
    assert not ItemStatistics.objects.exists()
    calibrate(bank)
    assert ItemStatistics.objects.get().share_right == 0


def test_deleting_a_bank_takes_its_answers_and_its_job(bank, instructor):
    imported(bank, instructor, "student,cell\nann,B")
    delete_bank(bank, instructor)
    assert (Answer.objects.count(), JOBS.count()) == (0, 0)


def test_the_preview_stores_nothing_and_imports_only_what_it_showed(bank, instructor, client):
    client.force_login(instructor)
    sent = SimpleUploadedFile("quiz.csv", b"student,cell,<i>Q2\nann,B,A\nbo,C,B")
    place = client.post(url("import_answers", bank), {"file": sent}).url

    def post(page, **fields):
        seen = re.search(r'name="previewed" value="(\w+)"', page.text)[1]
        return client.post(place, {"previewed": seen, "action": "import", **fields})

    page = client.get(place)
    assert "these will not be imported: <i>Q2" in text_of(page)
    page = post(page, **{"item-2": "gas"})
    assert "The preview has changed" in page.text
    assert not Answer.objects.exists()
    assert post(page, **{"item-2": "gas"}).url == url("statistics", bank)
    assert (Answer.objects.count(), AnswerUpload.objects.count()) == (4, 0)
    client.post(url("remove_answers", bank.answer_imports.get()))
    calibrate(bank)
    assert "See how hard each item is" in text_of(client.get(url("statistics", bank)))


def test_the_api_previews_imports_and_reads_statistics(course, instructor):
    bank, caller = factories.imported_bank(course, instructor, QUESTIONS), Caller(instructor)
    table = TABLE.replace("q1,", "Second,")
    preview = caller.ok("preview_answers", bank.pk, file=file("quiz.csv", table))
    assert (preview["students"], preview["answers"]) == (120, 1320)
    second = preview["questions"][1]
    assert (second["item"], second["question_fault"]) == (None, "no_item")
    assert "2 (no_item)" in caller.refused("import_answers", bank.pk, file=file("a.csv", table))
    made = caller.ok("import_answers", bank.pk, file=file("quiz.csv", table), items=["2=q1"])
    assert caller.ok("read_calibration", bank.pk)["job"]["state"] == "queued"
    calibrate(bank)
    [doubted] = caller.rows("list_item_statistics", bank.pk, finding="wrong_key")
    assert (doubted["likelier"], doubted["difficulty"]) == ("Option A0", None)
    thirds = caller.ok("read_item_statistics", doubted["item"])["thirds"]
    assert thirds["students"] == [40, 40, 40]
    assert sum(thirds["options"][0]["students"]) == (QUIZ.chosen[QUIZ.item == 0] == 0).sum()
    caller.ok("confirm_item_key", doubted["item"], version=1)
    caller.ok("remove_answer_import", made)
    assert caller.rows("list_item_statistics", bank.pk) == []


def test_no_item_is_chosen_by_a_discrimination_that_only_a_twin_could_give_it(bank, cell):
    curve = {"difficulty": 0, "difficulty_sd": 0.1, "discrimination": 32, "discrimination_sd": 9}
    ItemStatistics.objects.create(item=cell, answers=300, share_right=0.5, **curve)
    assert item_parameters(bank)[cell.pk].discrimination == 4
