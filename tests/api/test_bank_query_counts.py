"""No list of the item banks makes more queries for more rows."""

from evenmark.services.courses import create_course
from evenmark.tables import Source
from itembank.models import DuplicatePair
from itembank.services.answer_imports import import_answers
from itembank.services.answer_plans import AnswerChoices, plan_answers
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.holding import set_holding
from itembank.services.statistics import Figures, answer_set, save_statistics, statistics_rows
from tests import drills, factories
from tests.api.support import Caller
from tests.api.test_query_counts import count
from tests.api.walking import ROUTES, parameters
from tests.evenmark.admin.walking import undone
from tests.itembank.assembly.support import FACTS, assembled

LISTS = [each for each in ROUTES if each.is_list and each.handler.__module__.startswith("itembank")]
QUERIES = {"search_bank": {"text": " ".join(fact for each in FACTS.values() for fact, _ in each)}}


def questions(size):
    """A category for each fact, which is asked in two ways, one of them twice."""
    facts = [fact for listed in FACTS.values() for fact in listed][: 3 * size]
    return [
        f"$CATEGORY: {key}\n\n// [tag:{key}]\n{lead} {fact}? {{={key} ~none}}"
        for fact, key in facts
        for lead in ("Which", "Which", "Tell a pupil what")
    ]


def answered(bank, teacher, size):
    keys = [item.export_id for item in bank.items.all()]
    for file in range(size):
        rows = [[f"{file}-{n}", *["AB"[n % 2]] * len(keys)] for n in range(24)]
        text = "\n".join(map(",".join, [["student", *keys], *rows]))
        source = Source(f"{file}.csv", text.encode())
        import_answers(plan_answers(bank, source, AnswerChoices()), teacher)
    answers = answer_set(bank)
    curve = dict.fromkeys(("difficulty", "discrimination", "difficulty_sd", "discrimination_sd"), 1)
    figures = [Figures(curve, -1, 1)] * len(keys)
    save_statistics(bank, answers, statistics_rows(answers, figures, answers.student / 24))


def counts(size):
    """Each list's queries and rows, in a course that has more of everything with `size`."""
    teacher = factories.user(f"teacher{size}")
    course, caller = create_course("Science", teacher), Caller(teacher)
    bank, student = drills.open_bank(course, teacher, *questions(size)), drills.student_in(course)
    item = bank.items.first()
    for n in range(size):
        drills.open_bank(course, teacher, "Red? {=yes ~no}", name=f"Bank {n}")
        caller.ok("change_item", item, name=f"Edition {n}", version=item.version + n)
        export_bank(bank, ExportChoices("gift"), teacher)
        factories.bank_plan(course, "Round? {=yes ~no}")
    tree = factories.organised(bank, teacher, groups=size + 1)
    for n in range(size):
        drills.reply(drills.ask(bank, student, seed=n))
    tests = [assembled(bank, teacher, forms=size, length=size, name=f"{n}") for n in range(size)]
    for each in tests:
        set_holding(each, False, teacher)
    answered(bank, teacher, size)
    assert DuplicatePair.objects.filter(first__bank=bank).count() >= size
    rows = {"course_id": course, "bank_id": bank, "item_id": item, "proposal_id": tree}
    rows |= {"assembly_id": tests[0], "formitem_id": tests[0].places.first()}
    queries, lengths, learner = {}, {}, Caller(student)
    for route in LISTS:
        asker, query = caller if route.is_for_instructors else learner, QUERIES.get(route.name, {})
        values = [rows[name] for name in parameters(route)]
        lengths[route.name] = len(asker.rows(route.name, *values, **query))
        queries[route.name] = count(asker, route.name, *values, **query)
    return queries, lengths


def test_queries_do_not_grow_with_rows(db):
    with undone():
        few, short = counts(1)
    many, long = counts(2)
    assert many == few
    # Only the latest tree is kept.
    assert [name for name in long if short[name] >= long[name]] == ["list_trees"]
