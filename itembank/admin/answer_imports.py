"""Choosing a file of students' answers, its preview, and the list of those imported."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source
from itembank.admin.answer_forms import (
    CELLS,
    FAULTS,
    LAYOUTS,
    WAYS,
    AnswersFileForm,
    AnswersPreviewForm,
)
from itembank.admin.figures import whole_percent
from itembank.admin.shell import bank_page
from itembank.carrying import is_right
from itembank.formats.results.values import Layout
from itembank.models import AnswerImport, AnswerUpload, Bank, BankItem
from itembank.services.answer_imports import (
    earlier_import,
    hold_answers,
    import_answers,
    remove_import,
    returning_students,
)
from itembank.services.answer_plans import PLAIN, AnswerPlan, Fault, Match, plan_answers
from itembank.services.banks import in_use

MOST_SHOWN = 300
"""Django takes a thousand fields in a form, and each question has two."""
MOST_OFFERED, MOST_FITTING = 1000, 5


@site.page("banks/<int:bank_id>/answers/", "import_answers", "GET POST")
def choose_file(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank, form = (
        find(request, Bank, bank_id),
        AnswersFileForm(posted(request), request.FILES or None),
    )
    if form.is_valid():
        with faults_shown_on(form, "file"):
            file = form.cleaned_data["file"]
            check_upload_size(file.size)
            return redirect(hold_answers(bank, Source(file.name, file.read())))
    page = page_of(request, bank.answer_imports.all())
    return bank_page(request, bank, "statistics/import", _("Import answers"), form=form, page=page)


@site.page("answer-uploads/<int:answer_upload_id>/", "answers_preview", "GET POST")
def preview(request: HttpRequest, answer_upload_id: int) -> HttpResponse:
    upload = find(request, AnswerUpload, answer_upload_id)
    bank, action = upload.bank, request.POST.get("action")
    if action == "discard":
        upload.delete()
        return redirect("evenmark:import_answers", bank.pk)
    form, shown = AnswersPreviewForm(request.POST.copy(), bank), {}
    with faults_shown_on(form):
        plan = plan_answers(bank, Source(upload.name, bytes(upload.content)), form.choices())
        shown, seen = _summary(plan), form.data.get("previewed")
        form.sent["previewed"] = plan.digest
        if action == "import" and not form.errors:
            if seen != plan.digest:
                raise InputError(_("The preview has changed. Check it, and then import."))
            count = import_answers(plan, request.user).answer_count
            upload.delete()
            said = ngettext("Imported %(n)s answer.", "Imported %(n)s answers.", count)
            messages.success(request, said % {"n": f"{count:,}"})
            return redirect("evenmark:statistics", bank.pk)
    title = _("Preview of %(file)s") % {"file": upload.name}
    return bank_page(request, bank, "statistics/preview", title, form=form, **shown)


@site.page("answer-imports/<int:answer_import_id>/remove/", "remove_answers", "GET POST")
def remove(request: HttpRequest, answer_import_id: int) -> HttpResponse:
    source = find(request, AnswerImport, answer_import_id)
    if request.method == "POST":
        remove_import(source, request.user)
        messages.success(request, _("The answers of “%(file)s” are gone.") % {"file": source})
        return redirect("evenmark:statistics", source.bank_id)
    return bank_page(request, source.bank, "statistics/remove", _("Remove answers"), source=source)


def _summary(plan: AnswerPlan) -> dict[str, Any]:
    choices, layout = plan.choices, plan.results.layout

    def is_settled(match: Match) -> bool:
        return not (match.fault or match.unread or match.number in choices.items)

    shown = sorted(sorted(plan.matches, key=is_settled)[:MOST_SHOWN], key=lambda m: m.number)
    keys = [key for match in shown for key in match.fitting[:MOST_FITTING]]
    items = plan.bank.items.defer("search_text").in_bulk(keys)
    faulty = plan.faulty
    return {
        "plan": plan,
        "layout": LAYOUTS[layout],
        "is_plain": layout in PLAIN,
        "is_grades": layout is Layout.MOODLE_GRADES,
        "rows": [_row(match, plan, items) for match in shown],
        "unshown": len(plan.matches) - len(shown),
        "faulty": faulty,
        "needs_cells": bool(choices.cells) or any(m.fault is Fault.IN_DOUBT for m in faulty),
        "needs_order": bool(choices.in_order) or 2 * len(faulty) > len(plan.matches),
        "has_edits": bool(choices.taken_at) or any(each.version > 1 for each in items.values()),
        "earlier": earlier_import(plan),
        "returning": returning_students(plan),
        "offered": in_use(plan.bank).only("bank", "outside_id", "own_id", "excerpt")[:MOST_OFFERED],
    }


def _row(match: Match, plan: AnswerPlan, items: dict[int, BankItem]) -> dict[str, Any]:
    candidate, answers = match.candidate, match.answers
    right = sum(is_right(candidate.item, marked.credit) for _row, marked in answers if candidate)
    common = sorted(zip(match.asked.counts, match.asked.values, strict=True), reverse=True)
    is_plain = plan.results.layout in PLAIN
    return {
        "match": match,
        "examples": [given.text or given.score for _count, given in common if any(given)][:4],
        "item": items.get(candidate.key) if candidate else None,
        "fitting": [items[key] for key in match.fitting[:MOST_FITTING] if len(match.fitting) > 1],
        "way": WAYS[match.found],
        "fault": FAULTS[match.fault] if match.fault else "",
        "cells": CELLS[match.cells] if match.cells and is_plain else "",
        "percent": whole_percent(right / len(answers)) if answers else None,
        "typed": plan.choices.items.get(match.number, ""),
    }
