"""A course's connection to an LMS, and matching the LMS's people with those who came by file."""

from django import forms
from django.contrib import messages
from django.db.models import Case, Q, QuerySet, Value, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.lti.courses import connection_code, disconnect_course, unlink_exam
from assessment.lti.matching import match_member, unmatched_people
from assessment.models import LtiContext, LtiLink, LtiMember, Person
from evenmark.admin.pages import faults_as_messages, find, page_of, posted, search_text
from evenmark.admin.site import site
from evenmark.models import Course, Role


class DisconnectForm(forms.Form):
    understood = forms.BooleanField(
        label=gettext_lazy("I understand that nobody can then reach this course from the LMS")
    )


@site.page("courses/<int:course_id>/lms/connection/", "lti_connection", "GET POST")
def connection(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    context = LtiContext.objects.select_related("platform").filter(course=course).first()
    form, title = DisconnectForm(posted(request)), _("LMS connection")
    if context is None:
        code = connection_code(course, request.user)
        return site.render(request, "assessment/lti/code.html", title, trail=[course], code=code)
    if form.is_valid():
        disconnect_course(context, request.user)
        return redirect(request.path)
    people = unmatched_people(course).order_by("role", "code", "pk")
    if typed := search_text(request):
        people = people.filter(Q(code__icontains=typed) | Q(name__icontains=typed))
    details = {
        "context": context,
        "links": context.links.select_related("exam").order_by("-exam", "pk"),
        "page": page_of(request, people),
        "form": form,
    }
    return site.render(request, "assessment/lti/connection.html", title, trail=[course], **details)


@site.page("lms/activities/<int:ltilink_id>/unlink/", "lti_unlink", "POST")
def unlink(request: HttpRequest, ltilink_id: int) -> HttpResponse:
    link = find(request, LtiLink, ltilink_id)
    unlink_exam(link, request.user)
    return redirect("evenmark:lti_connection", link.context.course_id)


@site.page("lms/people/<int:person_id>/", "lti_match", "GET POST")
def match(request: HttpRequest, person_id: int) -> HttpResponse:
    person = find(request, Person, person_id)
    members = LtiMember.objects.filter(context__course=person.course_id).exclude(lms_role="")
    if person.role == Role.STUDENT:
        teaching = person.course.memberships.filter(role=Role.INSTRUCTOR)
        members = members.exclude(identity__user__in=teaching.values("user"))
    chosen = request.POST.get("member", "")[:18]
    if member := chosen.isascii() and chosen.isdecimal() and members.filter(pk=chosen).first():
        with faults_as_messages(request):
            match_member(member, person, request.user)
            done = _("%(person)s is now %(member)s in the LMS.")
            messages.success(request, done % {"person": person, "member": member})
            return redirect("evenmark:lti_connection", person.course_id)
    found = _candidates(members, person, search_text(request))
    title = _("Who is %(person)s in the LMS?") % {"person": person}
    details = {"trail": [person.course], "person": person, "page": page_of(request, found)}
    return site.render(request, "assessment/lti/match.html", title, **details)


def _candidates(members: QuerySet[LtiMember], person: Person, typed: str) -> QuerySet[LtiMember]:
    """Those who share a word with the person come first."""
    members = members.filter(_mentioning(typed)) if typed else members
    words = f"{person.code} {person.name} {person.email}".replace(",", " ").split()[:8]
    shared = sum((Case(When(_mentioning(word), then=1), default=0) for word in words), Value(0))
    return members.alias(shared=shared).order_by("-shared", "name", "pk")


def _mentioning(text: str) -> Q:
    return Q(name__icontains=text) | Q(email__icontains=text) | Q(number__icontains=text)
