"""What an exam can be anchored to, and a run's own copy of its anchor."""

import json
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assessment.models import Exam, Release
from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.access import scoped
from evenmark.tables import Source
from scoring.engine.anchoring.files import calibration_bytes, read_calibration
from scoring.engine.anchoring.values import Anchor
from scoring.models import Run
from scoring.services.options import chosen_run


def finished_runs(user: User) -> QuerySet[Run]:
    """Of every exam that the user teaches, the newest exam first."""
    runs = scoped(Run, user).filter(job__state=Job.State.DONE).select_related("job", "exam__course")
    return runs.defer("ratings", "result", "anchor").order_by("-exam_id", "-number")


def calibrated_releases(user: User) -> QuerySet[Release]:
    releases = scoped(Release, user).exclude(run_number=None).select_related("exam__course")
    return releases.defer("calibration", "frozen_names").order_by("-exam_id", "-number")


def anchor_named(row: Run | Release, calibration: dict[str, Any] | None) -> Anchor:
    if not calibration:
        raise InputError(_("%(source)s has no calibration to anchor to.") % {"source": row})
    return Anchor(calibration, _("%(exam)s, %(run)s") % {"exam": row.exam.name, "run": row})


def uploaded_anchor(source: Source) -> Anchor:
    return Anchor(read_calibration(source), source.name)


def anchor_fields(anchor: Anchor | None) -> dict[str, Any]:
    """The fields of a run that hold its anchor."""
    if anchor is None:
        return {"anchor": None, "anchor_name": "", "freed_raters": []}
    return {
        "anchor": calibration_bytes(anchor.calibration),
        "anchor_name": anchor.name,
        "freed_raters": sorted(anchor.freed),
    }


def run_anchor(run: Run) -> Anchor | None:
    if not run.anchor_name or run.anchor is None:
        return None
    return Anchor(json.loads(bytes(run.anchor)), run.anchor_name, tuple(run.freed_raters))


def chosen_anchor(exam: Exam) -> Anchor | None:
    """That of the instructor's last run, which later ones keep."""
    run = chosen_run(exam)
    return run_anchor(run) if run else None
