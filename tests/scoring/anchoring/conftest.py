import pytest

from tests.scoring.engine.sittings import two_years


@pytest.fixture
def years():
    return two_years()
