"""Writing the audit trail."""

from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from evenmark.models import AuditEntry, Course, User

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ACTION_LABELS: dict[str, "StrOrPromise"] = {}


def register_action(action: str, label: "StrOrPromise") -> str:
    """Say how the trail words an action, in the reader's language. Returns the action."""
    ACTION_LABELS[action] = label
    return action


def signature(author: User | None) -> dict[str, Any]:
    """The fields of a `Record` that this author makes now."""
    name = author.get_username() if author else ""
    return {"author": author, "author_name": name, "created_at": timezone.now()}


def record(
    course: Course, author: User | None, action: str, subject: object, **details: Any
) -> AuditEntry:
    """Add to the course's trail, in the transaction of the change that it describes."""
    if not transaction.get_connection().in_atomic_block:
        raise transaction.TransactionManagementError("Audit a change inside its transaction.")
    return AuditEntry.objects.create(
        course=course, action=action, subject=str(subject), details=details, **signature(author)
    )
