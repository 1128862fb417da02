"""The home page, and a course's own pages."""

from django import forms
from django.contrib.auth import get_user_model
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import (
    faults_as_messages,
    faults_shown_on,
    find,
    page_of,
    posted,
    search_text,
)
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Course, Membership, Role, User
from evenmark.services.access import scoped
from evenmark.services.courses import account_named, create_course, rename_course, set_role


class CourseForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the course"), max_length=200)


class MemberForm(forms.Form):
    user = forms.CharField(label=gettext_lazy("Username"))
    role = forms.TypedChoiceField(
        label=gettext_lazy("Role"), choices=Role.choices, coerce=Role, initial=Role.RATER
    )

    def clean_user(self) -> User:
        try:
            return account_named(self.cleaned_data["user"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


@site.page("", "index", "GET POST")
def home(request: HttpRequest) -> HttpResponse:
    form = CourseForm(posted(request))
    if form.is_valid():
        return redirect(create_course(form.cleaned_data["name"], request.user))
    courses = scoped(Course, request.user)
    return site.render(
        request, "evenmark/admin/home.html", _("Your courses"), courses=courses, form=form
    )


@site.page("courses/<int:course_id>/", "course")
def course_page(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    panels = site.panels(request, course)
    return site.render(request, "evenmark/admin/course.html", course, course=course, panels=panels)


@site.page("courses/<int:course_id>/rename/", "rename_course", "GET POST")
def rename(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form = CourseForm(posted(request), initial={"name": course.name})
    if form.is_valid():
        rename_course(course, form.cleaned_data["name"], request.user)
        return redirect(course)
    return site.render(
        request, "evenmark/admin/form.html", _("Rename the course"), trail=[course], form=form
    )


@site.page("courses/<int:course_id>/members/", "members", "GET POST")
def members(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form = MemberForm(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            set_role(course, form.cleaned_data["user"], form.cleaned_data["role"], request.user)
            return _back_to_members(request, course)
    rows = course.memberships.select_related("user__evenmark_name").order_by("role", "pk")
    if typed := search_text(request):
        names = (f"user__{get_user_model().USERNAME_FIELD}", "user__evenmark_name__text")
        rows = rows.filter(Q(*((f"{each}__icontains", typed) for each in names), _connector=Q.OR))
    details = {
        "trail": [course],
        "page": page_of(request, rows),
        "form": form,
        "roles": Role.choices,
    }
    return site.render(request, "evenmark/admin/members.html", _("Members"), **details)


@site.page("members/<int:membership_id>/role/", "change_role", "POST")
def change_role(request: HttpRequest, membership_id: int) -> HttpResponse:
    membership, role = find(request, Membership, membership_id), request.POST.get("role")
    if role in Role.values and role != membership.role:
        with faults_as_messages(request):
            set_role(membership.course, membership.user, Role(role), request.user)
    return _back_to_members(request, membership.course)


@site.page("members/<int:membership_id>/remove/", "remove_member", "POST")
def remove_member(request: HttpRequest, membership_id: int) -> HttpResponse:
    membership = find(request, Membership, membership_id)
    with faults_as_messages(request):
        set_role(membership.course, membership.user, None, request.user)
    return _back_to_members(request, membership.course)


def _back_to_members(request: HttpRequest, course: Course) -> HttpResponse:
    if scoped(Course, request.user).contains(course):
        return redirect("evenmark:members", course.pk)
    return redirect("evenmark:index")
