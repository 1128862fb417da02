"""The item bank's background jobs."""

from evenmark.models import Job
from evenmark.tasks import Report, register_job
from itembank.engine.options import OnProgress
from itembank.models import Assembly, Bank, BankEstimates, Proposal
from itembank.services.assemblies import ASSEMBLE_JOB, pick_forms
from itembank.services.banks import INDEX_JOB
from itembank.services.estimates import ESTIMATE_JOB
from itembank.services.estimating import estimate_bank
from itembank.services.indexing import Save, index_bank
from itembank.services.organising import organise, split_category
from itembank.services.proposals import ORGANISE_JOB, SPLIT_JOB


@register_job(INDEX_JOB)
def index(job: Job, report: Report) -> Save:
    return index_bank(Bank.objects.get(index_job=job), _reporting(report))


@register_job(ESTIMATE_JOB)
def estimate(job: Job, report: Report) -> Save:
    return estimate_bank(BankEstimates.objects.get(job=job), _reporting(report))


@register_job(ORGANISE_JOB)
def propose(job: Job, report: Report) -> Save:
    return organise(Proposal.objects.get(job=job), _reporting(report))


@register_job(SPLIT_JOB)
def split(job: Job, report: Report) -> Save:
    return split_category(Proposal.objects.get(split_job=job), _reporting(report))


@register_job(ASSEMBLE_JOB)
def assemble(job: Job, report: Report) -> Save:
    return pick_forms(Assembly.objects.get(job=job), _reporting(report))


def _reporting(report: Report) -> OnProgress:
    return lambda now: report(now.stage, now.fraction)
