"""Peers meet a task's scripts only once their own answer to it can no longer change."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone

from assessment.models import Exam, Examinee, Rater, Script, Task
from assessment.services.scripts import GRACE, IS_FIXED, closed_before


def still_answering(exam: Exam, raters: Iterable[Rater]) -> set[tuple[int, int]]:
    """The ids of each task and rater who has time left to answer it, and has not handed it in.

    Handing in is enough, because being dealt a classmate's script then fixes their own.
    """
    rater_of = {rater.peer_id: rater.pk for rater in raters if rater.peer_id}
    if not rater_of:
        return set()
    peers = exam.examinees.filter(state=Examinee.State.SITTING)
    peers = peers.exclude(closed_before(exam, timezone.now() - GRACE))
    if len(rater_of) == 1:
        peers = peers.filter(pk__in=rater_of)
    if not (exam.opens_at or exam.closes_at):
        peers = peers.exclude(opens_at=None, closes_at=None)
    in_time = rater_of.keys() & set(peers.values_list("pk", flat=True))
    if not in_time:
        return set()
    tasks = dict(exam.tasks.exclude(hand_in=Task.HandIn.LIVE).values_list("pk", "optional"))
    scripts = Script.objects.filter(examinee__in=peers, set_aside=False)
    finished = scripts.filter(Q(handed_in_at__isnull=False) | IS_FIXED)
    done = set(finished.values_list("task", "examinee"))
    chosen = Counter(peer for task, peer in done if tasks.get(task))
    return {
        (task, rater_of[peer])
        for task, optional in tasks.items()
        for peer in in_time
        if (task, peer) not in done and not (optional and 0 < exam.tasks_to_choose <= chosen[peer])
    }


def tasks_hidden_from(rater: Rater) -> set[int]:
    """Asked at every viewing, since more time can be given after the deal."""
    if rater.peer_id is None:
        return set()
    return {task for task, _rater in still_answering(rater.exam, [rater])}
