from assessment.models import Criterion
from assessment.services.marking import submit_marking
from tests.exams import assigned, open_exam
from tests.factories import text_of, url


def test_exam_with_no_marks_says_where_they_come_from(teaching, course):
    assert "There are no marks yet." in text_of(teaching.get(url("marks", open_exam(course))))


def test_each_rubric_has_its_own_table_with_the_comments(teaching, course, instructor):
    exam = open_exam(course)
    essay = assigned(exam, "S1", "R1")
    content, style = essay.script.task.criteria.all()
    submit_marking(essay, {content.pk: 3, style.pk: 1}, {style.pk: "Wordy."}, instructor)
    rubric = exam.rubrics.create(course=course, name="Oral rubric")
    voice = Criterion.objects.create(rubric=rubric, name="Voice", position=0, minimum=0, maximum=9)
    oral = exam.tasks.create(name="Oral", position=1, rubric=rubric)
    oral.criteria.add(voice)
    script = oral.scripts.create(examinee=essay.script.examinee)
    spoken = script.assignments.create(rater=essay.rater, origin="random")
    submit_marking(spoken, {voice.pk: 8}, {}, instructor)

    page = text_of(teaching.get(url("marks", exam), {"q": "student 1"}))
    who = "Student 1 (S1) Rater 1 (R1)"
    assert f"Task Content Style History {who} Essay 3 1 Revision 1 Style Wordy." in page
    assert f"Task Voice History {who} Oral 8 Revision 1" in page
