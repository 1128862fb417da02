from django.contrib.auth import authenticate, get_user_model

from assessment.models import Assignment, Exam, Grade
from assessment.services.grading import is_released
from evenmark.models import Course
from evenmark_site.demo import SIGN_INS, demo_password, prepare_demo
from itembank.models import Bank
from tests.factories import text_of, url


def test_demo_is_made_once_with_something_for_each_role(db, client):
    assert (prepare_demo(), prepare_demo()) == (True, False)
    names = [row.name for model in (Course, Exam) for row in model.objects.all()]
    assert ["made-up" in name for name in names] == [True] * 4
    uploaded, talk, essay = Exam.objects.order_by("pk")
    assert [is_released(each) for each in (uploaded, talk, essay)] == [False, True, False]
    can_sign_in = [each for each in get_user_model().objects.all() if each.has_usable_password()]
    assert sorted(each.username for each in can_sign_in) == list(SIGN_INS)

    def seen(username, *address):
        client.force_login(authenticate(username=username, password=demo_password()))
        return text_of(client.get(url(*address)))

    assert "I helped with a draft" in seen("instructor", "review", essay)
    assert "1 practice script comes first. 5 of 8 left to mark." in seen("rater", "desk")
    left = Assignment.objects.filter(rater__user__username="rater", state="open")
    assert [each.script.files.count() for each in left].count(1) == 1
    assert "Open until" in seen("student", "desk")
    bank = Bank.objects.get(name__startswith="Writing skills")
    assert (bank.answer_imports.get().answer_count, bank.assemblies.count()) == (120 * 36, 1)
    assert "Students who have practised 6" in seen("instructor", "bank_drills", bank)
    assert "Questions tried" in seen("student", "drill", bank)
    grade = Grade.objects.get(examinee__user__username="student")
    result = seen("student", "result", grade.examinee)
    assert "Correction for how strictly it was marked" in result
    assert "An example would have made the idea stick." in result


def test_demo_password_is_the_installations_own(settings):
    password = demo_password()
    settings.SECRET_KEY = "another installation"
    assert demo_password() != password
