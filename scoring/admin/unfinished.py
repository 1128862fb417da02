"""What an instructor should know is unfinished before they release."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from assessment.grading import RAW, TIED
from assessment.models import Assignment, Exam, Grade, Script
from assessment.services.bases import SITTING, open_markings
from assessment.services.conflicts import conflicted_markings
from assessment.services.marks import counted_markings
from assessment.services.rubrics import is_inferred
from scoring.admin.grade_lists import Row
from scoring.reports.facts import groups_divide_examinees, models_raters
from scoring.reports.findings import habits
from scoring.reports.texts import listed
from scoring.services.releasing import Preview
from scoring.services.runs import latest_run, run_result


class Loose(NamedTuple):
    sentence: str
    page: str
    """The name of the exam's page where it can be mended."""


def unfinished(exam: Exam, preview: Preview, rows: list[Row]) -> list[Loose]:
    scripts = Script.objects.filter(task__exam=exam, examinee__state=SITTING)
    marked = counted_markings(exam).filter(task=OuterRef("task"), examinee=OuterRef("examinee"))
    unmarked = scripts.filter(~Exists(marked)).exclude(handed_in_at=None)
    awaited = open_markings(exam).filter(state=Assignment.State.OPEN)
    passed_on = open_markings(exam).filter(state=Assignment.State.PASSED_ON)
    counts = [
        (_("Markings still open: %(count)d."), awaited.count(), "progress"),
        (_("Scripts handed in but not marked: %(count)d."), unmarked.count(), "progress"),
        (_("Scripts that raters passed to you: %(count)d."), passed_on.count(), "review"),
    ]
    found = [Loose(text % {"count": count}, page) for text, count, page in counts if count]
    if codes := [row.code for row in rows if row.grade.status == Grade.Status.INCOMPLETE]:
        incomplete = _(
            "No grade or rank, because a mark is missing or set aside, or the number of optional "
            "tasks is wrong: %(names)s."
        )
        found.append(Loose(incomplete % {"names": listed(codes)}, "review"))
    if codes := [row.code for row in rows if row.grade.result == TIED]:
        tied = _("Tied for the last place, which is left for you to decide: %(names)s.")
        found.append(Loose(tied % {"names": listed(codes)}, "grades"))
    return found + _conflicts(exam) + _set_aside(exam, preview) + _doubts(exam, preview, rows)


def _conflicts(exam: Exam) -> list[Loose]:
    marked = conflicted_markings(exam).values_list("examinee__code", flat=True)
    if not (codes := sorted(set(marked))):
        return []
    sentence = _(
        "These grades count marks from a rater with a conflict of interest, or from the examinee "
        "themselves: %(names)s."
    )
    return [Loose(sentence % {"names": listed(codes)}, "people_raters")]


def _set_aside(exam: Exam, preview: Preview) -> list[Loose]:
    """Raw scores need no run, but one that is up to date may show that they cannot be trusted."""
    result = preview.result
    effect = _(
        "%(finding)s. They count in no grade here, so work that nobody else marked has none."
    )
    if preview.draft.rule.score == RAW:
        run = latest_run(exam)
        result = run_result(run) if run and not run.is_stale else None
        effect = _("%(finding)s, but these grades are raw scores, in which they count in full.")
    finding = habits.set_aside(result) if result else None
    return [Loose(effect % {"finding": finding.title}, "review_raters")] if finding else []


def _doubts(exam: Exam, preview: Preview, rows: list[Row]) -> list[Loose]:
    result, percent, found = preview.result, preview.draft.rule.percent, []
    if result and models_raters(result) and groups_divide_examinees(result):
        unlinked = _(
            "The raters fall into %(count)d groups that share too few scripts. Scores are "
            "corrected only within each group, so one group may still be stricter than another."
        )
        found.append(Loose(unlinked % {"count": result.linked_groups}, "progress"))
    if not percent and len({row.grade.highest for row in rows if row.grade.highest}) > 1:
        uneven = _(
            "Examinees could earn different numbers of points, because of their optional tasks. "
            "Grades in percent would compare them fairly."
        )
        found.append(Loose(uneven, "grading"))
    if is_inferred(exam) and (percent or exam.examinees.exclude(user=None).exists()):
        guessed = _(
            "No rubric was given, so the top of each scale is the highest mark that anybody got. "
            "Check that this is what grades should be out of."
        )
        found.append(Loose(guessed, "tasks"))
    return found
