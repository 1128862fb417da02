"""Files of marks, read as the upload page reads them."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.api.fields import Name, sources
from assessment.api.markings import ConsentSerializer
from assessment.formats import Ambiguous, ReadChoices, choices
from assessment.models import Exam, Upload
from assessment.services.imports import Plan, carry_out, plan_import
from assessment.services.uploads import choose_reading, create_upload, discard_upload
from evenmark.api import Bulk, Call, Id, Serializer, api
from evenmark.errors import InputFaults
from evenmark.models import Course
from evenmark.services.uploads import ENCODINGS

ANSWERS = ("layout", "encoding", "sheet", "parts", "decimal", "dates", "case")


def _answer(labels: dict[Any, Any]) -> serializers.ChoiceField:
    return serializers.ChoiceField([str(each) for each in labels], required=False)


def _sentences() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class MarkFilesSerializer(ConsentSerializer):
    files = Bulk(child=serializers.FileField(allow_empty_file=True, max_length=255), min_length=1)
    rubric = serializers.FileField(required=False, max_length=255)
    preview = serializers.BooleanField(default=False, help_text="Only say what it would do.")
    same_people = serializers.BooleanField(
        default=False, help_text="New codes mean the people who have them in other exams."
    )
    layout = _answer(choices.LAYOUT_LABELS)
    encoding = _answer(ENCODINGS)
    sheet = serializers.CharField(required=False, max_length=200)
    parts = _answer(choices.PARTS_LABELS)
    decimal = _answer(choices.DECIMAL_LABELS)
    dates = _answer(choices.DATE_LABELS)
    case = _answer(choices.CASE_LABELS)
    roles = Bulk(child=serializers.CharField(), default=list, help_text="Each is HEADING=ROLE.")


class NewExamFilesSerializer(MarkFilesSerializer):
    name = Name(help_text="Of the new exam.")


class UploadOutcomeSerializer(Serializer):
    exam = Id(allow_null=True, help_text="Null in the preview of a new exam.")
    imported = serializers.BooleanField()
    marks_added = serializers.IntegerField(source="merge.added")
    marks_changed = serializers.IntegerField()
    marks_unchanged = serializers.IntegerField(source="merge.unchanged")
    new_examinees = serializers.ListField(
        child=serializers.CharField(), source="merge.new_examinees"
    )
    new_raters = serializers.ListField(child=serializers.CharField(), source="merge.new_raters")
    needs_overwrite = serializers.BooleanField()
    notes = _sentences()
    cautions = _sentences()


@api.post(
    "exams/<int:exam_id>/markings/file/",
    UploadOutcomeSerializer,
    body=MarkFilesSerializer,
    tag="markings",
)
def upload_marks(call: Call, exam_id: int) -> dict[str, Any]:
    """Import files of marks, all or nothing. People whom the exam lacks are added."""
    exam = call.find(Exam, exam_id)
    return _upload(call, exam.course, exam)


@api.post(
    "courses/<int:course_id>/exams/file/",
    UploadOutcomeSerializer,
    body=NewExamFilesSerializer,
    tag="markings",
)
def upload_exam(call: Call, course_id: int) -> dict[str, Any]:
    """Make a whole exam from files of marks."""
    return _upload(call, call.find(Course, course_id), None)


def _upload(call: Call, course: Course, exam: Exam | None) -> dict[str, Any]:
    sent = call.sent
    reading = ReadChoices(**{name: sent[name] for name in ANSWERS if name in sent})
    for role in sent["roles"]:
        reading = reading.answer("roles", role)
    files = sources([*sent["files"], *filter(None, [sent.get("rubric")])])
    rubric = files.pop() if "rubric" in sent else None
    upload = create_upload(course, exam, files, rubric, call.user)
    try:
        choose_reading(upload, reading)
        plan = _plan(upload)
        if not sent["preview"]:
            exam = _carry_out(call, plan)
    finally:
        discard_upload(upload)
    return {
        "exam": exam and exam.pk,
        "imported": not sent["preview"],
        "merge": plan.merge,
        "marks_changed": len(plan.merge.changes),
        "needs_overwrite": plan.needs_consent,
        "notes": plan.reading.notes,
        "cautions": plan.cautions,
    }


def _plan(upload: Upload) -> Plan:
    try:
        return plan_import(upload)
    except Ambiguous as asked:
        answers = "; ".join(f"“{each.value}” ({each.label})" for each in asked.answers)
        why = _("%(question)s Send one of: %(answers)s.") % {"question": asked, "answers": answers}
        raise InputFaults([((asked.field,), why)]) from None


def _carry_out(call: Call, plan: Plan) -> Exam:
    sent = call.sent
    if plan.needs_consent and not sent["overwrite"]:
        why = _(
            "This upload changes marks, repeats markings or adds to the rubric. Set “overwrite”."
        )
        raise InputFaults([(("overwrite",), why)])
    answers = {name: sent[name] for name in ("name", "reason", "same_people") if name in sent}
    return carry_out(plan, call.user, consent=sent["overwrite"], **answers)
