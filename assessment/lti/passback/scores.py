"""A grade as a score of the Assignment and Grade Services."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from django.db.models import Max
from django.db.models.functions import Coalesce
from django.utils import timezone

from assessment.models import Delivery, Examinee
from assessment.services.sitting import OWN_WORK

SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEDIA_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS = "https://canvas.instructure.com/lti/submission"


def scores_address(column: str) -> str:
    """Moodle's columns have a query, which must stay last."""
    parts = urlsplit(column)
    return parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()


def score(delivery: Delivery, at: datetime, *, is_first: bool) -> dict[str, Any]:
    """Canvas dates a new submission now, and so late, unless it is given the true time."""
    assert delivery.value is not None and delivery.out_of is not None
    body = _message(delivery.subject, at, "Completed", "FullyGraded")
    body |= {"scoreGiven": float(delivery.value), "scoreMaximum": float(delivery.out_of)}
    if submitted := submitted_at(delivery.examinee):
        body["submission"] = {"submittedAt": _written(submitted)}
        body[CANVAS] = {"new_submission": is_first, "submitted_at": _written(submitted)}
    return body


def erasure(subject: str, at: datetime) -> dict[str, Any]:
    """A score without a value empties the cell."""
    return _message(subject, at, "Initialized", "NotReady")


def submitted_at(examinee: Examinee) -> datetime | None:
    """When their last work was handed in. What staff upload later counts from the exam's close."""
    own = examinee.scripts.filter(task__hand_in__in=OWN_WORK, set_aside=False)
    latest = own.aggregate(at=Max(Coalesce("handed_in_at", "saved_at")))["at"]
    known = [latest, examinee.closes_at or examinee.exam.closes_at]
    return min((each for each in known if each and each <= timezone.now()), default=None)


def _message(subject: str, at: datetime, activity: str, grading: str) -> dict[str, Any]:
    return {
        "userId": subject,
        "timestamp": _written(at),
        "activityProgress": activity,
        "gradingProgress": grading,
        CANVAS: {"new_submission": False},
    }


def _written(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")
