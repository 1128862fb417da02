"""Giving scripts to raters and taking them back, and whether chance decided who got which."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.chance import is_skewed, is_steered
from assessment.dealing.pool import Given
from assessment.models import Assignment, Exam, Rater, Script
from assessment.services.exams import lock_exam, note_change
from assessment.services.marks import counted_markings
from assessment.services.scripts import title_of
from assessment.services.spread import (
    HAS_MARKING,
    SCRIPT_KEY,
    Spread,
    key_of,
    open_assignments,
    real_assignments,
    spread_out,
)
from assessment.signals import scripts_withdrawn
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

Origin, State = Assignment.Origin, Assignment.State
ASSIGNED = register_action("assignment.given", gettext_lazy("Gave %(subject)s to %(rater)s"))
ASSIGNED_BECAUSE = register_action(
    "assignment.given_because", gettext_lazy("Gave %(subject)s to %(rater)s: %(reason)s")
)
WITHDRAWN = register_action(
    "assignment.withdrawn", gettext_lazy("Took back unmarked scripts of “%(subject)s”: %(count)s")
)
BATCH = 500


def eligible_raters(script: Script) -> list[Rater]:
    """Those who could be given the script now, the least busy first."""
    return eligible_raters_of(script.task.exam, [script])[script.pk]


def eligible_raters_of(exam: Exam, scripts: Iterable[Script]) -> dict[int, list[Rater]]:
    """`eligible_raters` for each script, by its id, in a fixed number of queries."""
    keys = {script.pk: key_of(script) for script in scripts}
    spread = spread_out(exam, only=list(keys.values()))
    return {pk: spread.eligible(spread.paper_at[key]) for pk, key in keys.items()}


@transaction.atomic
def assign(script: Script, rater: Rater, origin: str, author: User, reason: str = "") -> Assignment:
    """Give one script to one rater, or say why they cannot have it."""
    exam = lock_exam(script.task.exam)
    spread = spread_out(exam, only=[key_of(script)])
    if rater.pk not in spread.rater_at:
        raise InputError(_("%(rater)s is not a rater of this exam.") % {"rater": rater})
    if why := spread.why_not(0, spread.rater_at[rater.pk]):
        raise InputError(why)
    with noting_chance(exam):
        fresh = {"origin": origin, "state": State.OPEN, "returnable": False, "finished_at": None}
        assignment = Assignment.objects.update_or_create(fresh, script=script, rater=rater)[0]
    action = ASSIGNED_BECAUSE if reason else ASSIGNED
    record(exam.course, author, action, title_of(script), rater=str(rater), reason=reason)
    return assignment


@transaction.atomic
def withdraw(assignments: Iterable[Assignment], author: User) -> int:
    """Take back those of one exam's assignments that are not marked. Returns how many."""
    rows = list(assignments)
    if not rows:
        return 0
    exam = lock_exam(rows[0].rater.exam)
    with noting_chance(exam):
        standing = real_assignments(exam).filter(origin=Origin.RANDOM, state=State.OPEN)
        conflicted = standing.filter(script__examinee__conflicted_raters=F("rater")).exists()
        count = take_back(exam, [row.pk for row in rows])
        # Conflicts that are declared after a deal steer what is left of it.
        if conflicted and is_steered(pool := spread_out(exam).pool, pool.held()):
            standing.update(lopsided=True)
    if count:
        record(exam.course, author, WITHDRAWN, exam, count=count)
    return count


def take_back(exam: Exam, ids: Sequence[int]) -> int:
    """Withdraw, under the caller's lock. A script that was passed on never returns to its rater."""
    unmarked = Assignment.objects.filter(state__in=[State.OPEN, State.PASSED_ON])
    count = sum(
        unmarked.filter(pk__in=ids[start : start + BATCH]).update(
            returnable=Case(When(state=State.OPEN, then=True), default=False),
            state=State.WITHDRAWN,
        )
        for start in range(0, len(ids), BATCH)
    )
    if count:
        scripts_withdrawn.send(Exam, exam=exam)
    return count


def take_back_replaced(spread: Spread, papers: Iterable[int]) -> None:
    """Withdraw what was passed on of papers that have been dealt afresh. A review's stays."""
    keys = {spread.keys[paper] for paper in papers}
    rows = real_assignments(spread.exam).filter(state=State.PASSED_ON).exclude(origin=Origin.APPEAL)
    replaced = [row[2] for row in rows.values_list(*SCRIPT_KEY, "pk") if row[:2] in keys]
    take_back(spread.exam, replaced)


