"""How far an exam's grades have come on their way to the LMS."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet

from assessment.lti.passback.queueing import State, may_send
from assessment.models import Delivery, Exam, LtiContext, Passback
from evenmark.models import Job


@dataclass(frozen=True)
class Standing:
    lms: str
    is_linked: bool
    may_send: bool
    counts: dict[str, int]
    """By state, for every state."""
    job: Job | None = None
    """The one under way."""
    error: str = ""
    """Why nothing could be sent on the last try."""
    retry_at: datetime | None = None

    @property
    def unsettled(self) -> int:
        return self.counts[State.WAITING] + self.counts[State.FAILED]

    @property
    def has_news(self) -> bool:
        """Whether a grade's state says more than that nothing is sent."""
        return self.is_linked and bool(self.may_send or self.unsettled)

    @property
    def figures(self) -> list[tuple[str, Any, int]]:
        return [(each.value, each.label, self.counts[each]) for each in State if self.counts[each]]


def deliveries_of(exam: Exam) -> QuerySet[Delivery]:
    return Delivery.objects.filter(passback__exam=exam)


def passback_standing(exam: Exam) -> Standing | None:
    """None if the course did not come from an LMS."""
    context = LtiContext.objects.filter(course=exam.course_id).select_related("platform").first()
    if context is None:
        return None
    counted = deliveries_of(exam).values_list("state").annotate(Count("pk"))
    counts = dict.fromkeys(State.values, 0) | dict(counted)
    known = (str(context.platform), exam.lti_links.exists(), may_send(exam), counts)
    passback = Passback.objects.filter(exam=exam).select_related("job").first()
    if passback is None or not counts[State.WAITING]:
        return Standing(*known)
    job = passback.job
    if job and job.is_active:
        return Standing(*known, job)
    return Standing(*known, None, passback.error or (job.error if job else ""), passback.due_at)
