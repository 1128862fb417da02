"""Where a launch lands, for each role."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.lti.accounts import identify
from assessment.lti.claims import Launch
from assessment.lti.courses import context_of, linked_exam
from assessment.lti.members import enrol
from assessment.lti.pages.notices import notice
from assessment.lti.roles import TEST_USER, course_role
from assessment.lti.sessions import hold, sign_in
from assessment.models import Assignment, Exam, LtiContext, LtiPlatform
from assessment.services.sitting import window_of
from evenmark.models import Role, User


def arrive(request: HttpRequest, platform: LtiPlatform, launch: Launch) -> HttpResponse:
    """Bring the person up to date, sign them in, and send them on."""
    context, lms_role = context_of(launch), course_role(launch.roles)
    if lms_role is None or (context is None and lms_role != Role.INSTRUCTOR):
        if context:
            enrol(context, [launch.member])
        # Whoever used this browser before must not stay signed in behind this page.
        auth.logout(request)
        return _not_ready(platform) if lms_role else _no_role(platform, launch)
    user = identify(platform.issuer, [launch.member])[launch.subject].user
    sign_in(request, user, platform)
    if context is None:
        return _to_choose(request, launch)
    exam = linked_exam(context, launch, None) if launch.link_id else None
    enrol(context, [launch.member])
    role = role_in(context, user)
    if role is None:
        why = _("An instructor has removed you from this course in Evenmark. Ask them about it.")
        return notice(_("You are not in this course"), why, platform.origins, 403)
    if role == Role.INSTRUCTOR:
        return redirect(exam) if exam else _to_choose(request, launch)
    if not launch.link_id:
        why = _("Only an instructor of the course can choose an exam. Ask one of them to add this.")
        return notice(_("This is for instructors"), why, platform.origins, 403)
    return _own_page(platform, exam, user, role) if exam else _not_ready(platform)


def role_in(context: LtiContext, user: User) -> str | None:
    return context.course.memberships.filter(user=user).values_list("role", flat=True).first()


def _to_choose(request: HttpRequest, launch: Launch) -> HttpResponse:
    return redirect(f"{reverse('evenmark:lti_choose')}?launch={hold(request, launch)}")


def _own_page(platform: LtiPlatform, exam: Exam, user: User, role: str) -> HttpResponse:
    rater = exam.raters.filter(user=user).first()
    examinee = exam.examinees.filter(user=user).first()
    if rater and (role == Role.RATER or not examinee):
        return redirect("evenmark:worklist", exam.pk)
    if examinee is None or role == Role.RATER:
        why = _("You are in the course, but not among this exam’s people. Ask your instructor.")
        return notice(_("You have no part in this exam"), why, platform.origins, to_desk=True)
    if rater and rater.assignments.filter(state=Assignment.State.OPEN).exists():
        # A peer rater has both an answer and scripts to mark, and the desk lists the two.
        return redirect("evenmark:desk")
    if examinee.grades.filter(current=True).exists():
        return redirect("evenmark:result", examinee.pk)
    if window_of(examinee).opens_at:
        return redirect("evenmark:sitting", examinee.pk)
    return _not_ready(platform, to_desk=True)


def _not_ready(platform: LtiPlatform, *, to_desk: bool = False) -> HttpResponse:
    why = _(
        "Your instructor has not opened this activity or released its results yet. You need do "
        "nothing now: come back by the same link."
    )
    return notice(_("There is nothing here yet"), why, platform.origins, to_desk=to_desk)


def _no_role(platform: LtiPlatform, launch: Launch) -> HttpResponse:
    if TEST_USER in launch.roles:
        why = _("The link works. A real student would see their exam or result here.")
        return notice(_("The test student is not graded"), why, platform.origins)
    why = _(
        "Evenmark is for a course’s instructors, teaching assistants and students, and the LMS "
        "gives you none of those roles here. If it should, ask the instructor to enrol you."
    )
    return notice(_("There is nothing here for you"), why, platform.origins, 403)
