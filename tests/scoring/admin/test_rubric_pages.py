import numpy as np
import pytest

from evenmark.models import AuditEntry
from scoring.models import RubricLabels
from tests import factories
from tests.factories import text_of, url
from tests.scoring.reports.made_up import small, unconverged
from tests.scoring.reports.measured import TWO, measured

NAMES = {"dimension-0": "Ideas", "dimension-1": "<b>Words</b>", "group-0": "Content"}


@pytest.fixture
def score(exam, instructor):
    return lambda result: factories.finished_run(exam, instructor, result)


@pytest.fixture
def named(teaching, score):
    run = score(measured())
    assert teaching.post(url("run_labels", run), NAMES).url == url("run_rubric", run)
    return run


def headings(client, run):
    return client.get(url("run_rubric", run)).context["report"].rubric.dimension_names


def test_names_reach_every_page_and_file_as_text(teaching, named):
    pages = [url(name, named) for name in ("run", "run_rubric", "run_examinees", "run_labels")]
    for place in (*pages, url("account", named) + "?id=Ann", url("run_file", named, "report.html")):
        page = teaching.get(place).getvalue().decode()
        assert ("&lt;b&gt;Words" in page, "<b>Words" in page) == (True, False), place
    table = teaching.get(url("run_file", named, "criterion_checks.csv")).getvalue()
    assert b"Claim,,1,Ideas,Content" in table
    assert AuditEntry.objects.filter(action="rubric.labelled").count() == 1


def test_names_follow_their_dimensions_when_these_change_places(teaching, named, score):
    assert headings(teaching, score(measured(np.fliplr(TWO)))) == ["<b>Words</b>", "Ideas"]


def test_names_leave_dimensions_that_changed_and_return_with_the_old_ones(teaching, named, score):
    changed = score(measured([TWO[0], TWO[2], TWO[1], TWO[3]]))
    assert headings(teaching, changed) == ["Dimension 1", "Dimension 2"]
    assert "not used here: Ideas and" in text_of(teaching.get(url("run_rubric", changed)))
    teaching.post(url("run_labels", changed), {"dimension-0": "Accuracy"})
    assert headings(teaching, changed) == ["Accuracy", "Dimension 2"]
    assert headings(teaching, score(measured())) == ["Ideas", "<b>Words</b>"]


def test_blank_takes_a_name_away(teaching, named):
    teaching.post(url("run_labels", named), NAMES | {"dimension-0": " "})
    assert headings(teaching, named) == ["Dimension 1", "<b>Words</b>"]


@pytest.mark.parametrize(
    ("typed", "fault"), [("Ideas", "a different name"), ("x" * 61, "at most 60"), ("a\0", "Null")]
)
def test_bad_name_is_refused_and_the_rest_stays_in_the_form(teaching, score, typed, fault):
    answer = teaching.post(url("run_labels", score(measured())), NAMES | {"dimension-1": typed})
    assert (fault in text_of(answer), 'value="Content"' in answer.text) == (True, True)
    assert not RubricLabels.objects.exists()


def test_profiles_lead_to_an_account_that_names_no_classmate(teaching, score):
    run = score(measured())
    place = url("account", run) + "?id=Ann"
    assert f'href="{place}"' in teaching.get(url("run_examinees", run)).text
    said = text_of(teaching.get(place))
    assert "Clearly above the class average: Claim." in said
    assert not {"Bo", "Cy", "Di"} & set(said.split())


@pytest.mark.parametrize(
    ("result", "advice"), [(small, "Score the exam again"), (unconverged, "did not settle")]
)
def test_run_without_a_measurement_says_what_to_do(teaching, score, result, advice):
    run = score(result())
    for page in ("run_rubric", "run_examinees", "run_labels"):
        assert advice in text_of(teaching.get(url(page, run), follow=True))
