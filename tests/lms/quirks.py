"""Switches that make the test LMS fail, or answer as Canvas does. Moodle's 409 is always on."""

import json

from django.http import HttpResponse, JsonResponse

from tests.lms.platform import LEARNER

CANVAS = "https://canvas.instructure.com/lti/submission"


def switch_on(lms, quirk):
    """The latest quirk has the first say. Returns the function that switches it off."""
    former = lms.intercept
    lms.intercept = lambda request: quirk(request) or former(request)
    return lambda: setattr(lms, "intercept", former)


def score_in(request):
    return json.loads(request.body) if request.path.endswith("/scores") else {}


def failing(ending, status, *, times=10**6, user=None, page=None, body="", **headers):
    """Answer so, this many times, for paths with this ending."""
    left = [times]

    def quirk(request):
        is_meant = request.path.endswith(ending) and page in (None, request.GET.get("page"))
        if is_meant and user in (None, score_in(request).get("userId")) and left[0]:
            left[0] -= 1
            return HttpResponse(body, status=status, headers=headers)
        return None

    return quirk


def listing(members, **headers):
    """A roster of just these entries, as they are."""
    answer = {"members": members}
    return lambda request: (
        request.path.endswith("/members") and JsonResponse(answer, headers=headers)
    )


def canvas(course, attempts):
    """Only students take scores, none below zero, and each has one attempt, noted in `attempts`."""

    def quirk(request):
        if not (score := score_in(request)):
            return None
        user, why = course.users.get(score["userId"]), ""
        is_new = score.get(CANVAS, {}).get("new_submission", True)
        if not user or user.roles != LEARNER:
            why = "User not found in course or is not a student"
        elif score.get("scoreGiven", 0) < 0:
            why = "ScoreGiven must be greater than or equal to 0"
        elif is_new and user.subject in attempts:
            why = "The maximum number of allowed attempts has been reached for this submission"
        elif is_new:
            attempts[user.subject] = score.get("submission", {}).get("submittedAt", "now")
        errors = {"errors": {"type": "unprocessable_entity", "message": why}}
        return JsonResponse(errors, status=422) if why else None

    return quirk
