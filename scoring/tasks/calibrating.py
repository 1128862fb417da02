"""The background job that calibrates a bank's items."""

from collections.abc import Callable

from django.db import transaction
from django.utils.translation import gettext as _

from evenmark.errors import InputError
from evenmark.models import Job
from evenmark.tasks import ClaimLost, Report, register_job
from itembank.models import Bank, ItemStatistics
from itembank.services.statistics import (
    AnswerSet,
    Figures,
    answer_set,
    save_statistics,
    statistics_rows,
)
from scoring.engine.items.values import Answers
from scoring.services.calibrating import JOB_KIND, catch_up


@register_job(JOB_KIND)
def calibrate(job: Job, report: Report) -> Callable[[], None]:
    bank = Bank.objects.filter(calibration__job=job).first()
    if bank is None:
        raise ClaimLost
    answers = answer_set(bank)
    rows = _fit(answers, report) if answers.items else []

    def save() -> None:
        save_statistics(bank, answers, rows)
        transaction.on_commit(lambda: catch_up(bank), robust=True)

    return save


def _fit(answers: AnswerSet, report: Report) -> list[ItemStatistics]:
    # The engine loads numba, which web processes can do without.
    from scoring.engine.items.api import calibrate_items

    fit = calibrate_items(
        Answers(answers.student, answers.item, answers.right, answers.response),
        answers.trusted,
        on_progress=lambda now: report(now.stage, now.fraction),
    )
    if not fit.converged:
        raise InputError(_("The estimates did not settle. More answers usually mend that."))
    figures = [
        Figures(
            None if is_doubted else {name: float(v[at]) for name, v in vars(fit.curves).items()},
            int(fit.keys.likelier[at]),
            int(fit.group[at]),
            bool(fit.keys.flatness[at] > 0.5),
        )
        for at, is_doubted in enumerate(fit.key_looks_wrong)
    ]
    return statistics_rows(answers, figures, fit.ability)
