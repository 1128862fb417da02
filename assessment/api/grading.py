"""The grading rule, what students see, and grades that are set by hand."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from rest_framework import serializers

from assessment import grading
from assessment.api.fields import Name, Reason, ReasonSerializer
from assessment.grade_words import describe_rule
from assessment.grading import Band, Rule
from assessment.models import Exam, Examinee
from assessment.services import set_grades
from assessment.services.disclosure import Disclosure, disclosure_of, set_disclosure
from assessment.services.exams import lock_exam
from assessment.services.grading import MOST_BANDS, grading_rule, set_rule
from evenmark.api import Bulk, Call, Serializer, api


def grade_field(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=14, decimal_places=2, **options)


class BandSerializer(Serializer):
    name = Name()
    lowest = grade_field()


class RuleSerializer(Serializer):
    score = serializers.ChoiceField(grading.SCORES, default=Rule.score)
    percent = serializers.BooleanField(default=False, help_text="Otherwise grades are in points.")
    step = grade_field(default=Rule.step, help_text="0.01, 0.1, 0.25, 0.5, 1 or 5.")
    direction = serializers.ChoiceField(list(grading.DIRECTIONS), default=Rule.direction)
    pass_mark = grade_field(default=None, allow_null=True)
    bands = Bulk(child=BandSerializer(), max_length=MOST_BANDS, default=list)
    places = serializers.IntegerField(min_value=1, max_value=10**7, default=None, allow_null=True)
    sentence = serializers.SerializerMethodField()
    reason = Reason()

    def get_sentence(self, rule: Rule) -> str:
        return describe_rule(rule)


class DisclosureSerializer(Serializer):
    shows_grade = serializers.BooleanField()
    shows_marks = serializers.BooleanField()
    shows_comments = serializers.BooleanField()
    shows_statement = serializers.BooleanField(help_text="How the grade was worked out.")
    takes_appeals = serializers.BooleanField()
    appeals_until = serializers.DateTimeField(allow_null=True)


class SetGradeSerializer(ReasonSerializer):
    value = grade_field(help_text="In the rule's unit. It is not rounded.")


@api.get("exams/<int:exam_id>/rule/", RuleSerializer)
def read_rule(call: Call, exam_id: int) -> Rule:
    """Read an exam's grading rule."""
    return grading_rule(call.find(Exam, exam_id))


@api.put("exams/<int:exam_id>/rule/", RuleSerializer, body=RuleSerializer)
def replace_rule(call: Call, exam_id: int) -> Rule:
    """Set the rule, with at most one of `pass_mark`, `bands` and `places`.

    Grades that are released keep their rule until they are released afresh.
    """
    exam, sent = call.find(Exam, exam_id), dict(call.sent)
    reason, bands = sent.pop("reason"), [Band(**each) for each in sent["bands"]]
    sent["bands"] = tuple(sorted(bands, key=lambda band: -band.lowest))
    given = (kind for kind in grading.KINDS[1:] if sent[kind] not in (None, ()))
    set_rule(exam, Rule(**sent, kind=next(given, grading.NOTHING)), call.user, reason)
    return grading_rule(exam)


@api.get("exams/<int:exam_id>/disclosure/", DisclosureSerializer)
def read_disclosure(call: Call, exam_id: int) -> Disclosure:
    """Read what students see once grades are released."""
    return disclosure_of(call.find(Exam, exam_id))


@api.patch("exams/<int:exam_id>/disclosure/", DisclosureSerializer, body=DisclosureSerializer)
def change_disclosure(call: Call, exam_id: int) -> Disclosure:
    """Change what students see. It takes effect at once, even after release."""
    exam, sent = call.find(Exam, exam_id), call.sent
    with transaction.atomic():
        set_disclosure(exam, replace(disclosure_of(lock_exam(exam)), **sent), call.user)
    return disclosure_of(exam)


@api.put("examinees/<int:examinee_id>/set-grade/", None, body=SetGradeSerializer)
def set_grade(call: Call, examinee_id: int) -> None:
    """Set a grade by hand. Later marks do not change it."""
    examinee = call.find(Examinee, examinee_id)
    set_grades.set_grade(examinee, call.sent["value"], call.sent["reason"], call.user)


@api.post("examinees/<int:examinee_id>/set-grade/undo/", None, body=ReasonSerializer)
def undo_set_grade(call: Call, examinee_id: int) -> None:
    """Let a grade follow the marks again."""
    examinee = call.find(Examinee, examinee_id)
    set_grades.undo_set_grade(examinee, call.sent["reason"], call.user)
