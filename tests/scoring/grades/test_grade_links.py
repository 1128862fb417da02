from assessment.grading import RAW, Rule
from assessment.services.grading import set_rule
from tests.factories import url
from tests.grades import release, small_exam


def test_a_grade_leads_to_its_work_until_it_has_a_history(teaching, course, instructor):
    exam = small_exam(course)
    set_rule(exam, Rule(score=RAW), instructor, "Too few marks to correct")
    student = exam.examinees.get(code="S1")

    def linked():
        page = teaching.get(url("grades", exam)).content.decode()
        return [name for name in ("case", "grade_history") if f'"{url(name, student)}"' in page]

    assert linked() == ["case"]
    release(exam, instructor)
    assert linked() == ["grade_history"]
