"""Who may see what. Every page finds its rows through `scoped` or `owned`."""

from typing import TypeVar

from django.db.models import QuerySet

from evenmark.models import Course, CourseRow, Membership, Role, User

Row = TypeVar("Row", bound=CourseRow)


def scoped(model: type[Row], user: User, role: Role | None = Role.INSTRUCTOR) -> QuerySet[Row]:
    """The model's rows in the courses where the user has the role, or with None any role."""
    if not user.is_active:
        return model._default_manager.none()
    roles = [role] if role else list(Role)
    courses = Membership.objects.filter(user=user, role__in=roles).values("course")
    return model._default_manager.filter(**{f"{model.course_lookup}__in": courses})


def owned(model: type[Row], user: User) -> QuerySet[Row]:
    """The user's own rows, such as their scripts, in the courses where they still have a role."""
    return scoped(model, user, None).filter(**{model.owner_lookup: user.pk})


def may_teach(user: User) -> bool:
    """Whether the user may enter the instructors' pages, and start a course there.

    So that there can be a first course, so may a superuser or whoever has the permission to add
    one. They too see only courses of their own.
    """
    return scoped(Course, user).exists() or has_permission(user, "evenmark_core.add_course")


def has_permission(user: User, permission: str) -> bool:
    """Django's own answer, where the project's user model has permissions at all."""
    return bool(user.is_active and hasattr(user, "has_perm") and user.has_perm(permission))
