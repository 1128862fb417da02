import pytest

from tests.evenmark.admin.walking import OWN, OWN_IDS, SECRET, SECRET_IDS, start_ids_at, undone
from tests.evenmark.admin.world import furnish


@pytest.fixture(scope="module")
def worlds(django_db_setup, django_db_blocker):
    """Two courses that are alike but for their word and ids, made once for a file of tests."""
    with django_db_blocker.unblock(), undone():
        made = []
        for word, first in ((SECRET, SECRET_IDS), (OWN, OWN_IDS)):
            start_ids_at(first)
            made.append(furnish(word))
        yield made


@pytest.fixture
def secret(worlds, db):
    return worlds[0]


@pytest.fixture
def own(worlds, db):
    return worlds[1]