def hand_out(
    spread: Spread, given: Sequence[Given], origins: Sequence[str], givers: Sequence[int] = ()
) -> None:
    """Write a deal in its own order, under the lock that the spread was read with.

    Raters see the ids, so that order must not follow the roster. Where chance moves work from one
    rater to another, `givers` has the id of the rater whom each comes from.
    """
    scripts = Script.objects.filter(task__exam=spread.exam).values_list("task", "examinee", "pk")
    script_ids = {(task, examinee): pk for task, examinee, pk in scripts}
    waves = _waves_of(spread, given, givers)
    lopsided = Origin.RANDOM in origins and is_steered(spread.pool, [*spread.pool.held(), *given])
    Assignment.objects.bulk_create(
        (
            Assignment(
                script_id=script_ids[spread.keys[paper]],
                rater_id=spread.raters[rater].pk,
                origin=origin,
                wave=wave,
                lopsided=lopsided,
            )
            for (paper, rater), origin, wave in zip(given, origins, waves, strict=True)
        ),
        batch_size=BATCH,
        # A rater who gets a withdrawn script again finds their draft as they left it.
        update_conflicts=True,
        unique_fields=["script", "rater"],
        update_fields=["origin", "state", "returnable", "wave", "lopsided", "created_at"],
    )


def close_marked(exam: Exam) -> int:
    """Close the open assignments whose marks arrived by file, under the caller's lock."""
    marked = real_assignments(exam).filter(HAS_MARKING, state=State.OPEN)
    return marked.update(state=State.DONE, finished_at=timezone.now())


def dealt_at_random(exam: Exam) -> bool:
    """Whether every rater of a task met a fair draw of its examinees. False wherever in doubt."""
    return left_to_chance(exam) is True


def left_to_chance(exam: Exam) -> bool | None:
    """As `dealt_at_random`, but None if the only doubt is about work that Evenmark did not deal.

    It weighs the markings that count, both alone and with those that are awaited.
    """
    marked = set(counted_markings(exam).values_list("task", "examinee", "rater"))
    passed_on = real_assignments(exam).filter(state=State.PASSED_ON)
    work = marked | _triples(open_assignments(exam)) | _triples(passed_on)
    made = real_assignments(exam).exclude(state=State.WITHDRAWN)
    rows = made.values_list(*SCRIPT_KEY, "rater", "origin", "lopsided")
    origins = {row[:3]: row[3:] for row in rows if row[:3] in work}
    if any(origin == Origin.CHOSEN or lopsided for origin, lopsided in origins.values()):
        return False
    waves = _waves(exam)
    dealt = {each[:2] for each in waves}
    unknown = {each for each in work if each not in origins or each[:2] not in dealt}
    if unknown == work:
        return None

    drawn = {each: waves[each] for each, row in origins.items() if row[0] == Origin.RANDOM}
    backed = {each[:2] for each in drawn}
    # A script that now rests on a picked rater alone is no fair draw: it counts as the latest.
    picked = [each for each in work - unknown if each[:2] not in backed]
    first, last = min(drawn.values(), default=0), max(waves.values()) + 1
    placed = drawn | dict.fromkeys(picked, last) | dict.fromkeys(unknown, first)
    for part in (work, marked):
        if is_skewed((each[0], each[2], placed[each]) for each in placed.keys() & part):
            return False
    return None if unknown else True


@contextmanager
def noting_chance(exam: Exam) -> Iterator[None]:
    """Around a change to a locked exam's assignments: call `note_change` if runs would differ."""
    before = left_to_chance(exam)
    yield
    if left_to_chance(exam) != before:
        note_change(exam)


def _triples(assignments: QuerySet[Assignment]) -> set[tuple[int, int, int]]:
    return set(assignments.values_list(*SCRIPT_KEY, "rater"))


def _waves(exam: Exam) -> dict[tuple[int, int, int], int]:
    rows = real_assignments(exam).filter(origin=Origin.RANDOM)
    return {row[:3]: row[3] for row in rows.values_list(*SCRIPT_KEY, "rater", "wave")}


def _waves_of(spread: Spread, given: Sequence[Given], givers: Sequence[int]) -> list[int]:
    """Moved work keeps its wave, and a further rater joins the script's. All else is a new one.

    Somebody picked the scripts that have lost a rater, so they are no fair draw of the old wave.
    """
    waves, keys = _waves(spread.exam), [spread.keys[paper] for paper, _rater in given]
    new = max(waves.values(), default=0) + 1
    if givers:
        return [waves.get((*key, giver), new) for key, giver in zip(keys, givers, strict=True)]
    gone = real_assignments(spread.exam).filter(state__in=[State.WITHDRAWN, State.PASSED_ON])
    lost = set(gone.values_list(*SCRIPT_KEY))
    papers = zip(spread.keys, spread.pool.papers, strict=True)
    whole = {key for key, paper in papers if {*paper.barred} <= {*paper.holders}} - lost
    joined = {each[:2]: wave for each, wave in waves.items() if each[:2] in whole}
    return [joined.get(key, new) for key in keys]
