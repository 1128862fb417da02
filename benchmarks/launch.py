"""Time launches into a course of 20,000 made-up students, in Evenmark's CPU seconds."""

import gc
from functools import partial

from benchmarks.lms import STUDENTS, main, measure


def run(lms) -> None:
    from django.test import Client

    from assessment.lti.members import enrol
    from assessment.lti.values import LmsMember
    from evenmark.services.courses import create_course
    from tests.assessment.lti.launching import signed_launch
    from tests.exams import open_exam
    from tests.factories import url, user
    from tests.lms import rows
    from tests.lms.platform import LEARNER

    teacher, there, teaching = user("ito"), lms.add_course(), Client()
    exam = open_exam(create_course("Writing", teacher), students=0, raters=1)
    rows.admit(lms)
    context = rows.tie(lms, there, exam.course)
    activity = there.activities[rows.link(lms, context, exam).link_id]
    people = [LmsMember(f"u{at}", LEARNER, f"Student {at}", "", f"S{at}") for at in range(STUDENTS)]
    enrol(context, people)
    gc.collect()  # Or the rubbish of setting up is charged to whichever page comes next.
    for label, subject in (
        ("Warming up", "u1"),
        ("A known student", "u2"),
        ("A new student", "new"),
    ):
        there.enrol(subject, number=subject.replace("u", "S"))
        client = Client()
        form = signed_launch(client, lms, there, subject, activity)
        measure(label, lambda client=client, form=form: client.post(url("lti_launch"), form).url)
    teaching.force_login(teacher)
    teaching.get(url("index"))
    person = exam.course.people.first()
    for page, row in (
        ("members", exam.course),
        ("lti_connection", exam.course),
        ("lti_match", person),
    ):
        measure(f"The page {page}", partial(teaching.get, url(page, row)))


if __name__ == "__main__":
    main(run)
