"""Many examinees and raters at once, as values or as a file."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.api.fields import Detail, PersonSerializer, sources
from assessment.api.raters import MOST_SCRIPTS
from assessment.formats.faults import listing
from assessment.formats.roster import Entry, read_roster
from assessment.formats.spelling import identity
from assessment.models import Exam
from assessment.services import rosters
from evenmark.api import Bulk, Call, Serializer, api
from evenmark.errors import InputFaults, Path
from evenmark.services.uploads import ENCODINGS


class ListedExamineeSerializer(PersonSerializer):
    section = Detail(required=False, allow_blank=True)


class ListedRaterSerializer(PersonSerializer):
    sections = Bulk(child=Detail(), required=False)
    capacity = serializers.IntegerField(min_value=0, max_value=MOST_SCRIPTS, required=False)


class RosterChoicesSerializer(Serializer):
    apart = serializers.BooleanField(
        default=False, help_text="They are not the people who have these codes in other exams."
    )
    overwrite = serializers.BooleanField(
        default=False, help_text="Lets a code pass to somebody else, who then needs a new link."
    )


class RosterSerializer(RosterChoicesSerializer):
    examinees = Bulk(child=ListedExamineeSerializer(), default=list)
    raters = Bulk(child=ListedRaterSerializer(), default=list)


class RosterFileSerializer(RosterChoicesSerializer):
    file = serializers.FileField(allow_empty_file=True)
    lists = serializers.ChoiceField(
        ["examinees", "raters"], required=False, help_text="Needed if the file does not say."
    )
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False)


class RosterOutcomeSerializer(Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


@api.post("exams/<int:exam_id>/roster/", RosterOutcomeSerializer, body=RosterSerializer)
def send_roster(call: Call, exam_id: int) -> dict[str, Any]:
    """Add and update examinees and raters by code. It removes nobody, and is safe to repeat."""
    exam = call.find(Exam, exam_id)
    entries: dict[tuple[str, str], Entry] = {}
    faults: list[tuple[Path, str]] = []
    for kind in ("examinees", "raters"):
        for position, person in enumerate(call.sent[kind]):
            entry = _entry(f"{kind}.{position}", kind == "raters", person)
            if entries.setdefault((kind, entry.code), entry) is not entry:
                faults.append(((kind, position, "code"), _("An earlier entry has this code.")))
    if faults:
        raise InputFaults(faults)
    return _import(call, exam, list(entries.values()), "API", [])


@api.post("exams/<int:exam_id>/roster/file/", RosterOutcomeSerializer, body=RosterFileSerializer)
def upload_roster(call: Call, exam_id: int) -> dict[str, Any]:
    """Add and update people from a spreadsheet, or from an LMS's list."""
    exam, sent = call.find(Exam, exam_id), call.sent
    [source] = sources([sent["file"]])
    of_raters = sent["lists"] == "raters" if "lists" in sent else None
    reading = read_roster(source, of_raters, sent.get("encoding", ""))
    return _import(call, exam, reading.entries, source.name, reading.notes)


def _entry(place: str, is_rater: bool, person: dict[str, Any]) -> Entry:
    sections = person.get("sections", [person.get("section", "")])
    details = (identity(person["code"]), person.get("name", ""), person.get("email", ""))
    return Entry(
        place, is_rater, *details, tuple(filter(None, sections)), capacity=person.get("capacity")
    )


@transaction.atomic
def _import(
    call: Call, exam: Exam, entries: Sequence[Entry], source: str, notes: list[str]
) -> dict[str, Any]:
    changes = rosters.import_roster(exam, entries, source, call.user, apart=call.sent["apart"])
    strangers = [change.row.code for change in changes if change.is_stranger]
    if strangers and not call.sent["overwrite"]:
        why = _("These codes would pass to other people, who need new links: %(codes)s.")
        raise InputFaults([(("overwrite",), why % {"codes": listing(strangers)})])
    added = sum(change.is_new for change in changes)
    return {"added": added, "changed": len(changes) - added, "notes": notes}
