import pytest

from assessment.models import Criterion, Exam, Marking, Revision, Rubric, UploadFile
from evenmark.models import AuditEntry, Job
from evenmark.services.audit import describe
from scoring.engine.options import Options
from scoring.models import Run
from scoring.services.runs import start_run
from tests import factories
from tests.factories import HEADER, text_of, url


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["007 / Hart", "007 / Kim", "Bo / Hart", "Bo / Kim"]),
        ({"q": "kim"}, ["007 / Kim", "Bo / Kim"]),
        ({"examinee": "Bo", "page": "nonsense"}, ["Bo / Hart", "Bo / Kim"]),
        ({"q": "%"}, []),
    ],
)
def test_marks_can_be_searched(teaching, exam, query, found):
    page = teaching.get(url("marks", exam), query).context["page"]
    assert [str(marking) for marking in page] == found


def test_marks_page_shows_the_latest_and_the_marking_shows_all(teaching, exam, instructor):
    fix = HEADER + "Bo,Kim,0,1\n"
    factories.imported(exam.course, instructor, fix, exam=exam, consent=True, file="fix.csv")
    assert "Bo Kim 0 1 Revision 2" in text_of(teaching.get(url("marks", exam)))
    marking = Marking.objects.get(examinee__code="Bo", rater__code="Kim")
    rows = teaching.get(url("marking", marking)).context["rows"]
    history = [(row.revision.number, row.marks, str(row.revision.upload)) for row in rows]
    assert history == [(2, [0, 1], "fix.csv"), (1, [2, None], "essay.csv")]


def test_exam_cannot_take_anothers_name(teaching, exam, instructor):
    factories.imported(exam.course, instructor, factories.MARKS, name="Oral")
    assert "already has an exam" in text_of(
        teaching.post(url("exam_settings", exam), {"name": "Oral"})
    )
    teaching.post(url("exam_settings", exam), {"name": "Long essay"})
    assert [each.name for each in Exam.objects.all()] == ["Oral", "Long essay"]


def test_deleting_an_exam_leaves_only_a_line_in_the_history(teaching, exam, instructor):
    start_run(exam, Options(), instructor)
    teaching.get(url("delete_exam", exam))
    assert Exam.objects.exists()
    teaching.post(url("delete_exam", exam))
    models = (Exam, Rubric, Criterion, Marking, Revision, UploadFile, Run, Job)
    assert [model.objects.count() for model in models] == [0] * len(models)
    assert describe(AuditEntry.objects.first()) == "Deleted “Essay” and its 4 markings"
