"""Marking as the scoring form does it, for the tests of the form and of practice scripts."""

from assessment.models import Assignment, Criterion, Level, Revision, Script
from assessment.services.marking import form_stamp
from assessment.services.practice import save_practice
from assessment.services.scales import criteria_of
from evenmark.services.audit import signature
from tests.factories import url


def keyed(task, *values, overall=None):
    """The values by the ids of the task's criteria, in order. None leaves one out."""
    keys = [*(str(each.pk) for each in criteria_of(task))][: len(values)]
    pairs = [*zip(keys, values, strict=True), ("", overall)]
    return {key: value for key, value in pairs if value is not None}


def state(assignment, *marks, overall=None):
    task = assignment.script.task
    return {"marks": keyed(task, *marks), "comments": keyed(task, overall=overall)}


def send(client, action, assignment, form, version=0, tab="one", **extra):
    script = Script.objects.get(pk=assignment.script_id)
    stamp = form_stamp(script, criteria_of(script.task))
    body = {"version": version, "state": form, "stamp": stamp} | extra
    address = f"{url(f'mark_{action}', assignment)}?tab={tab}"
    return client.post(address, body, content_type="application/json")


def revisions():
    """The marks of every revision there is, oldest first, in the rubric's order."""
    rows = Revision.objects.order_by("pk").values_list("marks", flat=True)
    return [[marks[key] for key in sorted(marks, key=int)] for marks in rows]


def add_criterion(task, name, lowest, highest, levels=(), **fields):
    criterion = Criterion.objects.create(
        rubric=task.rubric,
        name=name,
        position=task.criteria.count(),
        minimum=lowest,
        maximum=highest,
        **fields,
    )
    Level.objects.bulk_create(Level(criterion=criterion, points=each) for each in levels)
    task.criteria.add(criterion)
    return criterion


def practice_script(exam, author, *marks, why="Sound, but thin."):
    task = exam.tasks.first()
    return save_practice(task, keyed(task, *marks), keyed(task, why), author, text="A sample.")


def withdraw(assignment):
    Assignment.objects.filter(pk=assignment.pk).update(state=Assignment.State.WITHDRAWN)


def release(exam):
    exam.releases.create(number=1, frozen_rule={}, frozen_names={}, **signature(None))
