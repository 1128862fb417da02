import pytest

from tests.drills import open_bank, student_in

QUESTIONS = (
    "$CATEGORY: Biology/Cells",
    "Which organelle carries out photosynthesis? {=Chloroplast ~Nucleus ~Vacuole}",
    "Which structure holds the chromosomes? {=Nucleus ~Vacuole ~Membrane}",
    "$CATEGORY: Physics",
    "What is the unit of force? {=Newton ~Joule ~Watt}",
)


@pytest.fixture
def student(course):
    return student_in(course)


@pytest.fixture
def studying(client, student):
    client.force_login(student)
    return client


@pytest.fixture
def bank(course, instructor):
    return open_bank(course, instructor, *QUESTIONS)
