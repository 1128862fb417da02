import pytest

from tests.services import are_installed, private_services


@pytest.fixture(scope="session")
def services():
    """A PostgreSQL and a Redis that a test may stop, if it starts them again."""
    if not are_installed():
        pytest.skip("PostgreSQL and Redis are not installed")
    with private_services() as both:
        yield both
