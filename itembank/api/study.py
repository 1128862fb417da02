"""A student's practice: topics, questions, answers and files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import get_args

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evenmark.api import FILE, Call, Id, Listing, Serializer, address, api
from evenmark.api.errors import Conflict
from itembank.adaptive import Reason
from itembank.answering import MAX_ANSWER_LENGTH
from itembank.desk.presenting import Kind, Presentation, turn_file
from itembank.formats.limits import MAX_CHOICES
from itembank.models import Bank, DrillTurn
from itembank.models.drills import Verdict
from itembank.services import drills
from itembank.services.categories import category_tree
from itembank.services.drill_progress import OwnProgress, Standing, own_history
from itembank.services.offering import current_offer

BANK, TURN = "my/study/<int:bank_id>/", "my/study/questions/<int:drillturn_id>/"


class StudyBankSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    course = serializers.IntegerField(source="course_id")


class StudyTopicSerializer(Serializer):
    topic = serializers.IntegerField(allow_null=True, help_text="Null for everything.")
    name = serializers.CharField(allow_blank=True)
    questions = serializers.IntegerField()
    tried = serializers.IntegerField()
    right_first_time = serializers.IntegerField()
    to_revisit = serializers.IntegerField()
    low = serializers.IntegerField(allow_null=True, help_text="With high, a 90% range, in percent.")
    high = serializers.IntegerField(allow_null=True)
    standing = serializers.ChoiceField(get_args(Standing))


class StudyOptionSerializer(Serializer):
    number = serializers.IntegerField()
    marker = serializers.CharField(
        source="label", allow_blank=True, help_text="Such as B, if needed."
    )
    html = serializers.CharField(allow_blank=True)


class StudyQuestionSerializer(Serializer):
    answer_kind = serializers.ChoiceField(get_args(Kind), source="kind")
    stem = serializers.CharField(allow_blank=True, help_text="Sanitised HTML, with MathML.")
    options = StudyOptionSerializer(many=True)
    unit = serializers.CharField(allow_blank=True)


class StudyMarkedOptionSerializer(StudyOptionSerializer):
    chosen = serializers.BooleanField()
    right = serializers.BooleanField()
    feedback = serializers.CharField(allow_blank=True)


class StudyResultSerializer(Serializer):
    verdict = serializers.ChoiceField(get_args(Verdict))
    credit = serializers.FloatField()
    options = StudyMarkedOptionSerializer(many=True)
    typed = serializers.CharField(allow_blank=True)
    right_answers = serializers.ListField(child=serializers.CharField(), help_text="Plain text.")
    feedback = serializers.ListField(child=serializers.CharField())


class StudyHistorySerializer(Serializer):
    id = serializers.IntegerField()
    answered_at = serializers.DateTimeField()
    verdict = serializers.ChoiceField(get_args(Verdict))
    credit = serializers.FloatField()


class StudyTurnSerializer(Serializer):
    id = serializers.IntegerField(source="turn.pk")
    chosen_as = serializers.ChoiceField([*map(str, Reason), drills.CHANGED], source="turn.reason")
    question = StudyQuestionSerializer()
    result = StudyResultSerializer(allow_null=True, help_text="Null until it is answered.")


class StudyNextSerializer(Serializer):
    topic = Id(allow_null=True, default=None)


class StudyAnswerSerializer(Serializer):
    options = serializers.ListField(child=Id(), max_length=MAX_CHOICES, required=False)
    text = serializers.CharField(max_length=MAX_ANSWER_LENGTH, required=False)
    gives_up = serializers.BooleanField(required=False)


@api.list("my/study/", StudyBankSerializer)
def list_study_banks(call: Call) -> QuerySet[Bank]:
    """List the banks in which you can practise. An instructor's answers count for nothing."""
    return drills.drill_banks(call.user)


@api.list(f"{BANK}topics/", StudyTopicSerializer)
def list_study_topics(call: Call, bank_id: int) -> Listing:
    """List your progress: first in everything, then in each topic."""
    tree = category_tree(bank := _bank(call, bank_id))
    own = OwnProgress(bank, call.user, current_offer(bank), tree)
    topics = [None, *(key for key in tree.walk() if own.counts[key])]
    return Listing(topics, lambda page: [own.of(key) for key in page])


@api.list(f"{BANK}answers/", StudyHistorySerializer)
def list_study_answers(call: Call, bank_id: int) -> Listing:
    """List your answers to questions that are still open, the latest first."""
    bank = _bank(call, bank_id)
    return Listing(
        own_history(bank, call.user, current_offer(bank)),
        lambda page: list(DrillTurn.objects.filter(pk__in=page).order_by("-answered_at", "-pk")),
    )


@api.post(f"{BANK}next/", StudyTurnSerializer, body=StudyNextSerializer)
def next_study_question(call: Call, bank_id: int) -> Presentation:
    """Get a question. Until you answer it, the same one comes again."""
    return _presented(drills.next_turn(_bank(call, bank_id), call.user, call.sent["topic"]))


@api.get(TURN, StudyTurnSerializer)
def read_study_question(call: Call, drillturn_id: int) -> Presentation:
    """Read a question that you were given. It is a 409 if it has been closed or changed."""
    return _presented(call.find_own(DrillTurn, drillturn_id))


@api.post(f"{TURN}answer/", StudyTurnSerializer, body=StudyAnswerSerializer)
def answer_study_question(call: Call, drillturn_id: int) -> Presentation:
    """Answer with options' numbers or with text. A second answer is a 409, and the first stands."""
    turn = call.find_own(DrillTurn, drillturn_id)
    with _conflicts():
        return _presented(drills.answer_turn(turn, drills.Given(**call.sent)))


@api.get(f"{TURN}files/<slug:file_token>/", FILE)
def read_study_file(call: Call, drillturn_id: int, file_token: str) -> FileResponse:
    """Fetch a picture, from the address that a question's HTML gives."""
    return turn_file(call.find_own(DrillTurn, drillturn_id), file_token)


def _bank(call: Call, bank_id: int) -> Bank:
    return get_object_or_404(drills.drill_banks(call.user), pk=bank_id)


def _presented(turn: DrillTurn) -> Presentation:
    with _conflicts():
        return Presentation(turn, partial(address, "read_study_file"))


@contextmanager
def _conflicts() -> Iterator[None]:
    try:
        yield
    except (drills.Withdrawn, drills.AlreadyAnswered) as error:
        raise Conflict(str(error)) from error
