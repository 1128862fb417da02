"""Time a deal and the Marking tab for a large exam and for many peers, in a throwaway database."""

import os
import tempfile
import time
from collections.abc import Callable

import django
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

CASES = (("raters", 20_000, 200, 1, 20), ("peers", 2_000, 2_000, 3, 0))
"""A name, examinees, raters, raters for each script, and the percentage with one more."""


def cpu_seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.1f}"


def measure(name: str, examinees: int, raters: int, each: int, percent: int) -> None:
    from django.contrib.auth.models import User

    from assessment.models import Examinee, Rater
    from assessment.services.dealing import Choice, deal_scripts, plan_deal
    from assessment.services.redealing import drop_out
    from evenmark.models import Membership, Role
    from evenmark.services.courses import create_course
    from tests.exams import open_exam

    author = User.objects.create_user(name)
    course = create_course(name, author)
    exam = open_exam(course, 0, 0, hand_in="live")
    sitting = Examinee.objects.bulk_create(Examinee(exam=exam, code=n) for n in range(examinees))
    users = User.objects.bulk_create(User(username=f"{name}{n}") for n in range(raters))
    Membership.objects.bulk_create(
        Membership(course=course, user=u, role=Role.RATER) for u in users
    )
    Rater.objects.bulk_create(
        Rater(exam=exam, code=n, user=user, peer=sitting[n] if name == "peers" else None)
        for n, user in enumerate(users)
    )
    client, choice = Client(SERVER_NAME="localhost"), Choice(each, percent)
    client.force_login(author)
    page = reverse("evenmark:progress", args=[exam.pk])
    assert client.get(page).status_code == 200
    steps = {
        "preview": lambda: plan_deal(exam, choice, 1),
        "deal": lambda: deal_scripts(exam, choice, author, 1),
        "Marking tab": lambda: client.get(page),
        "drop-out": lambda: drop_out(exam.raters.earliest("pk"), author, 1),
    }
    times = ", ".join(f"{step} {cpu_seconds(work)}" for step, work in steps.items())
    print(f"{examinees:,} scripts, {raters:,} {name}, CPU s: {times}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(EVENMARK_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="evenmark_site.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        for case in CASES:
            measure(*case)
