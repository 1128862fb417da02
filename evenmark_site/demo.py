"""The demo's account and sample course, made through the services that the pages use."""

from importlib.resources import files

from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils.crypto import salted_hmac

from assessment.models import Exam
from assessment.services.imports import carry_out, plan_import
from assessment.services.uploads import create_upload
from evenmark.models import Course, User
from evenmark.services.courses import create_course
from evenmark.tables import Source
from evenmark_site.sample import sample_marks, sample_rubric
from itembank.engine.options import Options as BankOptions
from itembank.models import Bank
from itembank.services import imports
from itembank.services.proposals import start_organising
from scoring.engine.options import Options
from scoring.services.runs import start_run

USERNAME = "instructor"


@transaction.atomic
def prepare_demo() -> str:
    """Make the sample course the first time. Returns the password, which is this folder's own."""
    password = salted_hmac("evenmark.demo", "", algorithm="sha256").hexdigest()[:12]
    user, is_new = get_user_model().objects.get_or_create(username=USERNAME)
    if not user.check_password(password):
        user.set_password(password)
        user.save()
    if is_new:
        course = create_course("Academic Writing (sample course, made-up data)", user)
        _add_exam(course, "Final essay (made-up marks, for you to score)", user, 80, seed=2)
        midterm = _add_exam(course, "Midterm essay (made-up marks)", user, 120, seed=3)
        start_run(midterm, Options(), user)
        science = _add_bank(course, "General science (made-up questions)", user, "science.gift")
        start_organising(science, BankOptions(), user)
        _add_bank(course, "情報の基礎 (made-up questions)", user, "joho.gift")
    return password


def _add_exam(course: Course, name: str, author: User, students: int, seed: int) -> Exam:
    upload = create_upload(course, None, [sample_marks(students, seed)], sample_rubric(), author)
    return carry_out(plan_import(upload), author, name=name)


def sample_bank(file: str) -> Source:
    return Source(file, files("evenmark_site").joinpath("sample_banks", file).read_bytes())


def _add_bank(course: Course, name: str, author: User, file: str) -> Bank:
    upload = imports.hold_file(course, None, sample_bank(file))
    return imports.carry_out(imports.plan_import(upload, imports.ImportChoices()), author, name)
