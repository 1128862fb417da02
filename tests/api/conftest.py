import pytest
from django.core.cache import cache

from tests.api.support import Caller
from tests.evenmark.admin.conftest import furnished, own, secret, worlds  # noqa: F401


@pytest.fixture(autouse=True)
def no_calls_counted():
    """Ids repeat from test to test, and so would the counts behind the rate limits."""
    cache.clear()


@pytest.fixture
def caller(course, instructor):
    return Caller(instructor)
