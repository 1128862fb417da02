"""The accounts of people who come from an LMS. Only a launch signs one in."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.db.models.signals import post_save, pre_save

from assessment.lti.values import LmsMember, tidy
from assessment.models import LtiIdentity
from evenmark.models import User
from evenmark.models.names import MADE_UP, AccountName

Row = TypeVar("Row", bound=Model)
VALUES_IN_A_QUERY = 10_000


def rows_with(rows: QuerySet[Row, Any], field: str, values: Collection[Any]) -> Iterator[Any]:
    """The rows whose field has one of the values, however many those are."""
    listed = list(values)
    for start in range(0, len(listed), VALUES_IN_A_QUERY):
        yield from rows.filter(**{f"{field}__in": listed[start : start + VALUES_IN_A_QUERY]})


@transaction.atomic
def identify(issuer: str, people: Sequence[LmsMember]) -> dict[str, LtiIdentity]:
    """The identity of each, by subject, with a new account for each who is new."""
    said = {each.subject: each for each in people}
    known = LtiIdentity.objects.filter(issuer=issuer).select_related("user__evenmark_name")
    found = {each.subject: each for each in rows_with(known, "subject", said)}
    # In one order everywhere, or two courses' syncs could each wait for the other.
    if new := sorted(said.keys() - found.keys()):
        try:
            found |= _create(issuer, new)
        except IntegrityError:
            # They may have arrived just now by another course, whose lock is not this one's.
            if not any(rows_with(known, "subject", new)):
                raise
            return identify(issuer, people)
    fresh, named = set(new), []
    for subject, each in sorted(said.items()):
        user = found[subject].user
        before = "" if subject in fresh else str(getattr(user, "evenmark_name", ""))
        if (name := tidy(each.name) or before or each.alias) != before:
            named.append(AccountName(user=user, text=name))
    AccountName.objects.bulk_create(
        named, update_conflicts=True, unique_fields=["user"], update_fields=["text"]
    )
    return found


@transaction.atomic
def _create(issuer: str, subjects: list[str]) -> dict[str, LtiIdentity]:
    model: Any = get_user_model()
    users = [new_account(model) for _subject in subjects]
    is_heard = pre_save.has_listeners(model) or post_save.has_listeners(model)
    if is_heard or model._meta.parents or model.save is not AbstractBaseUser.save:
        # The host does something of its own for each account, such as making a profile.
        for user in users:
            user.save()
    else:
        model._default_manager.bulk_create(users)
    identities = LtiIdentity.objects.bulk_create(
        LtiIdentity(issuer=issuer, subject=subject, user=user)
        for subject, user in zip(subjects, users, strict=True)
    )
    return {each.subject: each for each in identities}


def new_account(model: Any) -> User:
    """It has no real e-mail address, so no password reset or sign-in by mail can reach it."""
    user, username = model(), MADE_UP + secrets.token_hex(10)
    setattr(user, model.USERNAME_FIELD, username)
    for field in model._meta.concrete_fields:
        is_address = field.name in ("email", model.get_email_field_name())
        if is_address and (field.unique or field.name == model.USERNAME_FIELD):
            setattr(user, field.name, f"{username}@lti.invalid")
    user.set_unusable_password()
    return user
