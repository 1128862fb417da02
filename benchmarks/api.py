"""Time the API's main calls on a small and a large exam, in CPU seconds of one process.

Each script has about two markings on five criteria. Calls go through Django's test client with a
token, so the network and the web server are left out. The worker's fit is not timed.
"""

import os
import random
import time
from statistics import median

import django

SIZES = {"small": (100, 4), "large": (20_000, 200)}
CRITERIA = ("Ideas", "Structure", "Evidence", "Style", "Accuracy")
BULK = 1000


def timed(work, rounds=5):
    seconds = []
    for at in range(rounds):
        started = time.process_time()
        work(at)
        seconds.append(time.process_time() - started)
    return 1000 * median(seconds)


def fill(exam_id, people, markings, author):
    from assessment.markings import MarkingKey
    from assessment.models import Exam, Examinee
    from assessment.services.identities import link_people
    from assessment.services.marks import add_revisions

    exam = Exam.objects.get(pk=exam_id)
    Examinee.objects.bulk_create(Examinee(exam=exam, **each) for each in people)
    link_people(exam.course)
    keyed = {
        MarkingKey(each["examinee_code"], each["rater_code"], exam.name, ""): each["marks"]
        for each in markings
    }
    add_revisions(exam, keyed, {}, author, None)


def measure(name, students, raters):
    from evenmark.services.courses import create_course
    from tests.api.support import Caller
    from tests.factories import user

    teacher, dice = user(name), random.Random(1)
    course, call = create_course(name, teacher), Caller(teacher).ok
    levels = [{"points": points} for points in range(5)]
    criteria = [{"name": each, "levels": levels} for each in CRITERIA]
    rubric = call("create_rubric", course, name=name, criteria=criteria)
    exam = call("create_exam", course, name=name)
    call("create_task", exam, name=name, rubric=rubric["id"], hand_in="live")
    call("replace_rule", exam, score="raw", pass_mark=10)
    call("send_roster", exam, raters=[{"code": f"R{at}"} for at in range(raters)])
    people = [{"code": f"S{at}"} for at in range(students)]
    markings = [
        {
            "examinee_code": f"S{at}",
            "rater_code": f"R{rater}",
            "marks": {each: dice.randrange(5) for each in CRITERIA},
        }
        for at in range(students)
        for rater in dice.sample(range(raters), 2)
    ]

    def roster(_at):
        call("send_roster", exam, examinees=people[-BULK:])

    def bulk(_at):
        call("send_markings", exam, markings=markings[-BULK:])

    def revise(at):
        marks = {"Ideas": (markings[at]["marks"]["Ideas"] + 1) % 5}
        call("send_marking", exam, **markings[at] | {"marks": marks}, overwrite=True)

    def release(_at):
        call("release_grades", exam, token=call("preview_release", exam)["token"])

    middle = {"page": max(students // 200, 1)}
    # Only the last thousand of each go through the API; the rest are there already.
    fill(exam["id"], people[:-BULK], markings[: -2 * BULK], teacher)
    return {
        "roster": timed(roster, 1),
        "markings in bulk": timed(bulk, 1),
        "one marking": timed(revise),
        "page of examinees": timed(lambda _at: call("list_examinees", exam, **middle)),
        "page of markings": timed(lambda _at: call("list_markings", exam, **middle)),
        "page of grades, unreleased": timed(lambda _at: call("list_grades", exam, **middle), 1),
        "preview and release": timed(release, 1),
        "page of grades, released": timed(lambda _at: call("list_grades", exam, **middle), 3),
    }


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    setup_test_environment()
    call_command("migrate", verbosity=0)
    for name, size in SIZES.items():
        for what, milliseconds in measure(name, *size).items():
            print(f"{name}: {what}: {milliseconds:,.0f} ms", flush=True)


if __name__ == "__main__":
    main()
