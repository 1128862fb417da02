import csv
import random
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from assessment.formats import Ambiguous, ReadChoices, read_asked, read_ratings, read_rubric
from assessment.ratings import Mark, Ratings
from evenmark.errors import InputError
from evenmark.tables import Source
from tests.assessment.formats.support import file, listed, marks

WORDS = """examinee rater criterion score task time name id total Max min levels weight class r1 c1
    e1 e2 1 2 3 0 -1 2.5 1,250 absent - . x A 1/2/2024 2024-13-45 (0-4) 平均 * ²"""
CELLS = WORDS.split()


def shared_file(shared, name):
    return read_ratings([Source.from_path(shared / "ratings" / name)])


def test_every_shared_long_file_reads_as_the_csv_module_reads_it(shared):
    paths = sorted((shared / "ratings").glob("*.csv"))
    assert paths
    for path in paths:
        rows = csv.DictReader(path.read_text().splitlines())
        plain = Ratings.from_marks(Mark(**{**row, "score": float(row["score"])}) for row in rows)
        reading = shared_file(shared, path.name)
        order = np.lexsort([plain.time, plain.criterion, plain.task, plain.rater, plain.examinee])
        for name, value in vars(plain).items():
            expected = value[order] if isinstance(value, np.ndarray) else value
            assert np.array_equal(getattr(reading.ratings, name), expected), (path.name, name)
        assert reading.notes == ()


def test_the_shared_layouts_hold_the_same_marks(shared):
    expected = listed(shared_file(shared, "uto_rubric.csv"))
    for name in ("criteria_as_columns", "examinees_as_columns"):
        assert listed(shared_file(shared, f"layouts/{name}.csv")) == expected
    japanese = listed(shared_file(shared, "layouts/japanese_excel.csv"))
    assert [line.replace("髙橋", "R").replace("観点", "c") for line in japanese] == expected


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("raters_as_columns.csv", [399, 40, 10, 1, 1]),
        ("facets_specification.txt", [6250, 250, 5, 5, 1]),
    ],
)
def test_the_other_shared_layouts_need_no_choices(shared, name, counts):
    assert list(shared_file(shared, f"layouts/{name}").counts.values()) == counts


def test_the_order_of_rows_changes_nothing():
    chance = random.Random(3)
    rows = [
        f"e{e},r{r},{task},{chance.randint(0, 4)},{chance.choice(['', 1, 2])}"
        for e in range(9)
        for r in chance.sample(range(4), 2)
        for task in "AB"
    ] + ["gone,r3,A,,", "gone,r1,B,absent,"]
    results = [marks("\n".join(["id,rater,task,a,b", *chance.sample(rows, 38)])) for _ in range(20)]
    assert all(result == results[0] for result in results)


def settle(sources):
    """Read, taking the first answer to each question; no question may come twice."""
    choices, asked = ReadChoices(), set()
    while True:
        try:
            return read_ratings(sources, None, choices)
        except Ambiguous as error:
            assert (error.question, error.answers) not in asked, sources[0].content
            asked.add((error.question, error.answers))
            choices = choices.answer(error.field, error.answers[0].value)


def jumble(chance):
    width = chance.randint(1, 6)
    header = chance.choices([*CELLS[:18], ""], k=width)
    pool = chance.choice([CELLS, CELLS[16:22]])
    rows = [chance.choices([*pool, ""], k=width) for _ in range(chance.randint(0, 4))]
    return "\n".join(map(";".join, [header, *rows]))


def test_any_table_is_read_or_refused_and_every_question_can_be_settled():
    chance, read = random.Random(5), 0
    for _ in range(600):
        sources = [file(jumble(chance), f"{n}.csv") for n in range(chance.choice([1, 1, 2]))]
        for reader in (read_rubric, read_asked):
            with suppress(InputError):
                reader(sources[0])
        with suppress(InputError):
            assert not np.isinf(settle(sources).ratings.score).any()
            read += 1
    assert read > 20


def test_the_readers_need_no_django():
    code = "import sys, assessment.formats; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
