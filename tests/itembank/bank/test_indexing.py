import subprocess
import sys

from django.db import connection
from django.test.utils import CaptureQueriesContext

from evenmark.services.courses import create_course
from evenmark.tasks import KINDS, run_job
from evenmark_site.demo import sample_bank
from itembank.engine import api
from itembank.models import Bank, BankIndex, ItemAnalysis
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.review import open_pairs
from tests import factories
from tests.factories import imported_bank, organised, run_bank_jobs, url
from tests.itembank.bank.support import edit, latest, places
from tests.live import ROOT

PLANT = "Which organelle carries out photosynthesis in a plant cell?"


def test_only_the_edited_item_is_read_again(science, instructor, monkeypatch):
    read, analyse = [], api.analyse
    monkeypatch.setattr(api, "analyse", lambda some, *rest: read.extend(some) or analyse(some))
    edit(science.items.last(), instructor, stem="What is a comet?")
    organised(science, instructor)
    assert [question.stem for question in read] == ["What is a comet?"]


def test_edit_during_indexing_is_indexed_next(bank, instructor, monkeypatch):
    work = KINDS["itembank.index"]

    def interrupted(job, report):
        save = work(job, report)
        edit(bank.items.first(), instructor, stem="Changed meanwhile")
        return save

    monkeypatch.setitem(KINDS, "itembank.index", interrupted)
    run_bank_jobs()
    assert BankIndex.objects.get().digests == {str(i.pk): i.digest for i in bank.items.all()}


def test_similar_items_do_not_wait_for_suggested_places(teaching, bank, instructor):
    imported_bank(bank.course, instructor, PLANT + " {=Chloroplast}", bank=bank, file="b.gift")
    run_job(Bank.objects.get().index_job_id)
    context = teaching.get(url("item", bank.items.last())).context
    assert (context["hits"][0].item, context["suggested"]) == (bank.items.first(), "")
    run_bank_jobs()
    assert bank.items.last().suggested_category.name == "Cells"


def test_what_an_older_evenmark_stored_is_made_again(teaching, science):
    for model in (BankIndex, ItemAnalysis):
        model.objects.update(content=b"\0old", engine="0")
    assert teaching.get(url("item", science.items.first())).context["hits"] is None
    run_bank_jobs()
    assert teaching.get(url("item", science.items.first())).context["hits"][0].item.excerpt == PLANT


def test_similar_items_and_search_reach_only_the_users_banks(teaching, bank, science):
    stranger = factories.user("stranger")
    imported_bank(create_course("Theirs", stranger), stranger, PLANT + " {=Chloroplast ~Nucleus}")
    run_bank_jobs()
    address = url("item", bank.items.first())
    assert {hit.item.bank for hit in teaching.get(address).context["hits"]} == {bank}
    hits = teaching.get(address + "?everywhere").context["hits"]
    assert (hits[0].item.excerpt, hits[0].item.bank) == (PLANT, science)
    assert "photosynthesis" in hits[0].terms
    found = teaching.get(url("bank", bank), {"q": "PLANT cell", "everywhere": "on"}).context
    assert [item.bank for item in found["page"]] == [science, science]
    assert {hit.item.bank for hit in [*hits, *found["hits"]]} <= {bank, science}


def test_decisions_about_duplicates_last(teaching, science, instructor):
    first, second, third = open_pairs(science)
    teaching.post(url("settle_pair", first), {"keep": "both"})
    teaching.post(url("settle_pair", second), {"keep": "second"})
    edit(first.first, instructor, points=2)
    organised(science, instructor)
    assert list(open_pairs(science)) == [third]
    assert list(science.items.filter(state="retired")) == [second.first]


def test_exact_copies_are_retired_at_once_however_many(teaching, course, instructor):
    bank = imported_bank(course, instructor, "Same? {T}\n\n" * 70 + "Same? {F}")
    teaching.post(url("duplicates", bank))
    assert [item.answer for item in bank.items.filter(state="draft")] == ["True", "False"]


def test_edits_make_and_unmake_duplicates(bank, instructor):
    one, two, _ = bank.items.all()
    edit(two, instructor, stem=latest(one).stem, choices=latest(one).choices)
    run_bank_jobs()
    assert [(pair.first, pair.second) for pair in open_pairs(bank)] == [(one, two)]
    edit(two, instructor, stem="Where is starch made?")
    run_bank_jobs()
    assert not open_pairs(bank).exists()


def test_unfiled_japanese_items_are_filed_as_suggested(teaching, course, instructor):
    bank = imported_bank(course, instructor, sample_bank("joho.gift").content)
    run_bank_jobs()
    teaching.post(url("suggestions", bank), {"item": [item.pk for item in bank.items.all()[:3]]})
    assert places(bank)[:4] == [
        "セキュリティ/暗号",
        "セキュリティ/マルウェア",
        "コンピュータ/2進数",
        "",
    ]


def test_whole_narrowed_list_can_be_changed_at_once(teaching, bank):
    address = f"{url('bank', bank)}?category={bank.categories.get(name='Biology').pk}"
    teaching.post(address, {"action": "approved", "whole_list": "on"})
    teaching.post(url("bank", bank), {"action": "move", "target": "", "item": bank.items.last().pk})
    assert [item.state for item in bank.items.all()] == ["approved", "approved", "draft"]
    assert places(bank)[2] == ""


def test_query_counts_do_not_grow_with_the_bank(teaching, course, instructor):
    def counts(size):
        topics = [f"{noun} {n}" for n in range(size) for noun in ("planet", "acid", "heart")]
        file = "Which planet is loose? {=it}\n\n" + "".join(
            f"$CATEGORY: {topic}\n\n" + f"// [tag:{topic}]\nWhich {topic} is it? {{=it}}\n\n" * 2
            for topic in topics
        )
        bank = imported_bank(course, instructor, file, name=str(size))
        proposal, item = organised(bank, instructor), bank.items.last()
        again = factories.bank_plan(course, file.replace("loose", "lost"), bank=bank).upload
        tabs = ("bank", "categories", "proposal", "suggestions", "duplicates", "bank_map")
        pages = [
            *(url(name, bank) for name in (*tabs, "export_bank")),
            *(url(name, item) for name in ("item", "edit_item", "versions")),
            url("item", item) + "?everywhere",
            url("bank", bank) + "?q=planet+orbit&everywhere=on",
            url("category", item.category),
            url("proposed_category", proposal, 1),
            url("bank_preview", again),
            url("bank_exported", export_bank(bank, ExportChoices("gift"), instructor)),
            url("course", course),
        ]
        found = []
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert teaching.get(page).status_code == 200
            found.append(len(queries))
        return found

    assert counts(2) == counts(12)
    assert Bank.objects.count() == 2


def test_web_process_searches_without_numba_or_gensim():
    script = """
import sys, django
django.setup()
import evenmark_site.urls
from itembank.engine.analysis import analyse_each
from itembank.engine.results import Question
from itembank.services.similar import Index, shared_terms
a, b = analyse_each([Question("1", "red fox"), Question("2", "red hen")], False)
index = Index.build({"1": a, "2": b})
index.search("fox"), index.neighbours(a), shared_terms(a, b)
print(sorted({"numba", "gensim"} & sys.modules.keys()))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
