"""Time practice in a bank of 50,000 open items, 200 of them held, through Django's test client.

Each time is that of a POST and of the page that it leads to, in CPU and by the clock. The items
are spliced as in `large_bank`, and half have made-up statistics. Run it with
OPENBLAS_NUM_THREADS=1, which is how `evenmark serve` runs.
"""

import os
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import django
import numpy as np
from django.core.management import call_command

from benchmarks.large_bank import write_bank

SIZE, HELD, ROUNDS = 50_000, 200, 200


def build_bank(path: Path, teacher):
    from evenmark.services.courses import create_course
    from itembank.engine.api import analyse
    from itembank.engine.index import Index
    from itembank.models import BankIndex, ItemAnalysis, ItemStatistics
    from itembank.services.analyses import questions_of
    from tests import drills, factories

    write_bank(path, SIZE)
    course = create_course("Everything", teacher)
    bank = factories.imported_bank(course, teacher, path.read_bytes(), file=path.name)
    drills.approve_and_open(bank, teacher)
    rows, chance = list(bank.items.all()), np.random.default_rng(1)
    for at in range(200):
        ids = [row.pk for row in rows[at::200]]
        bank.items.filter(pk__in=ids).update(category=bank.categories.create(name=f"Topic {at}"))
    # An answer takes as long whatever the embeddings hold, so one stands in for them all.
    questions = questions_of(bank, [row.pk for row in rows])
    embedding = analyse([replace(questions[0], stem="What is a cell?", right=())])[0].embedding
    made = [replace(each, embedding=embedding) for each in analyse(questions, semantic=False)]
    ItemAnalysis.objects.bulk_create(
        ItemAnalysis(item=row, digest=row.digest, content=each.to_bytes())
        for row, each in zip(rows, made, strict=True)
    )
    index = Index.build({str(row.pk): each for row, each in zip(rows, made, strict=True)})
    BankIndex.objects.create(bank=bank, stamp="made up", digests={}, content=index.to_bytes())
    ItemStatistics.objects.bulk_create(
        ItemStatistics(
            item=row,
            answers=100,
            share_right=0.5,
            difficulty=chance.normal(),
            difficulty_sd=0.2,
            discrimination=chance.lognormal(0, 0.3),
            discrimination_sd=0.2,
        )
        for row in rows[::2]
    )
    drills.hold(*rows[:: SIZE // HELD])
    return bank


def time_pages(bank, teacher, student):
    from django.test import Client

    from tests.drills import number_of
    from tests.factories import url

    client, times, was_right = Client(SERVER_NAME="localhost"), defaultdict(list), True

    def timed(name, send, *args):
        clock, cpu = time.perf_counter(), time.process_time()
        page = send(*args, follow=True)
        times[name].append((time.process_time() - cpu, time.perf_counter() - clock))
        assert page.status_code == 200
        return page

    client.force_login(student)
    for at in range(ROUNDS):
        name = f"next after a {'right' if was_right else 'wrong'} answer"
        page = timed(name, client.post, url("drill", bank))
        turn = bank.drills.get(user=student).turns.latest("pk")
        was_right = at % 2 == 1
        answer = {"option": number_of(turn, was_right)}
        timed("an answer", client.post, page.request["PATH_INFO"], answer)
    for _ in range(10):
        client.force_login(student)
        timed("progress", client.get, url("drill", bank))
        client.force_login(teacher)
        timed("the instructor's page", client.get, url("bank_drills", bank))
    for name, ((first, _), *later) in times.items():
        cpu, clock = (1000 * np.array(each) for each in zip(*later, strict=True))
        print(
            f"{name:26} median {median(cpu):3.0f} ms of CPU, 90th percentile "
            f"{quantiles(cpu, n=10)[-1]:3.0f}, {median(clock):3.0f} by the clock; "
            f"the first {1000 * first:.0f}"
        )
    print(f"load average {os.getloadavg()[0]:.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EVENMARK_DATA_DIR"] = folder
        os.environ["DJANGO_SETTINGS_MODULE"] = "evenmark_site.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        from tests import drills, factories

        teacher = factories.user("ito")
        bank = build_bank(Path(folder, "bank.jsonl"), teacher)
        print(f"{bank.open_items.count():,} items are open")
        time_pages(bank, teacher, drills.student_in(bank.course))


if __name__ == "__main__":
    main()
