"""Every page of banks that are tiny, all alike, oddly named, or somebody else's."""

import json

import pytest

from evenmark.models import Job
from evenmark.services.courses import create_course
from evenmark.tasks import run_job
from itembank.engine.options import METHODS, Options
from itembank.formats import EXPORT_FORMATS
from itembank.services.acceptance import accept
from itembank.services.banks import create_bank
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.proposals import current_proposal, proposed_outline, start_organising
from tests.factories import imported_bank, organised, run_bank_jobs, text_of, url

TABS = "bank categories proposal suggestions duplicates bank_map export_bank new_item delete_bank"
MARKUP = "\"'></script><img src=x onerror=alert(1)>"


def pages(bank):
    found = [url(tab, bank) for tab in TABS.split()] + [url("bank", bank) + "?q=ice"]
    for item in bank.items.all()[:1]:
        found += [url(name, item) for name in ("item", "versions", "edit_item", "item_brief")]
    found += [url("category", each) for each in bank.categories.all()]
    found += [url(name, e) for e in bank.exports.all() for name in ("bank_exported", "bank_file")]
    if proposal := current_proposal(bank):
        found += [url("proposed_category", proposal, -k) for k in proposed_outline(proposal).nodes]
    return found


@pytest.mark.parametrize(
    "text",
    ["", "Ice? {T}", "Is ice cold? {T}\n\n" * 12, "? {}\n\n" * 5, "ああ {T}\n\n1 {#1}\n\n" * 2],
    ids=["empty", "one", "identical", "wordless", "termless"],
)
def test_every_page_of_a_bare_bank_opens(teaching, course, instructor, text):
    bank = imported_bank(course, instructor, text) if text else create_bank(course, "A", instructor)
    run_bank_jobs()
    for method in METHODS if bank.items.count() > 1 else ():
        accept(organised(bank, instructor, method=method), instructor)
        assert not bank.items.filter(category=None).exists()
    assert {teaching.get(page).status_code for page in pages(bank)} == {200}


@pytest.fixture
def marked_up(course, instructor):
    record = {"name": MARKUP, "tags": [MARKUP], MARKUP: MARKUP, "answer": [MARKUP]}
    records = [
        record
        | {
            "id": f"{MARKUP}{n}",
            "stem": f"{MARKUP} ice {n // 2}",
            "path": [MARKUP, "ab"[n % 2]][:n],
        }
        for n in range(6)
    ]
    text = "\n".join(map(json.dumps, records))
    bank = imported_bank(course, instructor, text, name=MARKUP, file=f"{MARKUP}.jsonl")
    organised(bank, instructor)
    for format in EXPORT_FORMATS:
        export_bank(bank, ExportChoices(format), instructor)
    return bank


def test_markup_in_names_stays_text(teaching, marked_up):
    for page in [*pages(marked_up), marked_up.course.get_absolute_url()]:
        response = teaching.get(page)
        assert response.status_code == 200
        assert response.streaming or "<img src=x" not in response.text, page


def test_another_courses_instructor_finds_none_of_it(teaching, marked_up, django_user_model):
    stranger = django_user_model.objects.create(username="stranger", is_staff=True)
    create_course("Theirs", stranger)
    teaching.force_login(stranger)
    assert {teaching.get(page).status_code for page in pages(marked_up)} == {404}


def test_failed_run_is_reported_and_can_be_run_again(teaching, science, instructor, monkeypatch):
    earlier = organised(science, instructor)
    with monkeypatch.context() as broken:
        broken.setattr("itembank.engine.api.organize", lambda *_: 1 / 0)
        run_job(start_organising(science, Options(), instructor).job_id)
    assert "could not be organised" in text_of(teaching.get(url("proposal", science)))
    assert current_proposal(science) == earlier
    assert organised(science, instructor) != earlier
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
