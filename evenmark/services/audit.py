"""Writing the audit trail, and wording it."""

from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import TextChoices
from django.utils import timezone

from evenmark.models import AuditEntry, Course, User, shown_name

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

WORDINGS: dict[str, "StrOrPromise"] = {}
CODED_DETAILS: dict[str, dict[str, type[TextChoices]]] = {}


def register_action(action: str, wording: "StrOrPromise", **coded: type[TextChoices]) -> str:
    """Give an action its sentence, which may name `subject` and any detail. Returns the action.

    A detail named in `coded` is stored as one of those choices, and shown by its label.
    """
    WORDINGS[action], CODED_DETAILS[action] = wording, coded
    return action


def describe(entry: AuditEntry) -> str:
    """The entry as a sentence in the reader's language."""
    wording = WORDINGS.get(entry.action, f"{entry.action}: %(subject)s")
    labels = {
        name: choices(entry.details[name]).label.lower()
        for name, choices in CODED_DETAILS.get(entry.action, {}).items()
    }
    return str(wording) % {"subject": entry.subject, **entry.details, **labels}


def signature(author: User | None) -> dict[str, Any]:
    """The fields of a `Record` that this author makes now."""
    name = shown_name(author) if author else ""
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
