"""A course with a row in every table, all of whose text has a word that no outsider may meet.

A new model needs a row here, and a new URL parameter needs a value in `ids`.
"""

from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils import timezone

from assessment.grading import RAW, Rule
from assessment.models import Assignment, DealingChoice, Exam, Marking, ScriptFile
from assessment.services import drafts
from assessment.services.appeals import ask_for_review
from assessment.services.batches import create_batch
from assessment.services.collecting import upload_for
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.grading import set_rule
from assessment.services.invitations import invite_again
from assessment.services.library import copy_rubric
from assessment.services.practice import offer_practice
from assessment.services.rosters import hold_roster
from assessment.services.saved_comments import save_comment
from assessment.services.set_grades import set_grade
from evenmark.models import Course, Role, User
from evenmark.services.courses import create_course
from evenmark.tables import Source
from itembank.models import DuplicatePair, ItemVersion
from itembank.services.acceptance import accept
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.files import keep_image
from scoring.archive import pack
from scoring.models import AcceptedCase, RaterFeedback, RubricLabels, SupersededRun
from scoring.reports.raters.portraits import Portraits
from scoring.services.regrading import request_regrading
from tests import factories, grades
from tests.evenmark.admin.answer_rows import answer_rows
from tests.evenmark.admin.assembly_rows import assembly_rows
from tests.evenmark.admin.lms_rows import lms_rows
from tests.evenmark.admin.sync_rows import sync_rows
from tests.evenmark.admin.world_drills import furnish_drills
from tests.evenmark.admin.world_estimates import furnish_estimates
from tests.exams import assigned, member, open_exam
from tests.handins import photo, upload
from tests.marking import practice_script, state
from tests.scoring.reports.made_up import small

EVERYTHING = Disclosure(True, True, True, True, True)
STUDENTS = ("writer", "classmate", "invitee")
RATERS = ("dealt", "colleague", "undealt", "excluded", "removed", "withdrawn")
"""Named for how they stand to the writer's script. Only the colleague has marked it."""


@dataclass
class World:
    course: Course
    exam: Exam
    """Being marked, blind, and set to show its students everything once it is released."""
    users: dict[str, User]
    ids: dict[str, object]


def furnish(word):
    teacher = factories.user(f"{word}-teacher")
    course = create_course(f"{word} course", teacher)
    exam = _exam(course, word)
    users = {"teacher": teacher} | _people(exam, word)
    ids = {"course_id": course.pk, "membership_id": course.memberships.get(user=teacher).pk}
    ids |= _scripts(exam, word, teacher) | _marking(exam, word, teacher)
    ids |= _released(course, word, teacher) | _bank(course, word, teacher)
    ids |= lms_rows(exam, word, teacher)
    ids |= sync_rows(course, word, teacher)
    ids |= assembly_rows(course, word, teacher)
    furnish_estimates(ids["bank_id"])
    ids |= furnish_drills(course, word, users)
    ids |= answer_rows(course, word, teacher, ids)
    return World(course, exam, users, ids)


def _exam(course, word):
    exam = open_exam(course, students=0, raters=0, name=f"{word} exam")
    exam.tasks.update(name=f"{word} task", prompt=f"<p>{word} question</p>")
    exam.tasks.get().prompt_files.create(name=f"{word}.png", content=word.encode())
    DealingChoice.objects.create(exam=exam)
    return exam


def _people(exam, word):
    users = {}
    for rows, role, names in (
        (exam.examinees, Role.STUDENT, STUDENTS),
        (exam.raters, Role.RATER, RATERS),
    ):
        for name in names:
            known = f"{word}-{name}"
            if name != "invitee":
                users[name] = member(exam.course, f"{known}-account", role)
            details = {"name": f"{known}-name", "email": f"{known}@example.org"}
            rows.create(code=known, user=users.get(name), **details)
    return users


def _scripts(exam, word, teacher):
    task, (writer, classmate, invitee) = exam.tasks.get(), exam.examinees.order_by("pk")
    name = writer.code
    upload_for(task, writer, [upload(f"{name}.txt", f"{word}-replaced")], teacher)
    files = [upload(f"{name}.jpg", photo()), upload(f"{name}.txt", f"{word}-work")]
    files.append(upload(f"{name}.svg", f"<svg onload='run()'>{word}-work</svg>"))
    upload_for(task, writer, files, teacher, replace=True)
    upload_for(task, classmate, [upload("a.txt", f"{word}-other")], teacher)
    script = writer.scripts.get()
    roster = Source(f"{word}.csv", f"ID,Name\n{word}-1,{word}".encode())
    return {
        "exam_id": exam.pk,
        "task_id": task.pk,
        "rubric_id": copy_rubric(task.rubric, teacher).pk,
        "examinee_id": writer.pk,
        "script_id": script.pk,
        "formerscript_id": script.formers.get().pk,
        "file_key": ScriptFile.objects.filter(script=script).first().key,
        "number": 1,
        "batch_id": create_batch(task, [upload(f"{invitee.code}.txt", f"{word}-batched")]).pk,
        "roster_id": hold_roster(exam, roster).pk,
        "token": invite_again(invitee, teacher).token,
    }


