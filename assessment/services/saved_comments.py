"""The comments that a rater keeps, to use again."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from assessment.models import Criterion, Rater, SavedComment
from assessment.services.exams import lock_exam
from evenmark.errors import InputError
from evenmark.text import storable

LONGEST_COMMENT = 20_000
LONGEST_SAVED = 2_000
MOST_SAVED = 50


def checked_comment(text: str, longest: int = LONGEST_COMMENT) -> str:
    text = storable(text).replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise InputError(_("Keep a comment within %(most)d characters.") % {"most": longest})
    return text


def saved_comments(rater: Rater) -> dict[str, list[SavedComment]]:
    """By criterion id, or "" for the whole script, and most used first."""
    found: dict[str, list[SavedComment]] = {}
    for comment in rater.saved_comments.all():
        found.setdefault(str(comment.criterion_id or ""), []).append(comment)
    return found


@transaction.atomic
def save_comment(rater: Rater, criterion: Criterion | None, text: str) -> SavedComment:
    lock_exam(rater.exam)
    text, kept = (
        checked_comment(text, LONGEST_SAVED),
        rater.saved_comments.filter(criterion=criterion),
    )
    if not text:
        raise InputError(_("Write the comment first, then save it."))
    if same := kept.filter(text=text).first():
        return same
    if kept.count() >= MOST_SAVED:
        raise InputError(
            _("You can keep %(most)d comments here. Remove one first.") % {"most": MOST_SAVED}
        )
    return rater.saved_comments.create(criterion=criterion, text=text)


def count_uses(rater: Rater, comments: Mapping[str, str], before: Mapping[str, str]) -> None:
    """Credit the saved comments that a revision has and the one before it had not."""
    if comments:
        used = [
            each.pk
            for key, kept in saved_comments(rater).items()
            for each in kept
            if each.text in comments.get(key, "") and each.text not in before.get(key, "")
        ]
        SavedComment.objects.filter(pk__in=used).update(uses=F("uses") + 1)
