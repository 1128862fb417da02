"""The demo's accounts and sample course, made through the services that the pages use."""

from importlib.resources import files

from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils.crypto import salted_hmac

from assessment.services.imports import carry_out, plan_import
from assessment.services.uploads import create_upload
from evenmark.models import Course, User
from evenmark.services.courses import create_course
from evenmark.tables import Source
from evenmark_site.demo.exams import add_essay, add_talk
from evenmark_site.demo.revision import put_to_use
from evenmark_site.demo.staging import Cast
from evenmark_site.sample import sample_marks, sample_rubric
from itembank.engine.options import Options as BankOptions
from itembank.models import Bank
from itembank.services import imports
from itembank.services.proposals import start_organising

SIGN_INS = {
    "instructor": "runs the course",
    "rater": "has essays left to mark",
    "student": "has a grade to read, an essay to write, and questions to practise",
}


def demo_password() -> str:
    """It follows from the secret key, so no two installations share one."""
    return salted_hmac("evenmark.demo", "", algorithm="sha256").hexdigest()[:12]


@transaction.atomic
def prepare_demo() -> bool:
    """Let the `SIGN_INS` in, and make the sample course if it is new. Returns whether it was."""
    is_new = not get_user_model().objects.exists()
    cast = Cast(*map(_account, SIGN_INS))
    if is_new:
        author = cast.instructor
        course = create_course("Academic Writing (sample course, made-up data)", author)
        upload = create_upload(course, None, [sample_marks(120, seed=3)], sample_rubric(), author)
        carry_out(plan_import(upload), author, name="Midterm essay (made-up, uploaded)")
        add_talk(course, cast)
        add_essay(course, cast)
        science = _add_bank(course, "General science (made-up questions)", author, "science.gift")
        start_organising(science, BankOptions(), author)
        _add_bank(course, "情報の基礎 (made-up questions)", author, "joho.gift")
        skills = _add_bank(course, "Writing skills (made-up questions)", author, "writing.gift")
        put_to_use(skills, author)
    return is_new


def _account(username: str) -> User:
    user = get_user_model().objects.get_or_create(username=username)[0]
    if not (user.password and user.check_password(demo_password())):
        user.set_password(demo_password())
        user.save()
    return user


def sample_bank(file: str) -> Source:
    return Source(file, files("evenmark_site").joinpath("sample_banks", file).read_bytes())


def _add_bank(course: Course, name: str, author: User, file: str) -> Bank:
    upload = imports.hold_file(course, None, sample_bank(file))
    return imports.carry_out(imports.plan_import(upload, imports.ImportChoices()), author, name)
