"""Starting a course and giving people roles in it."""

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Course, Membership, Role, User, shown_name
from evenmark.services.audit import record, register_action

CREATED = register_action("course.created", gettext_lazy("Started the course “%(subject)s”"))
RENAMED = register_action("course.renamed", gettext_lazy("Renamed “%(before)s” to “%(subject)s”"))
ROLE_GIVEN = register_action(
    "role.given", gettext_lazy("Gave %(subject)s the role of %(role)s"), role=Role
)
ROLE_TAKEN = register_action("role.taken", gettext_lazy("Removed %(subject)s from the course"))


@transaction.atomic
def create_course(name: str, instructor: User) -> Course:
    """Start a course with its first instructor."""
    course = Course.objects.create(name=name)
    Membership.objects.create(course=course, user=instructor, role=Role.INSTRUCTOR)
    record(course, instructor, CREATED, course)
    return course


@transaction.atomic
def rename_course(course: Course, name: str, author: User) -> None:
    record(course, author, RENAMED, name, before=course.name)
    course.name = name
    course.save(update_fields=["name"])


def account_named(username: str) -> User:
    try:
        return get_user_model()._default_manager.get_by_natural_key(username)
    except ObjectDoesNotExist:
        why = _("No account has this username. Your administrator can make one.")
        raise InputError(why) from None


@transaction.atomic
def set_role(course: Course, user: User, role: Role | None, author: User | None) -> None:
    """Give the user a role, or with None remove them. A course keeps at least one instructor."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    if role is None:
        course.memberships.filter(user=user).delete()
        record(course, author, ROLE_TAKEN, shown_name(user))
    else:
        course.memberships.update_or_create(user=user, defaults={"role": role})
        record(course, author, ROLE_GIVEN, shown_name(user), role=role)
    if not course.memberships.filter(role=Role.INSTRUCTOR).exists():
        raise InputError(_("A course needs an instructor. Add another one first."))
