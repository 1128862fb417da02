import pytest

from evenmark_site.demo import sample_bank
from tests import factories

QUESTIONS = """$CATEGORY: Biology/Cells

Which organelle carries out photosynthesis? {=Chloroplast ~Nucleus}

Which organelle holds the chromosomes? {=Nucleus ~Vacuole}

$CATEGORY: Physics

What is the unit of force? {=newton}
"""


@pytest.fixture
def questions():
    return QUESTIONS


@pytest.fixture
def bank(course, instructor):
    return factories.imported_bank(course, instructor, QUESTIONS)


@pytest.fixture
def science(course, instructor):
    """The demo's English bank, which has no categories, indexed."""
    content = sample_bank("science.gift").content
    bank = factories.imported_bank(course, instructor, content, name="Science")
    factories.run_bank_jobs()
    return bank
