"""A rater's scripts, in the order in which they meet them."""

from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, TextField, When

from assessment.models import Assignment, Exam, Examinee, Rater, Task
from assessment.services.peers import tasks_hidden_from
from assessment.services.viewing import is_blind

OPEN, WITHDRAWN = Assignment.State.OPEN, Assignment.State.WITHDRAWN
PRACTICE = Q(script__examinee=None)
REAL = ~Q(assignments__origin=Assignment.Origin.PRACTICE)
LIVE = Q(script__task__hand_in=Task.HandIn.LIVE)


def worklist(rater: Rater) -> QuerySet[Assignment]:
    """Open scripts first, with practice ahead and skipped ones behind; then the latest finished.

    Labels are random, so the order tells neither whose a script is nor why it was dealt.
    """
    return _in_turn(
        _listed(rater),
        Case(When(~Q(state=OPEN), then="finished_at")).desc(nulls_first=True),
        Case(When(state=OPEN, then=0), default=1),
    )


def _listed(rater: Rater) -> QuerySet[Assignment]:
    rows = rater.assignments.none() if rater.excluded else rater.assignments.all()
    return rows.exclude(state=WITHDRAWN)


def _in_turn(rows: QuerySet[Assignment], *first_by: Any) -> QuerySet[Assignment]:
    # As a subquery, a code is looked up only for a live task.
    code = Subquery(Examinee.objects.filter(pk=OuterRef("script__examinee")).values("code"))
    known_as = Case(When(LIVE, then=code), default="script__label", output_field=TextField())
    return rows.order_by(
        *first_by,
        F("draft__skipped_at").asc(nulls_first=True),
        Case(When(PRACTICE, then=0), default=1),
        "script__task__position",
        known_as,
        "pk",
    )


def next_assignment(rater: Rater) -> Assignment | None:
    rows = _listed(rater).filter(state=OPEN).exclude(script__task__in=tasks_hidden_from(rater))
    # Only ids are sorted: whole rows would bring every script's text along.
    first = _in_turn(rows).values("pk")[:1]
    return Assignment.objects.filter(pk__in=first).select_related("script__task").first()


def with_progress(raters: QuerySet[Rater]) -> QuerySet[Any]:
    """Each rater with their counts of real and practice scripts."""
    is_open = Q(assignments__state=OPEN)
    return raters.annotate(
        given=Count("assignments", filter=REAL & ~Q(assignments__state=WITHDRAWN)),
        left=Count("assignments", filter=REAL & is_open),
        finished=F("given") - F("left"),
        practice_left=Count("assignments", filter=~REAL & is_open),
    )


def with_unsent(raters: QuerySet[Rater]) -> QuerySet[Any]:
    """As `with_progress`, and how many marked scripts have a change that is not submitted."""
    changed = Q(assignments__state=Assignment.State.DONE, assignments__draft__pending=True)
    return with_progress(raters.annotate(unsent=Count("assignments", filter=REAL & changed)))


def matching(exam: Exam, wanted: str, *, whole: bool = False) -> Q:
    """A search in only what the rater may see, so that a hit gives nothing away."""
    how = "iexact" if whole else "icontains"
    label, code, name = (
        Q(**{f"script__{field}__{how}": wanted})
        for field in ("label", "examinee__code", "examinee__name")
    )
    named = Q(pk=None) if exam.blind else ~Q(origin=Assignment.Origin.APPEAL)
    return label | (LIVE & code) | (named & (code | name))


def examinee_shown(assignment: Assignment, exam: Exam) -> str:
    """What the rater may know of whose work it is: usually nothing."""
    script, blind = assignment.script, is_blind(assignment, exam)
    if script.examinee_id is None or (blind and script.task.hand_in != Task.HandIn.LIVE):
        return ""
    assert script.examinee
    return script.examinee.code if blind else str(script.examinee)
