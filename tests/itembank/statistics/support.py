from dataclasses import replace

from evenmark.models import Job
from evenmark.tables import Source
from evenmark.tasks import run_job
from itembank.models import Answer
from itembank.services.answer_imports import import_answers
from itembank.services.answer_plans import AnswerChoices, plan_answers
from itembank.services.counting import counted_answers, histories
from scoring.services.calibrating import JOB_KIND, catch_up
from tests.itembank.bank.support import edit, latest
from tests.scoring.engine.quizzes import sit_quiz

QUESTIONS = """// [id:cell]
::Organelle:: Which organelle carries out photosynthesis? {~Nucleus =Chloroplast ~Vacuole}

// [id:gas]
::Gas:: Which gas do plants give off? {=Oxygen ~Argon ~Carbon dioxide, mostly}

// [id:sun]
::Sun:: The sun is a planet. {F}

// [id:unit]
::Unit:: What is the unit of force? {=newton}

// [id:metals]
::Metals:: Which are metals? {~%50%Iron ~%50%Tin, white ~%-100%Neon}

// [id:sum]
::Sum:: What is 1 + 1? {~1 ~3 =2}
"""


def plan(bank, text, file="quiz.csv", **choices):
    content = text if isinstance(text, bytes) else text.encode()
    return plan_answers(bank, Source(file, content), AnswerChoices(**choices))


def imported(bank, author, text, **choices):
    return import_answers(plan(bank, text, **choices), author)


def credits_of(made):
    """By the item's id, what each student earned, in the file's order."""
    found = {}
    for _row, candidate, marked in sorted(made.answers(), key=lambda each: each[0]):
        found.setdefault(candidate.item.id, []).append(marked.credit)
    return found


def faults_of(made):
    return {match.asked.heading: match.fault for match in made.matches if match.fault}


def counted(item):
    known = histories(item.bank.items.all())
    return list(counted_answers(Answer.objects.filter(item=item), known)[item.pk].values())


def rekey(item, author, *credits):
    item.refresh_from_db()
    pairs = zip(latest(item).choices, credits, strict=True)
    return edit(item, author, choices=tuple(replace(each, credit=n) for each, n in pairs))


def calibrate(bank):
    """Be the worker."""
    catch_up(bank)
    while job := Job.objects.filter(kind=JOB_KIND, state=Job.State.QUEUED).first():
        run_job(job.pk)
        assert Job.objects.get(pk=job.pk).state == Job.State.DONE
        catch_up(bank)


def quiz_files(students=120, items=12):
    """A bank, and a table of the letters chosen. A is right, but the first item's key is not A."""
    quiz = sit_quiz(3, students, items, miskeyed=1)
    questions = "".join(
        f"// [id:q{n}]\nMade-up question {n}? {{"
        + " ".join(f"{'=' if k == key else '~'}Option {'ABCD'[k]}{n}" for k in range(4))
        + "}\n\n"
        for n, key in enumerate(quiz.key)
    )
    cells = [[f"s{n}", *[""] * items] for n in range(students)]
    for student, item, chosen in zip(quiz.student, quiz.item, quiz.chosen, strict=True):
        cells[student][1 + item] = "ABCD"[chosen]
    rows = [["student", *(f"q{n}" for n in range(items))], *cells]
    return quiz, questions, "\n".join(map(",".join, rows))
