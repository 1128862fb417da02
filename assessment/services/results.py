"""What a student may know of their own released grade."""

from typing import Any

from django.db.models import QuerySet

from assessment.grade_words import describe_boundaries, describe_grade, result_name
from assessment.grading import plain
from assessment.models import Appeal, Grade
from assessment.services.appeals import grade_before_review
from assessment.services.bases import open_markings
from assessment.services.disclosure import Disclosure
from assessment.services.feedback import feedback_of, working_of
from evenmark.models import User
from evenmark.services.access import owned


def own_grades(user: User) -> QuerySet[Grade]:
    grades = owned(Grade, user).filter(current=True)
    return grades.select_related("examinee__exam", "release").defer("release__calibration")


def is_being_marked(grade: Grade) -> bool:
    waiting = open_markings(grade.examinee.exam).filter(script__examinee=grade.examinee)
    return grade.status == Grade.Status.INCOMPLETE and waiting.exists()


def disclosed(grade: Grade, shown: Disclosure) -> dict[str, Any]:
    """Nothing that the exam hides, and never the grade's row."""
    rule, context = grade.release.rule, dict[str, Any](has_result=True)
    if shown.shows_grade:
        context["status"] = "marking" if is_being_marked(grade) else grade.status
        context |= _review(grade, shown)
    if grade.value is None:
        return context | {"shows_comments": not shown.shows_grade}
    if shown.shows_grade:
        context |= {
            "grade": rule.written(grade.value),
            "out_of": "" if rule.percent or not grade.highest else plain(rule.top(grade.highest)),
            "result": result_name(grade.result),
            "boundaries": describe_boundaries(rule),
        }
    if shown.shows_marks or shown.shows_comments:
        tasks = feedback_of(grade, marks=shown.shows_marks, comments=shown.shows_comments)
        context |= {"tasks": tasks, "has_comments": any(task.has_comments for task in tasks)}
    return context | {
        "shows_marks": shown.shows_marks,
        "shows_comments": shown.shows_comments,
        "was_set": bool(grade.set_reason) and (shown.shows_marks or shown.shows_statement),
        "statement": working_of(grade) if shown.shows_statement else None,
    }


def _review(grade: Grade, shown: Disclosure) -> dict[str, Any]:
    appeal = Appeal.objects.filter(examinee=grade.examinee).first()
    if appeal is None:
        offered = shown.takes_appeals and grade.value is not None
        return {"offered": offered, "may_ask": shown.appeals_are_open, "until": shown.appeals_until}
    context = {"review": appeal.state, "reason": appeal.reason, "reply": appeal.reply}
    if appeal.outcome:
        versions = {"before": grade_before_review(appeal), "after": appeal.outcome}
        context |= {key: describe_grade(each, each.release.rule) for key, each in versions.items()}
    return context
