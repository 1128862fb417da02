"""Being the worker, for the jobs that call an LMS."""

from assessment.lti.passback import queueing
from assessment.lti.passback.states import deliveries_of
from assessment.lti.roster import syncing
from evenmark.models import Job
from evenmark.tasks import run_job


def _run(kind):
    while job := Job.objects.filter(kind=kind, state=Job.State.QUEUED).first():
        run_job(job.pk)


def send():
    """The sweep, and then every pass-back that is due."""
    queueing.sweep()
    _run(queueing.JOB_KIND)
    assert not Job.objects.filter(kind=queueing.JOB_KIND, state=Job.State.FAILED).exists()


def sync(context, author=None):
    """What the sync did, without its zeros; or else its error."""
    syncing.request_sync(context, author)
    _run(syncing.JOB_KIND)
    done = syncing.latest_sync(context)
    return done.job.error or {name: count for name, count in done.outcome.items() if count}


def states(exam):
    return dict(deliveries_of(exam).values_list("examinee__code", "state"))
