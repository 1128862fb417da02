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

    A superuser may, so that there can be a first course, but sees only courses of their own.
    """
    is_superuser = user.is_active and getattr(user, "is_superuser", False)
    return bool(is_superuser) or scoped(Course, user).exists()
