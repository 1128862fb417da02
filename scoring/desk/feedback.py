"""The feedback that has been shared with a rater."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from evenmark.admin.pages import find_own
from evenmark.admin.site import site
from evenmark.models import Membership
from evenmark.rendering import render_to_string
from evenmark.services.access import owned
from scoring.admin.feedback import render_feedback
from scoring.models import RaterFeedback


@site.panel(Membership)
def feedback_panel(request: HttpRequest, membership: Membership) -> str:
    own = owned(RaterFeedback, request.user).filter(rater__exam__course=membership.course_id)
    feedback = list(own.select_related("rater__exam").defer("portrait").order_by("-pk"))
    if not feedback:
        return ""
    return render_to_string("scoring/desk/feedback_panel.html", {"feedback": feedback})


@site.desk_page("feedback/<int:raterfeedback_id>/", "own_feedback")
def own_feedback(request: HttpRequest, raterfeedback_id: int) -> HttpResponse:
    feedback = find_own(request, RaterFeedback, raterfeedback_id)
    return render_feedback(request, feedback, reverse("evenmark:desk"))
