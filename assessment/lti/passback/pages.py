"""What the Grades page asks of the pass-back."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from assessment.lti.passback.queueing import send_again
from assessment.lti.passback.states import passback_standing
from assessment.models import Exam
from evenmark.admin.pages import faults_as_messages, find
from evenmark.admin.site import site
from evenmark.services.jobs import recover_jobs


@site.page("exams/<int:exam_id>/grades/send/", "send_grades", "POST")
def send_grades(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    with faults_as_messages(request):
        send_again(exam, request.user, everybody="everybody" in request.POST)
    return redirect("evenmark:grades", exam.pk)


@site.page("exams/<int:exam_id>/grades/sending/", "sending_progress")
def sending_progress(request: HttpRequest, exam_id: int) -> HttpResponse:
    """Once it has ended the whole page is reloaded, for each grade's state."""
    exam = find(request, Exam, exam_id)
    standing = passback_standing(exam)
    if not (standing and standing.job):
        return HttpResponse(headers={"HX-Refresh": "true"})
    recover_jobs()
    return site.render(request, "assessment/lms/passback_figures.html", "", exam=exam, lms=standing)
