"""A rater's scripts, in the order in which they meet them."""

from typing import Any

from django.db.models import Case, Count, F, Q, QuerySet, TextField, When

from assessment.models import Assignment, Exam, Rater, Task

OPEN, WITHDRAWN = Assignment.State.OPEN, Assignment.State.WITHDRAWN
PRACTICE = Q(script__examinee=None)
LIVE = Q(script__task__hand_in=Task.HandIn.LIVE)


def worklist(rater: Rater) -> QuerySet[Assignment]:
    """Open scripts first, with practice ahead and skipped ones behind; then the latest finished.

    Labels are random, so the order tells neither whose a script is nor why it was dealt.
    """
    rows = rater.assignments.none() if rater.excluded else rater.assignments.all()
    known_as = Case(
        When(LIVE, then="script__examinee__code"), default="script__label", output_field=TextField()
    )
    return rows.exclude(state=WITHDRAWN).order_by(
        Case(When(~Q(state=OPEN), then="finished_at")).desc(nulls_first=True),
        Case(When(state=OPEN, then=0), default=1),
        F("draft__skipped_at").asc(nulls_first=True),
        Case(When(PRACTICE, then=0), default=1),
        "script__task__position",
        known_as,
        "pk",
    )


def next_assignment(rater: Rater) -> Assignment | None:
    return worklist(rater).filter(state=OPEN).select_related("script__task").first()


def with_progress(raters: QuerySet[Rater]) -> QuerySet[Any]:
    """Each rater with their counts of real and practice scripts. `unsent` is of changes begun."""
    real = ~Q(assignments__origin=Assignment.Origin.PRACTICE)
    is_open, done = Q(assignments__state=OPEN), Q(assignments__state=Assignment.State.DONE)
    return raters.annotate(
        given=Count("assignments", filter=real & ~Q(assignments__state=WITHDRAWN)),
        left=Count("assignments", filter=real & is_open),
        finished=F("given") - F("left"),
        practice_left=Count("assignments", filter=~real & is_open),
        unsent=Count("assignments", filter=real & done & Q(assignments__draft__pending=True)),
    )


def matching(exam: Exam, wanted: str, *, whole: bool = False) -> Q:
    """A search in only what the rater may see, so that a hit gives nothing away."""
    how = "iexact" if whole else "icontains"
    label, code, name = (
        Q(**{f"script__{field}__{how}": wanted})
        for field in ("label", "examinee__code", "examinee__name")
    )
    return label | (LIVE & code if exam.blind else code | name)


def examinee_shown(assignment: Assignment, exam: Exam) -> str:
    """What the rater may know of whose work it is: usually nothing."""
    script = assignment.script
    if script.examinee_id is None or (exam.blind and script.task.hand_in != Task.HandIn.LIVE):
        return ""
    assert script.examinee
    return script.examinee.code if exam.blind else str(script.examinee)
