"""A made-up bank in use: last year's answers, a test to come, and students who practise."""

import numpy as np

from evenmark.models import Role, User
from evenmark.tables import Source, Table, csv_bytes
from itembank.content import unpack
from itembank.markup import plain_text
from itembank.models import Bank, BankItem
from itembank.response import chance_right
from itembank.services.answer_imports import import_answers
from itembank.services.answer_plans import AnswerChoices, plan_answers
from itembank.services.assemblies import create_assembly
from itembank.services.blueprints import Blueprint
from itembank.services.drills import Given, answer_turn, next_turn
from itembank.services.items import contents, set_state
from itembank.services.opening import open_items

LAST_YEAR, PRACTISING, QUESTIONS_EACH = 120, 6, 8
WRONG_TEXT = "3"
"""Wrong as a word and as a number."""


class Quiz:
    """A bank's items with made-up curves, and what a student of some ability answers."""

    def __init__(self, bank: Bank, seed: int) -> None:
        self.random, self.rows = np.random.default_rng(seed), list(bank.items.all())
        stored = contents(bank, [row.pk for row in self.rows])
        self.items = {row.pk: unpack(stored[row.pk]) for row in self.rows}
        self.curves = {
            pk: (self.random.normal(-0.5, 0.8), self.random.lognormal(0.3, 0.2))
            for pk in self.items
        }

    def chosen(self, pk: int, ability: float) -> list[int]:
        """Positions among the item's choices. Empty for a wrong answer that is typed."""
        item = self.items[pk]
        is_right = self.random.random() < chance_right(ability, *self.curves[pk])
        fitting = [at for at, each in enumerate(item.choices) if (each.credit > 0) == is_right]
        return (
            fitting if item.multiple and is_right else self.random.permutation(fitting)[:1].tolist()
        )

    def written(self, pk: int, ability: float) -> str:
        texts = [plain_text(self.items[pk].choices[at].text) for at in self.chosen(pk, ability)]
        return "; ".join(texts) or WRONG_TEXT

    def answer_table(self, students: int) -> Source:
        rows = [
            [f"made-up {at}", *(self.written(pk, ability) for pk in self.items)]
            for at, ability in enumerate(self.random.normal(size=students), 1)
        ]
        table = Table("Answers", ["student", *(row.export_id for row in self.rows)], rows)
        return Source("made-up answers.csv", csv_bytes(table))


def put_to_use(bank: Bank, author: User) -> None:
    """Calibrating and assembling are left to the worker, so the demo starts no later for them."""
    quiz = Quiz(bank, seed=5)
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, author)
    import_answers(plan_answers(bank, quiz.answer_table(LAST_YEAR), AnswerChoices()), author)
    quotas = [(category.pk, 2) for category in bank.categories.all()]
    create_assembly(bank, "Final quiz (made-up)", Blueprint(2, 6, quotas, seed=1), author)
    open_items(bank, bank.items.all(), author)
    members = bank.course.memberships.filter(role=Role.STUDENT).select_related("user")
    for member in members.order_by("pk")[:PRACTISING]:
        _practise(quiz, bank, member.user)


def _practise(quiz: Quiz, bank: Bank, student: User) -> None:
    ability = quiz.random.normal()
    for _ in range(QUESTIONS_EACH):
        turn = next_turn(bank, student, None, quiz.random)
        if turn.order:
            given = Given([turn.order.index(at) + 1 for at in quiz.chosen(turn.item_id, ability)])
        else:
            given = Given(text=quiz.written(turn.item_id, ability))
        answer_turn(turn, given)
