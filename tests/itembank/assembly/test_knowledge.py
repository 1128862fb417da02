from itembank.services.knowledge import same_knowledge
from tests.factories import imported_bank, run_bank_jobs

QUESTIONS = """
Which organelle carries out photosynthesis? {=Chloroplast ~Nucleus}

In which organelle of a leaf does photosynthesis happen? {=The chloroplast ~The vacuole}

Which organelle carries out photosynthesis ? {=chloroplast ~nucleus}

What is the unit of force? {=newton}
"""


def test_copies_come_before_other_items_on_the_same_knowledge(course, instructor):
    bank = imported_bank(course, instructor, QUESTIONS)
    first, sibling, copy, apart = bank.items.values_list("pk", flat=True)
    assert same_knowledge(bank, [first]) == {first: []}
    run_bank_jobs()
    assert same_knowledge(bank, [first, apart]) == {first: [copy, sibling], apart: []}
