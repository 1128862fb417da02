"""Small files for the readers' tests, and their results as plain values."""

import io
import math

import openpyxl
import pytest

from assessment.formats import Ambiguous, ReadChoices, read_ratings, read_rubric
from evenmark.errors import InputError
from evenmark.tables import Source


def file(text, name="marks.csv"):
    return Source(name, text.encode())


def workbook(sheets, name="marks.xlsx", merge=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    content = io.BytesIO()
    book.save(content)
    return Source(name, content.getvalue())


def read(*files, rubric=None, **choices):
    sources = [file(each) if isinstance(each, str) else each for each in files]
    rubric = read_rubric(file(rubric, "rubric.csv")) if rubric else None
    return read_ratings(sources, rubric, ReadChoices(**choices))


def listed(reading):
    """Each entry as "examinee rater [task] criterion [time] score"."""
    ratings = reading.ratings
    columns = [
        (ratings.examinees, ratings.examinee),
        (ratings.raters, ratings.rater),
        ([task.name for task in ratings.rubric.tasks], ratings.task),
        ([criterion.name for criterion in ratings.rubric.criteria], ratings.criterion),
        (ratings.times, ratings.time),
    ]
    return [
        " ".join(filter(None, (names[codes[at]] for names, codes in columns)))
        + (" missing" if math.isnan(score) else f" {score:g}")
        for at, score in enumerate(ratings.score)
    ]


def marks(*files, **options):
    return listed(read(*files, **options))


def refusal(*files, **options):
    with pytest.raises(InputError) as caught:
        read(*files, **options)
    assert not isinstance(caught.value, Ambiguous)
    return str(caught.value)


def question(*files, **options):
    """The field that settles it, and the possible answers."""
    with pytest.raises(Ambiguous) as caught:
        read(*files, **options)
    return caught.value.field, [answer.value for answer in caught.value.answers]
