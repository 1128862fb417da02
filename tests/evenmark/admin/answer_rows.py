"""The walk's rows for students' answers and item statistics."""

from evenmark.tables import Source
from itembank.models import ItemRuling
from itembank.services.answer_imports import hold_answers, import_answers
from itembank.services.answer_plans import AnswerChoices, plan_answers
from itembank.services.statistics import Figures, answer_set, save_statistics, statistics_rows


def answer_rows(course, word, teacher, ids):
    bank = course.banks.get(pk=ids["bank_id"])
    item = bank.items.get(pk=ids["item_id"])
    rows = "".join(f"{word}-{n},{'AB'[n % 2]}\n" for n in range(24))
    source = Source(f"{word}.csv", f"student,{item.export_id}\n{rows}".encode())
    imported = import_answers(plan_answers(bank, source, AnswerChoices()), teacher)
    answers = answer_set(bank)
    figures = statistics_rows(answers, [Figures(None, 1, 1)], answers.student / 24)
    save_statistics(bank, answers, figures)
    ItemRuling.objects.create(item=item)
    return {"answer_import_id": imported.pk, "answer_upload_id": hold_answers(bank, source).pk}
