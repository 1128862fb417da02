"""The world's assembled test."""

from tests.itembank.assembly.support import approved_bank, assembled


def assembly_rows(course, word, teacher):
    questions = f"{word} red apples? {{=yes ~no}}\n\nWhat is a {word} comet? {{=ice}}"
    bank = approved_bank(course, teacher, questions, name=f"{word} test bank")
    assembly = assembled(bank, teacher, forms=1, length=1, name=f"{word} test")
    return {"assembly_id": assembly.pk, "formitem_id": assembly.places.get().pk}
