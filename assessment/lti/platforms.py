"""Admitting, changing and suspending platforms. Only an administrator may."""

import logging
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from assessment.models import LtiIdentity, LtiPlatform
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.access import has_permission
from evenmark.services.tokens import register_bar

PERMISSION = "evenmark_assessment.change_ltiplatform"
MAX_WAITING = 20

# A platform belongs to no course, so no course's trail can hold what happens to it.
logger = logging.getLogger("evenmark.lti")


def may_admit(user: User) -> bool:
    return has_permission(user, PERMISSION)


@register_bar
def is_shut_out(user: User) -> bool:
    """Whether the account came from an LMS, and none that could launch it is admitted."""
    identity = LtiIdentity.objects.filter(user=user).first()
    if identity is None:
        return False
    # Every school on Canvas has the same issuer, so only their courses say which is theirs.
    alike = LtiPlatform.objects.filter(issuer=identity.issuer)
    own = alike.filter(contexts__members__identity=identity)
    return not any(each.admitted for each in own or alike)


def save_platform(platform: LtiPlatform, author: User, **values: Any) -> LtiPlatform:
    """Add a platform, or change only these values of one."""
    is_renamed = platform.pk and values.get("issuer", platform.issuer) != platform.issuer
    if is_renamed and platform.contexts.exists():
        raise InputError(_("Its users are known by this issuer. Register another as a new LMS."))
    for name, value in values.items():
        setattr(platform, name, value)
    try:
        with transaction.atomic():
            platform.save(update_fields=list(values) if platform.pk else None)
    except IntegrityError:
        raise InputError(_("This issuer and client ID are registered already.")) from None
    logger.info("%s set %s of the LMS %r", author or "Registration", sorted(values), platform.name)
    return platform


@transaction.atomic
def admit_deployment(platform: LtiPlatform, deployment: str, author: User) -> None:
    platform = LtiPlatform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    if deployment in waiting_deployments(platform):
        save_platform(platform, author, deployment_ids=[*platform.deployment_ids, deployment])


def waiting_deployments(platform: LtiPlatform) -> list[str]:
    return [each for each in platform.waiting_deployment_ids if each not in platform.deployment_ids]


def note_deployment(platform: LtiPlatform, deployment: str) -> None:
    """Offer it to the administrators."""
    waiting = list(dict.fromkeys([*waiting_deployments(platform), deployment]))
    LtiPlatform.objects.filter(pk=platform.pk).update(waiting_deployment_ids=waiting[-MAX_WAITING:])


@transaction.atomic
def remove_platform(platform: LtiPlatform, author: User) -> None:
    if platform.contexts.exists():
        raise InputError(_("Courses are connected to this LMS. Suspend it instead."))
    logger.info("%s removed the LMS %r", author, platform.name)
    platform.delete()
