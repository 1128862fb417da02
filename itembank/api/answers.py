"""Importing students' answers. A preview stores nothing, so the file is sent again to import."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from evenmark.api import Bulk, Call, Id, ModelSerializer, Serializer, api
from evenmark.services.uploads import ENCODINGS, check_upload_size
from evenmark.tables import Source
from itembank.formats.results.cells import Cells
from itembank.formats.results.finding import Found
from itembank.formats.results.values import Layout
from itembank.models import AnswerImport, Bank
from itembank.services import answer_imports as services
from itembank.services.answer_plans import AnswerChoices, AnswerPlan, Fault, plan_answers


class AnswersFileSerializer(Serializer):
    file = serializers.FileField()
    items = Bulk(
        child=serializers.RegexField(r"^[0-9]{1,9}=.", max_length=1000),
        default=list,
        help_text="Corrections such as `3=bio-12`: a question's number, and the item's outside "
        "id, name or words.",
    )
    left_out = Bulk(child=Id(), default=list, help_text="Numbers of questions.")
    in_order = Bulk(child=Id(), default=list, help_text="The quiz's items. Q7 is the seventh.")
    cells = serializers.ChoiceField(
        list(Cells), required=False, help_text="What the cells hold, where that is in doubt."
    )
    blank_is_wrong = serializers.BooleanField(default=False)
    other_students = serializers.BooleanField(
        default=False, help_text="Earlier files used the same ids for other people."
    )
    taken_at = serializers.DateTimeField(
        required=False, help_text="Answers belong to the items' versions of this time."
    )
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False)


class AnsweredQuestionSerializer(Serializer):
    number = serializers.IntegerField()
    heading = serializers.CharField(source="asked.heading")
    text = serializers.CharField(source="asked.text")
    item = serializers.IntegerField(source="candidate.key", allow_null=True)
    version = serializers.IntegerField(source="candidate.version", allow_null=True)
    fitting = serializers.ListField(child=Id(), help_text="Every item that it might be.")
    sought_by = serializers.ChoiceField(list(Found), source="found")
    question_fault = serializers.ChoiceField(list(Fault), source="fault", allow_null=True)
    cells = serializers.ChoiceField(list(Cells), allow_null=True)
    answers = serializers.IntegerField(source="answer_count")
    unread_rows = serializers.ListField(child=serializers.IntegerField())
    differing = serializers.IntegerField(help_text="Answers that the file marks by another key.")


class AnswersPreviewSerializer(Serializer):
    answers_layout = serializers.ChoiceField(list(Layout))
    students = serializers.IntegerField()
    answers = serializers.IntegerField()
    later_attempts = serializers.IntegerField()
    returning_students = serializers.IntegerField()
    imported_as = serializers.IntegerField(allow_null=True, help_text="An identical import.")
    questions = AnsweredQuestionSerializer(many=True)


class AnswerImportSerializer(ModelSerializer):
    class Meta:
        model = AnswerImport
        fields = ["id", "bank", "name", "student_count", "item_count", "answer_count", "created_at"]
        read_only_fields = fields


def _plan(call: Call, bank_id: int) -> AnswerPlan:
    bank, sent = call.find(Bank, bank_id), dict(call.sent)
    file, pairs = sent.pop("file"), (each.split("=", 1) for each in sent.pop("items"))
    check_upload_size(file.size)
    choices = AnswerChoices(
        {int(n): text for n, text in pairs}, frozenset(sent.pop("left_out")), **sent
    )
    return plan_answers(bank, Source(file.name, file.read()), choices)


@api.post(
    "banks/<int:bank_id>/answer-imports/preview/",
    AnswersPreviewSerializer,
    body=AnswersFileSerializer,
)
def preview_answers(call: Call, bank_id: int) -> dict[str, Any]:
    """Say how a file of answers would be read, and which question is which item."""
    plan = _plan(call, bank_id)
    earlier = services.earlier_import(plan)
    return {
        "answers_layout": plan.results.layout,
        "students": plan.student_count,
        "answers": plan.answer_count,
        "later_attempts": plan.results.later_attempts,
        "returning_students": services.returning_students(plan),
        "imported_as": earlier and earlier.pk,
        "questions": plan.matches,
    }


@api.post(
    "banks/<int:bank_id>/answer-imports/",
    AnswerImportSerializer,
    body=AnswersFileSerializer,
    status=201,
)
def import_answers(call: Call, bank_id: int) -> AnswerImport:
    """Import a file of answers, and start a calibration.

    Every question must be matched and readable, or be named in `left_out`.
    """
    plan = _plan(call, bank_id)
    services.refuse_faults(plan)
    return services.import_answers(plan, call.user)


@api.list("banks/<int:bank_id>/answer-imports/", AnswerImportSerializer)
def list_answer_imports(call: Call, bank_id: int) -> QuerySet[AnswerImport]:
    """List the files of answers that were imported, newest first."""
    return call.find(Bank, bank_id).answer_imports.all()


@api.delete("answer-imports/<int:answer_import_id>/")
def remove_answer_import(call: Call, answer_import_id: int) -> None:
    """Delete an import's answers, and calibrate without them."""
    services.remove_import(call.find(AnswerImport, answer_import_id), call.user)
