"""Time "submit and next" through `evenmark serve`, in an exam with 20,000 assignments.

Half are marked already. One rater holds 100 of them, and another 5,000. Each time is that of the
POST and the GET of the next script's page together, as the browser makes them.
"""

import json
import os
import re
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from urllib.request import ProxyHandler, Request, build_opener

import django
import psutil

from tests.live import running

ASSIGNMENTS, ROUNDS = 20_000, 45
SHARES = {"R1": 100, "R2": 5_000}
ESSAY = "A made-up sentence, of about the length that students write. " * 60


def build_exam():
    from django.utils import timezone

    from assessment.models import Assignment, Examinee, Marking, Rater, Revision, Script
    from evenmark.services.courses import create_course
    from tests.exams import open_exam
    from tests.factories import user
    from tests.marking import add_criterion, keyed

    exam, now = open_exam(create_course("Writing", user("ito")), students=0), timezone.now()
    task = exam.tasks.get()
    for name in ("Structure", "Evidence", "Accuracy"):
        add_criterion(task, name, 0, 4, range(5))
    others = Rater.objects.bulk_create(Rater(exam=exam, code=f"O{at}") for at in range(198))
    raters = [each for each in exam.raters.all() for _ in range(SHARES.get(each.code, 0))]
    raters += [others[at % len(others)] for at in range(ASSIGNMENTS - len(raters))]
    examinees = Examinee.objects.bulk_create(
        Examinee(exam=exam, code=str(at)) for at in range(ASSIGNMENTS)
    )
    scripts = Script.objects.bulk_create(
        Script(task=task, examinee=each, text=ESSAY, handed_in_at=now) for each in examinees
    )
    assignments = Assignment.objects.bulk_create(
        Assignment(script=script, rater=rater, origin="random", state=("done", "open")[at % 2])
        for at, (script, rater) in enumerate(zip(scripts, raters, strict=True))
    )
    Assignment.objects.filter(state="done").update(finished_at=now)
    markings = Marking.objects.bulk_create(
        Marking(task=task, examinee=each.script.examinee, rater=each.rater, marked_at=now)
        for each in assignments[::2]
    )
    marks = keyed(task, 0, 1, 2, 3, 4)
    Revision.objects.bulk_create(
        Revision(marking=each, number=1, marks=marks, created_at=now) for each in markings
    )
    return exam, {"marks": keyed(task, *"43210"), "comments": keyed(task, overall="Clear.")}


def time_rater(site: str, rater, state) -> list[float]:
    from django.test import Client

    from tests.factories import url

    client, token = Client(), "t" * 32
    client.force_login(rater.user)
    cookies = f"evenmark_session={client.session.session_key}; evenmark_csrf={token}"
    headers = {"Cookie": cookies, "X-CSRFToken": token, "Content-Type": "application/json"}
    opener = build_opener(ProxyHandler({}))

    def fetch(address: str, body: bytes | None = None) -> str:
        with opener.open(Request(site + address, body, headers)) as answer:
            return answer.read().decode()

    page, times = fetch(url("mark_next", rater.exam)), []
    for _ in range(ROUNDS):
        address, stamp = (
            re.search(f'data-{name}="(.*?)"', page)[1] for name in ("submit", "stamp")
        )
        body = json.dumps({"version": 0, "state": state, "stamp": stamp}).encode()
        start = time.perf_counter()
        page = fetch(json.loads(fetch(address, body))["next"])
        times.append(1000 * (time.perf_counter() - start))
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as server:
        os.environ["EVENMARK_DATA_DIR"] = str(Path(folder, "data"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "evenmark_site.settings"
        django.setup()
        (exam, state), web = build_exam(), psutil.Process(server.process.pid)
        for code, share in SHARES.items():
            before = sum(web.cpu_times()[:2])
            times = time_rater(server.address, exam.raters.get(code=code), state)
            cpu = 1000 * (sum(web.cpu_times()[:2]) - before) / ROUNDS
            print(
                f"{share:5,} scripts: median {median(times):.0f} ms, "
                f"90th percentile {quantiles(times, n=10)[-1]:.0f} ms, "
                f"{cpu:.0f} ms of the server's CPU, load average {os.getloadavg()[0]:.1f}"
            )


if __name__ == "__main__":
    main()
