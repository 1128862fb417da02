import pytest

from itembank.engine.api import analyse
from tests.itembank.engine.made_up import BANK


@pytest.fixture(scope="session")
def analysed():
    """The made-up bank by id, without embeddings, so that results do not depend on the machine."""
    return dict(zip((each.id for each in BANK), analyse(BANK, semantic=False), strict=True))
