"""An instructor's choices after a launch: which course this is, and which exam."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.lti import courses
from assessment.lti.claims import Launch
from assessment.lti.deep_links import deep_link
from assessment.lti.framing import open_to
from assessment.lti.http import origin_of
from assessment.lti.members import enrol
from assessment.lti.pages.arriving import role_in
from assessment.lti.sessions import held_launch
from assessment.lti.tool import Tool
from assessment.models import Exam, LtiContext
from assessment.services.exam_settings import Settings, start_exam
from evenmark.admin.pages import faults_shown_on, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Course, Role, User


class CourseForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the course"), max_length=200)


class ExistingCourseForm(forms.Form):
    course = forms.ModelChoiceField(
        Course.objects.none(), label=gettext_lazy("One of your courses"), required=False
    )
    code = forms.CharField(
        label=gettext_lazy("Connection code"),
        help_text=gettext_lazy(
            "In another browser window, sign in to Evenmark as you usually do. Open the course, "
            "follow “LMS connection”, and copy the code."
        ),
        required=False,
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        field: Any = self.fields["course"]
        field.queryset = courses.unconnected_courses(user)
        if not field.queryset.exists():
            del self.fields["course"]

    def chosen(self) -> Course:
        return self.cleaned_data.get("course") or courses.course_of_code(self.cleaned_data["code"])


class ExamForm(forms.Form):
    exam = forms.ModelChoiceField(
        Exam.objects.none(),
        label=gettext_lazy("Exam"),
        empty_label=gettext_lazy("A new exam"),
        required=False,
    )
    name = forms.CharField(
        label=gettext_lazy("Name of the new exam"), max_length=200, required=False
    )
    points = forms.FloatField(
        label=gettext_lazy("Points in the gradebook"),
        help_text=gettext_lazy("Grades are scaled to this, and sent only when you release them."),
        min_value=1,
        max_value=10_000,
        initial=100,
    )

    def __init__(self, data: Any, course: Course, launch: Launch) -> None:
        super().__init__(data, initial={"name": launch.link_title})
        self.course = course
        field: Any = self.fields["exam"]
        field.queryset = course.exams.all()
        if not field.queryset.exists():
            del self.fields["exam"]
        if launch.link_id:
            del self.fields["points"]

    def chosen(self, author: User) -> Exam:
        exam: Exam | None = self.cleaned_data.get("exam")
        if not (exam or self.cleaned_data["name"]):
            raise InputError(_("Give the new exam a name."))
        return exam or start_exam(self.course, Settings(self.cleaned_data["name"]), author)


@site.desk_page("lti/choose/", "lti_choose", "GET POST")
def choose(request: HttpRequest) -> HttpResponse:
    """Only an instructor's launch is ever held."""
    launch = held_launch(request, request.GET.get("launch", ""))
    if launch is None:
        raise Http404
    context = courses.context_of(launch)
    if context is None:
        return _choose_course(request, launch)
    if not context.members.filter(identity__subject=launch.subject).exists():
        # A colleague connected the course meanwhile.
        enrol(context, [launch.member])
    if role_in(context, request.user) != Role.INSTRUCTOR:
        raise Http404
    return _choose_exam(request, launch, context)


def _choose_course(request: HttpRequest, launch: Launch) -> HttpResponse:
    is_new = "name" in request.POST
    new = CourseForm(request.POST if is_new else None, initial={"name": launch.course_title})
    existing = ExistingCourseForm(None if is_new else posted(request), request.user)
    if (form := new if is_new else existing).is_valid():
        with faults_shown_on(form):
            course = new.cleaned_data["name"] if is_new else existing.chosen()
            courses.connect_course(launch, course, request.user)
            return redirect(request.get_full_path())
    title = _("Welcome to Evenmark")
    return site.render(request, "assessment/lti/course.html", title, form=new, existing=existing)


def _choose_exam(request: HttpRequest, launch: Launch, context: LtiContext) -> HttpResponse:
    if launch.link_id and (exam := courses.linked_exam(context, launch, request.user)):
        return redirect(exam)
    form = ExamForm(posted(request), context.course, launch)
    if form.is_valid():
        with faults_shown_on(form), transaction.atomic():
            exam = form.chosen(request.user)
            if not launch.link_id:
                return _back_to_lms(request, launch, context, exam, form.cleaned_data["points"])
            courses.link_exam(context, launch, exam, request.user)
            return redirect(exam)
    details = {"form": form, "course": context.course, "launch": launch}
    return site.render(request, "assessment/lti/exam.html", _("Choose an exam"), **details)


def _back_to_lms(
    request: HttpRequest, launch: Launch, context: LtiContext, exam: Exam, points: float
) -> HttpResponse:
    answer = deep_link(context.platform, launch, exam, Tool.at(request).launch_url, points)
    details = {"address": launch.return_url, "answer": answer}
    page = site.render(request, "assessment/lti/return.html", exam, **details)
    # The LMS may send the form on to another of its addresses.
    targets = dict.fromkeys([origin_of(launch.return_url), *context.platform.origins])
    return open_to(page, context.platform.origins, form_target=" ".join(targets))
