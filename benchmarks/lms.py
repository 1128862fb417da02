"""Time a roster sync and a pass-back for 20,000 made-up students, against the tests' LMS.

The LMS pages at 50, on loopback. Each figure is Evenmark's CPU time, so it leaves out the LMS's
own work and the network.
"""

import os
import time
import warnings
from collections.abc import Callable

import django

STUDENTS = 20_000


def measure(label: str, work: Callable[[], object]) -> None:
    start = time.thread_time()
    work()
    print(f"{label}: {time.thread_time() - start:.2f} s", flush=True)


def give_grades(exam, teacher) -> None:
    from django.db import transaction

    from assessment.grading import RAW, Rule
    from assessment.services.bases import read_bases
    from assessment.services.frames import Frame
    from assessment.services.grades import Worked
    from assessment.services.releases import Draft, release_draft

    bases = read_bases(exam)
    worked = {pk: Worked(pk % 9, pk % 9, 8) for pk in bases}
    with transaction.atomic():
        release_draft(exam, Draft.of(Rule(score=RAW), Frame.of(exam), bases, worked), teacher)


def run(lms) -> None:
    from django.test import Client

    from assessment.lti.passback import queueing, sending
    from assessment.models import Delivery, Passback
    from evenmark.services.courses import create_course
    from evenmark.tasks import run_job
    from tests.exams import open_exam
    from tests.factories import url, user
    from tests.lms import rows
    from tests.lms.working import sync

    teacher, there, client = user("ito"), lms.add_course(), Client()
    exam = open_exam(create_course("Writing", teacher), students=0, raters=0)
    rows.admit(lms)
    context = rows.tie(lms, there, exam.course)
    for at in range(STUDENTS):
        there.enrol(f"u{at}", name=f"Student {at}", email=f"{at}@example.org", number=f"S{at}")
    rows.link(lms, context, exam)
    measure("First sync", lambda: sync(context))
    assert exam.examinees.count() == STUDENTS
    measure("Sync with no change", lambda: sync(context))
    give_grades(exam, teacher)
    Delivery.objects.all().delete()
    measure("Queueing, in the release", lambda: queueing.queue_grades(exam))
    measure(f"Sending {sending.BATCH}", lambda: run_job(Passback.objects.get().job_id))
    assert len(there.scores) == sending.BATCH
    measure("Queueing, in a regrade", lambda: queueing.queue_grades(exam))
    client.force_login(teacher)
    client.get(url("index"))
    measure("Grades page", lambda: client.get(url("grades", exam)))
    measure("Its progress", lambda: client.get(url("sending_progress", exam)))
    address = url("gradebook_file", exam, "moodle")
    measure("Moodle file", lambda: client.get(f"{address}?download").getvalue())


def main(run) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    from tests.lms.server import running_lms

    warnings.simplefilter("ignore")
    setup_test_environment()
    call_command("migrate", verbosity=0)
    with running_lms() as lms:
        run(lms)


if __name__ == "__main__":
    main(run)
