"""The scoring form: a script beside its rubric."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assessment.admin.viewer import viewer_html
from assessment.desk.rubric_rows import leftovers, rubric_rows
from assessment.desk.worklist import is_in_person, last_marked
from assessment.formats.numbers import show
from assessment.models import Assignment, Criterion, PracticeAttempt, Rater
from assessment.services.comparisons import compare, verdict
from assessment.services.drafts import draft_of
from assessment.services.grading import is_released
from assessment.services.marking import form_stamp, why_closed, why_hidden
from assessment.services.saved_comments import LONGEST_COMMENT, saved_comments
from assessment.services.scales import criteria_of, highest_total
from assessment.services.tasks import prompt_html
from assessment.services.worklist import examinee_shown, with_progress
from evenmark.admin.site import site
from evenmark.services.access import owned


def own_assignment(request: HttpRequest, assignment_id: int) -> Assignment:
    rows = owned(Assignment, request.user).select_related("rater__exam", "script__task")
    return get_object_or_404(rows, pk=assignment_id)


@site.desk_page("marking/<int:assignment_id>/", "mark")
def mark(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = own_assignment(request, assignment_id)
    script, rater = assignment.script, assignment.rater
    if why := why_hidden(assignment):
        messages.warning(request, why)
        return redirect("evenmark:worklist", rater.exam_id)
    exam, criteria = rater.exam, criteria_of(script.task)
    taken_away = rater.excluded or assignment.state == Assignment.State.WITHDRAWN
    is_practice, in_person = script.examinee_id is None, is_in_person(assignment)
    who = "" if taken_away else examinee_shown(assignment, exam)
    title = _("Practice script %(label)s") if is_practice else _("Script %(label)s")
    attempt = PracticeAttempt.objects.filter(assignment=assignment).first() if is_practice else None
    compared = attempt and not taken_away
    # Before the work is read, so that the form's stamp is never newer than what is shown.
    side = _comparison(attempt, criteria) if attempt and compared else _form(assignment, criteria)
    return site.render(
        request,
        f"assessment/desk/marking/{'compared' if compared else 'form'}.html",
        who or title % {"label": script.label},
        hosted=False,  # It needs the whole window.
        assignment=assignment,
        exam=exam,
        task=script.task,
        progress=with_progress(Rater.objects.filter(pk=rater.pk)).get(),
        is_practice=is_practice,
        in_person=in_person and not taken_away,
        question="" if taken_away else prompt_html(script.task),
        viewer="" if taken_away else viewer_html(request, script),
        **side,
    )


def _form(assignment: Assignment, criteria: list[Criterion]) -> dict[str, Any]:
    draft, saved = draft_of(assignment), saved_comments(assignment.rater)
    is_open, changed_at = assignment.state == Assignment.State.OPEN, assignment.script.saved_at
    return {
        "draft": draft,
        "rows": rubric_rows(criteria, draft.state, saved),
        "overall": {
            "key": "",
            "comment": draft.state["comments"].get("", ""),
            "saved": saved.get("", []),
        },
        "leftovers": leftovers(criteria, draft.state),
        "highest": show(round(highest_total(criteria), 2)),
        "stamp": form_stamp(assignment.script, criteria),
        "work_changed": draft.pending and changed_at and changed_at > assignment.created_at,
        "closed": why_closed(assignment),
        "is_open": is_open,
        "is_final": is_open and is_released(assignment.rater.exam),
        "last": last_marked(assignment.rater),
        "longest_comment": str(LONGEST_COMMENT),
    }


def _comparison(attempt: PracticeAttempt, criteria: list[Criterion]) -> dict[str, Any]:
    agreed = attempt.assignment.script.agreed
    rows = compare(criteria, attempt.marks, agreed)
    return {"rows": rows, "verdict": verdict(rows), "reason": agreed.reasons.get("", "")}