def _marking(exam, word, teacher):
    given = {
        name: assigned(exam, f"{word}-writer", f"{word}-{name}")
        for name in RATERS
        if name != "undealt"
    }
    dealt, colleague = given["dealt"], given["colleague"]
    grades.submit(colleague, 4, 3, overall=f"{word}-feedback")
    grades.mark(exam, f"{word}-classmate", f"{word}-undealt", 1, 2, overall=f"{word}-remark")
    drafts.save_draft(dealt, state(dealt, "2", overall=f"{word}-draft"), 0, "one")
    practice = practice_script(exam, teacher, 2, 2, why=f"{word}-agreed")
    offer_practice([colleague.rater])
    grades.submit(practice.assignments.get(), 1, 1)
    exam.raters.filter(pk=given["excluded"].rater_id).update(excluded=True)
    exam.course.memberships.filter(user=given["removed"].rater.user).delete()
    Assignment.objects.filter(pk=given["withdrawn"].pk).update(state=Assignment.State.WITHDRAWN)
    set_rule(exam, Rule(score=RAW), teacher, f"{word}-reason")
    set_disclosure(exam, EVERYTHING, teacher)
    feedback = RaterFeedback.objects.create(
        rater=dealt.rater,
        run_number=1,
        portrait=pack(Portraits(small())[0]),
        note=f"{word}-advice",
        created_at=timezone.now(),
    )
    return {
        "rater_id": dealt.rater_id,
        "raterfeedback_id": feedback.pk,
        "assignment_id": dealt.pk,
        "marking_id": Marking.objects.get(rater=colleague.rater).pk,
        "savedcomment_id": save_comment(dealt.rater, None, f"{word}-kept").pk,
        "agreedmarks_id": practice.agreed.pk,
    }


def _released(course, word, teacher):
    """A second exam, whose marks came by file."""
    marks = f"examinee,rater,{word} A,{word} B\n{word} 1,{word} R,1,2\n{word} 2,{word} R,2,1"
    rubric = f"criterion,levels\n{word} A,1-2\n{word} B,1-2"
    exam = factories.imported(course, teacher, marks, name=f"{word} resit", rubric=rubric)
    run = factories.finished_run(exam, teacher, replace(small(), calibration={"note": word}))
    first, second = exam.examinees.all()
    set_rule(exam, Rule(score=RAW), teacher, f"{word}-reason")
    set_disclosure(exam, EVERYTHING, teacher)
    set_grade(second, Decimal(4), f"{word}-reason", teacher)
    AcceptedCase.objects.create(examinee=second, reason=word, created_at=timezone.now())
    RubricLabels.objects.create(exam=exam, intended={"Style": f"{word}-group"})
    SupersededRun.objects.create(exam=exam, former_id=run.pk + 500, number=0)
    grades.release(exam, teacher)
    request_regrading(exam)
    return {
        "upload_id": factories.uploaded(course, teacher, marks, file=f"{word}.csv").pk,
        "run_id": run.pk,
        "name": "examinees.csv",
        "release_id": exam.releases.get().pk,
        "appeal_id": ask_for_review(first, f"{word}-appeal", teacher).pk,
    }


def _bank(course, word, teacher):
    questions = f"$CATEGORY: {word}\n\n" + "".join(
        f"// [tag:{word}]\n{word} {fruit}? {{=yes ~no}}\n\n"
        for fruit in ("red apples", "red apples", "green pears", "ripe pears")
    )
    bank = factories.imported_bank(course, teacher, questions, name=f"{word} bank")
    proposal = factories.organised(bank, teacher)
    accept(proposal, teacher)
    digest, extension = keep_image(bank, "figure.svg", word.encode()).split(".")
    return {
        "bank_id": bank.pk,
        "item_id": bank.items.first().pk,
        "version_id": ItemVersion.objects.filter(item__bank=bank).first().pk,
        "category_id": bank.categories.first().pk,
        "proposal_id": proposal.pk,
        "node": 1,
        "pair_id": DuplicatePair.objects.get(first__bank=bank).pk,
        "import_id": factories.bank_plan(course, questions, file=f"{word}.gift").upload.pk,
        "export_id": export_bank(bank, ExportChoices("gift"), teacher).pk,
        "digest": digest,
        "extension": extension,
    }
