"""A made-up bank whose knowledge is plain to see: twelve facts, each asked in two ways."""

from evenmark.tasks import run_job
from itembank.models import Assembly, BankItem
from itembank.services.assemblies import create_assembly, reassemble
from itembank.services.blueprints import Blueprint
from itembank.services.items import set_state
from tests.factories import imported_bank

FACTS = {
    "Biology/Cells": [
        ("organelle performs photosynthesis", "chloroplast"),
        ("molecule stores heredity", "DNA"),
        ("process divides somatic nuclei", "mitosis"),
    ],
    "Biology/Body": [
        ("gland secretes insulin", "pancreas"),
        ("bone forms thighs", "femur"),
        ("pigment reddens blood", "haemoglobin"),
    ],
    "Physics": [
        ("unit measures resistance", "ohm"),
        ("particle orbits atoms", "electron"),
        ("instrument records earthquakes", "seismograph"),
    ],
    "Geography": [
        ("river crosses Egypt", "Nile"),
        ("desert covers Mongolia", "Gobi"),
        ("city governs Peru", "Lima"),
    ],
}
QUESTIONS = "".join(
    f"$CATEGORY: {category}\n\n"
    + "".join(
        f"Which {fact}? {{={key} ~none}}\n\n"
        f"A pupil wonders what {fact}. Tell her. {{={key} ~nothing ~all}}\n\n"
        for fact, key in facts
    )
    for category, facts in FACTS.items()
)


def approved_bank(course, author, text=QUESTIONS, **more):
    bank = imported_bank(course, author, text, **more)
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, author)
    return bank


def finished(assembly):
    run_job(assembly.job_id)
    return Assembly.objects.get(pk=assembly.pk)


def assembled(bank, author, forms=2, length=4, name="Midterm", seed=1, **asked):
    return finished(
        create_assembly(bank, name, Blueprint(forms, length, seed=seed, **asked), author)
    )


def assembled_again(assembly, author, forms=2, length=4, seed=2, **asked):
    blueprint = Blueprint(forms, length, seed=seed, **asked)
    return finished(reassemble(assembly, assembly.name, blueprint, author))


def keys(assembly, form):
    """Two items test the same knowledge if they have the same right answer."""
    return list(assembly.places.filter(form=form).values_list("item__answer", flat=True))


def category(bank, name):
    return bank.categories.get(name=name).pk
