"""What a release would give, and releasing just that."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from assessment.grading import RAW
from assessment.models import Exam, Release
from assessment.services.bases import Basis, held_back, read_bases, released_grades
from assessment.services.exams import lock_exam
from assessment.services.frames import Frame
from assessment.services.grades import Worked
from assessment.services.grading import current_release, grading_rule, is_released
from assessment.services.points import scale_fault
from assessment.services.releases import Draft, release_draft
from evenmark.errors import InputError
from evenmark.models import User
from scoring.engine.results import Result
from scoring.models import Run
from scoring.services.rescoring import failure_of
from scoring.services.runs import latest_run, run_result
from scoring.services.working import counted_scores, marks_behind, with_scores, work_out_raw


@dataclass(frozen=True)
class Preview:
    draft: Draft
    """By raw scores, if there is an obstacle."""
    bases: dict[int, Basis]
    raw: dict[int, Worked]
    replaced: Release | None
    obstacle: str = ""
    """Why the score that counts cannot be released."""
    result: Result | None = None

    @property
    def token(self) -> str:
        return self.draft.digest(self.replaced)

    def uncorrected(self) -> Draft:
        return Draft.of(replace(self.draft.rule, score=RAW), self.draft.frame, self.bases, self.raw)


def preview_release(exam: Exam) -> Preview:
    """This writes nothing, and needs no worker."""
    with transaction.atomic():
        exam = lock_exam(exam)
        rule, frame, bases = grading_rule(exam), Frame.of(exam), _bases_to_release(exam)
        replaced, run = current_release(exam), None if rule.score == RAW else latest_run(exam)
        codes = dict(exam.examinees.values_list("pk", "code"))
    ratings, misfits = marks_behind(frame, bases.values())
    raw = work_out_raw(frame, ratings)
    result = run_result(run) if run else None
    obstacle = "" if rule.score == RAW else _obstacle(run, result, frame, raw, codes)
    if obstacle and (failure := failure_of(exam)):
        obstacle = failure
    if misfits:
        obstacle = _("%(examinee)s has a mark that the rubric does not allow.") % {
            "examinee": codes[min(misfits)]
        }
    if obstacle or run is None or result is None:
        draft = Draft.of(replace(rule, score=RAW), frame, bases, raw)
        return Preview(draft, bases, raw, replaced, obstacle)
    by_code = counted_scores(result.scores, rule.score)
    worked = with_scores(raw, {pk: by_code[codes[pk]] for pk in raw}, ratings, result.calibration)
    draft = Draft.of(rule, frame, bases, worked)
    draft = replace(draft, calibration=result.calibration, run_number=run.number)
    return Preview(draft, bases, raw, replaced, result=result)


@transaction.atomic
def release_grades(exam: Exam, token: str, author: User, reason: str = "") -> Release:
    """Release what the preview with this `token` showed, or else nothing."""
    exam = lock_exam(exam)
    preview = preview_release(exam)
    if refusal := preview.obstacle or scale_fault(exam):
        raise InputError(refusal)
    if preview.token != token:
        raise InputError(
            _(
                "Marks, the rule or a grade changed after you opened the preview, so nothing was "
                "released. This is how things stand now."
            )
        )
    return release_draft(exam, preview.draft, author, reason)


def _bases_to_release(exam: Exam) -> dict[int, Basis]:
    """Releasing afresh does not let out the grade of a late script that is half marked."""
    bases = read_bases(exam)
    if is_released(exam):
        graded = released_grades(exam).exclude(value=None).values_list("examinee", flat=True)
        for pk in held_back(exam) - set(graded):
            bases[pk] = bases[pk]._replace(revisions=())
    return bases


def _obstacle(
    run: Run | None,
    result: Result | None,
    frame: Frame,
    raw: dict[int, Worked],
    codes: dict[int, str],
) -> str:
    if run is None or result is None:
        return _("The marks have not been scored yet.")
    # A name may change without making a run stale, and the calibration goes by names.
    fitted = dict(zip(result.scores.examinees, result.scores.raw.tolist(), strict=True))
    if (
        run.is_stale
        or result.rubric != frame.rubric
        or not set(result.raters.raters) <= set(frame.raters.values())
        or any(
            codes[pk] not in fitted or each.raw not in (None, fitted[codes[pk]])
            for pk, each in raw.items()
        )
    ):
        return _("The marks or the rubric have changed since they were last scored.")
    if not result.convergence.converged:
        return _("The last scoring did not settle on an answer.")
    return ""
