"""Banks that are open for practice, and students who practise in them."""

import numpy as np

from evenmark.models import Role
from evenmark.services.courses import set_role
from itembank.content import unpack
from itembank.models import BankItem, FormItem
from itembank.services.drills import Given, answer_turn, content_of, next_turn
from itembank.services.items import save_item, set_state
from itembank.services.opening import open_items
from tests import factories


def student_in(course, name="sam"):
    set_role(course, user := factories.user(name), Role.STUDENT, None)
    return user


def approve_and_open(bank, author):
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, author)
    return open_items(bank, bank.items.all(), author)


def open_bank(course, author, *items, name="Revision"):
    """From GIFT text, or from `Item`s."""
    if isinstance(items[0], str):
        bank = factories.imported_bank(course, author, "\n\n".join(items), name=name)
    else:
        bank = course.banks.create(name=name)
        for item in items:
            save_item(bank, None, item, 0, author)
    approve_and_open(bank, author)
    return bank


def hold(*items):
    assembly = items[0].bank.assemblies.create(name="Final")
    FormItem.objects.bulk_create(FormItem(assembly=assembly, form=1, item=each) for each in items)
    return assembly


def ask(bank, student, topic=None, seed=0):
    return next_turn(bank, student, topic, np.random.default_rng(seed))


def number_of(turn, right):
    """The number under which a right or a wrong option is shown."""
    choices = unpack(content_of(turn)).choices
    return next(n for n, at in enumerate(turn.order, 1) if (choices[at].credit > 0) == right)


def reply(turn, right=True):
    return answer_turn(turn, Given([number_of(turn, right)]))
