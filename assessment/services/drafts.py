"""The scoring form's input, from the first key to the submit. None is overwritten unseen."""

from typing import Any, TypedDict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.formats.numbers import show
from assessment.models import Assignment, Draft, Revision
from assessment.services.marking import latest_revision, lock_assignment, submit_locked
from assessment.services.scales import criteria_of
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.text import storable

LONGEST_DRAFT = 200_000
MOST_ENTRIES = 1000
MOST_SET_ASIDE = 20


class FormState(TypedDict):
    marks: dict[str, str]
    comments: dict[str, str]


def checked_state(state: Any) -> FormState:
    """Any text is taken as a mark here, since the rater may be in the middle of typing it."""
    parts = [state.get(name) for name in ("marks", "comments")] if isinstance(state, dict) else [0]
    texts = [part for part in parts if isinstance(part, dict) and len(part) <= MOST_ENTRIES]
    if len(texts) < 2 or not all(isinstance(text, str) for part in texts for text in part.values()):
        raise InputError(_("These are not the marks and comments of a scoring form."))
    if sum(len(key + text) for part in texts for key, text in part.items()) > LONGEST_DRAFT:
        raise InputError(
            _("Not saved: keep the comments within %(most)d characters.") % {"most": LONGEST_DRAFT}
        )
    marks, comments = (
        {storable(key): storable(text) for key, text in part.items() if text} for part in texts
    )
    return {"marks": marks, "comments": comments}


def draft_of(assignment: Assignment) -> Draft:
    """What the form should show. The row is unsaved if it is new, or was behind the marking."""
    return _level_with(assignment, latest_revision(assignment))


@transaction.atomic
def save_draft(
    assignment: Assignment, state: FormState, version: int, tab: str
) -> tuple[Draft, bool]:
    """Keep the input of a tab that last saw `version`, even if it can no longer be submitted.

    Returns the draft and whether the input is now its state. A stale tab's is set aside instead.
    """
    assignment = lock_assignment(assignment)
    latest = latest_revision(assignment)
    draft = _level_with(assignment, latest)
    taken = version == draft.version or state == draft.state
    draft.set_aside.pop(tab, None)
    if not taken:
        if len(draft.set_aside) >= MOST_SET_ASIDE:
            raise InputError(_("Not saved: too many tabs hold other marks. Reload the page."))
        draft.set_aside[tab] = state
    elif state != draft.state:
        draft.state, draft.version = state, draft.version + 1
        draft.pending = state != _state_of(latest)
    draft.save()
    return draft, taken


@transaction.atomic
def submit_draft(draft: Draft, stamp: str, author: User) -> None:
    """Submit a draft that `save_draft` has returned in this same transaction."""
    assignment = draft.assignment
    criteria = criteria_of(assignment.script.task)
    # The draft may still hold input for a criterion that has since been removed.
    known = {"", *(str(each.pk) for each in criteria)}
    marks, comments = (
        {key: text for key, text in draft.state[part].items() if key in known}
        for part in ("marks", "comments")
    )
    revision = submit_locked(assignment, criteria, marks, comments, author, stamp)
    draft.revision, draft.pending = revision.number if revision else 0, False
    draft.save(update_fields=["revision", "pending"])


def skip(draft: Draft) -> None:
    """Send the script to the end of the rater's list."""
    draft.skipped_at = timezone.now()
    draft.save(update_fields=["skipped_at"])


@transaction.atomic
def drop_set_aside(assignment: Assignment, tab: str) -> None:
    """The rater has seen that tab's input beside the newer, and has chosen."""
    draft = draft_of(lock_assignment(assignment))
    if draft.set_aside.pop(tab, None):
        draft.save()


def _level_with(assignment: Assignment, latest: Revision | None) -> Draft:
    draft = Draft.objects.filter(assignment=assignment).first() or Draft(state=_state_of(None))
    draft.assignment = assignment
    if latest and latest.number > draft.revision:
        # The marks arrived some other way, such as by file.
        if draft.pending:
            draft.set_aside[f"draft{draft.version}"] = draft.state
        draft.version += latest.number - draft.revision
        draft.state, draft.revision, draft.pending = _state_of(latest), latest.number, False
    return draft


def _state_of(revision: Revision | None) -> FormState:
    marks, comments = (revision.marks, revision.comments) if revision else ({}, {})
    return {"marks": {key: show(mark) for key, mark in marks.items()}, "comments": comments}
