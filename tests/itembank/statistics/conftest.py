import pytest

from tests import factories
from tests.itembank.statistics.support import QUESTIONS


@pytest.fixture
def bank(course, instructor):
    return factories.imported_bank(course, instructor, QUESTIONS)


@pytest.fixture
def cell(bank):
    return bank.items.get(outside_id="cell")
