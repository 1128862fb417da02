"""Courses and their members."""

from django.db.models import QuerySet
from django_filters import ChoiceFilter
from rest_framework import serializers

from evenmark.api import Call, FilterSet, ModelSerializer, SearchFilter, Serializer, api
from evenmark.models import Course, Membership, Role, shown_name
from evenmark.services import courses
from evenmark.services.access import owned, scoped


class CourseSerializer(ModelSerializer):
    class Meta:
        model = Course
        fields = ["id", "name", "created_at"]


class MemberSerializer(ModelSerializer):
    username = serializers.CharField(source="user.get_username")
    name = serializers.SerializerMethodField(help_text="As in the LMS, or else the username.")

    class Meta:
        model = Membership
        fields = ["id", "username", "name", "role"]

    def get_name(self, member: Membership) -> str:
        return shown_name(member.user)


class NewMemberSerializer(Serializer):
    username = serializers.CharField(max_length=1000)
    role = serializers.ChoiceField(Role.choices)


class OwnCourseSerializer(Serializer):
    id = serializers.IntegerField(source="course_id")
    name = serializers.CharField(source="course.name")
    role = serializers.ChoiceField(Role.choices)


class CourseFilters(FilterSet):
    search = SearchFilter("name")

    class Meta:
        model = Course
        fields: list[str] = []


class MemberFilters(FilterSet):
    role = ChoiceFilter(choices=Role.choices)

    class Meta:
        model = Membership
        fields: list[str] = []


@api.list("courses/", CourseSerializer, filters=CourseFilters)
def list_courses(call: Call) -> QuerySet[Course]:
    """List the courses that you teach."""
    return scoped(Course, call.user)


@api.post("courses/", CourseSerializer, body=CourseSerializer, status=201)
def create_course(call: Call) -> Course:
    """Start a course, with yourself as its instructor."""
    return courses.create_course(call.sent["name"], call.user)


@api.get("courses/<int:course_id>/", CourseSerializer)
def read_course(call: Call, course_id: int) -> Course:
    """Read a course."""
    return call.find(Course, course_id)


@api.patch("courses/<int:course_id>/", CourseSerializer, body=CourseSerializer)
def change_course(call: Call, course_id: int) -> Course:
    """Rename a course."""
    course = call.find(Course, course_id)
    if "name" in call.sent:
        courses.rename_course(course, call.sent["name"], call.user)
    return course


@api.list("courses/<int:course_id>/members/", MemberSerializer, filters=MemberFilters)
def list_members(call: Call, course_id: int) -> QuerySet[Membership]:
    """List the accounts that have a role in a course."""
    return call.find(Course, course_id).memberships.select_related("user__evenmark_name")


@api.post("courses/<int:course_id>/members/", MemberSerializer, body=NewMemberSerializer)
def set_member(call: Call, course_id: int) -> Membership:
    """Give an account a role in a course, or change its role."""
    course = call.find(Course, course_id)
    user = courses.account_named(call.sent["username"])
    courses.set_role(course, user, Role(call.sent["role"]), call.user)
    return course.memberships.get(user=user)


@api.delete("members/<int:membership_id>/")
def remove_member(call: Call, membership_id: int) -> None:
    """Take an account out of a course. A course keeps at least one instructor."""
    membership = call.find(Membership, membership_id)
    courses.set_role(membership.course, membership.user, None, call.user)


@api.list("my/courses/", OwnCourseSerializer)
def list_own_courses(call: Call) -> QuerySet[Membership]:
    """List the courses in which you have any role."""
    return owned(Membership, call.user).select_related("course")
