"""Creating, locking and deleting exams."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Marking, Revision
from assessment.signals import marks_changed
from evenmark.errors import InputError
from evenmark.models import Course, User
from evenmark.services.audit import record, register_action

DELETED = register_action(
    "exam.deleted", gettext_lazy("Deleted “%(subject)s” and its %(markings)s markings")
)


def lock_course(course: Course) -> None:
    """People and names span exams, so whoever changes them takes this lock, before any exam's."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)


def lock_exam(exam: Exam) -> Exam:
    """The exam as it now stands, which nobody else can change until the transaction ends."""
    # `no_key` lets a student's save point at the exam meanwhile. Otherwise the two could deadlock.
    locked = Exam.objects.select_for_update(no_key=True).filter(pk=exam.pk).first()
    if locked is None:
        raise InputError(_("This exam has just been deleted."))
    return locked


def note_change(exam: Exam) -> None:
    """Record, under the lock, that the marks or rubric differ from what any run so far has seen."""
    exam.marks_version += 1
    exam.save(update_fields=["marks_version"])
    marks_changed.send(Exam, exam=exam)


@transaction.atomic
def create_exam(course: Course, name: str) -> Exam:
    check_name_is_free(course, name)
    return Exam.objects.create(course=course, name=name)


@transaction.atomic
def delete_exam(exam: Exam, author: User) -> None:
    """Delete the exam with its marks, files and runs. The course's trail keeps a line."""
    exam = lock_exam(exam)
    markings = Marking.objects.filter(task__exam=exam)
    record(exam.course, author, DELETED, exam, markings=markings.count())
    # One statement, where the cascade would load every row.
    Revision.objects.filter(marking__in=markings).delete()
    exam.delete()


def check_name_is_free(course: Course, name: str) -> None:
    lock_course(course)
    if course.exams.filter(name=name).exists():
        raise InputError(
            _(
                "This course already has an exam named “%(name)s”. Choose another name, or open "
                "that exam to add marks to it."
            )
            % {"name": name}
        )
