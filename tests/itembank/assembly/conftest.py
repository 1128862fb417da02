import pytest

from tests.itembank.assembly.support import approved_bank, assembled


@pytest.fixture(autouse=True)
def no_embeddings(monkeypatch, tmp_path):
    """So that the same items match wherever the tests run."""
    monkeypatch.setenv("EVENMARK_MODEL_DIR", str(tmp_path))


@pytest.fixture
def bank(course, instructor):
    return approved_bank(course, instructor)


@pytest.fixture
def midterm(bank, instructor):
    return assembled(bank, instructor)
