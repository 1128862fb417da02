"""Asking for a test's forms, asking again, and the job that picks them."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import cancel_job, start_job
from itembank.engine.assembly.refusals import check_counts
from itembank.engine.knowledge import Knowledge
from itembank.engine.options import OnProgress, Progress
from itembank.models import Assembly, Bank, BankItem, FormItem
from itembank.services.analyses import Analyses
from itembank.services.banks import lock_bank
from itembank.services.blueprints import Blueprint, candidates, usable_items
from itembank.services.categories import category_tree
from itembank.services.indexing import share_of

ASSEMBLE_JOB = "itembank.assemble"
STARTED = register_action("assembly.started", gettext_lazy("Started assembling “%(subject)s”"))
CANCELLED = register_action(
    "assembly.cancelled", gettext_lazy("Cancelled the assembling of “%(subject)s”")
)
DELETED = register_action(
    "assembly.deleted", gettext_lazy("Deleted the test “%(subject)s”, which frees its items")
)


@transaction.atomic
def create_assembly(bank: Bank, name: str, blueprint: Blueprint, author: User) -> Assembly:
    """Start picking the forms. What counting alone rules out is refused at once."""
    return reassemble(bank.assemblies.create(name=name), name, blueprint, author)


@transaction.atomic
def reassemble(assembly: Assembly, name: str, blueprint: Blueprint, author: User) -> Assembly:
    """Pinned items keep their places, and the present forms stand until new ones are found."""
    assembly = lock_assembly(assembly)
    bank, previous = assembly.bank, assembly.job
    if bank.assemblies.exclude(pk=assembly.pk).filter(name=name).exists():
        raise InputError(_("This bank has a test called “%(name)s”.") % {"name": name})
    pins = assembly.places.filter(pinned=True)
    if stale := pins.exclude(item__state=BankItem.State.APPROVED).first():
        why = _("“%(item)s” is pinned in form %(form)d, but is no longer approved. Unpin it.")
        raise InputError(why % {"item": stale.item, "form": stale.form})
    blueprint.check_categories(tree := category_tree(bank))
    demands = blueprint.demands(tree, pins.values_list("form", "item"))
    if not (usable := candidates(bank, usable_items(bank), tree)):
        raise InputError(_("Tests are made of approved items, and this bank has none yet."))
    check_counts(usable, demands)
    assembly.name, assembly.asked = name, blueprint.packed()
    assembly.job = start_job(ASSEMBLE_JOB, bank.course)
    assembly.save()
    if previous:
        previous.delete()
    record(bank.course, author, STARTED, assembly, blueprint=assembly.asked)
    return assembly


@transaction.atomic
def cancel_assembling(assembly: Assembly, author: User) -> bool:
    cancelled = assembly.job is not None and cancel_job(assembly.job)
    if cancelled:
        record(assembly.bank.course, author, CANCELLED, assembly)
    return cancelled


@transaction.atomic
def delete_assembly(assembly: Assembly, author: User) -> None:
    """Its job goes too, so a worker that is busy with it stops."""
    bank = lock_bank(assembly.bank)
    rows = bank.assemblies.filter(pk=assembly.pk)
    Job.objects.filter(pk__in=rows.values("job")).delete()
    if rows.delete()[0]:
        record(bank.course, author, DELETED, assembly)


def lock_assembly(assembly: Assembly) -> Assembly:
    """The assembly as it stands, if its forms may be changed now."""
    current = lock_bank(assembly.bank).assemblies.filter(pk=assembly.pk).first()
    if current is None:
        raise InputError(_("This test has been deleted."))
    if current.is_busy:
        raise InputError(_("The forms are being assembled. Wait for that, or cancel it."))
    if not current.holds_items:
        raise InputError(_("This exam is over. To change its forms, hold its items again."))
    return current


def pick_forms(assembly: Assembly, on_progress: OnProgress) -> Callable[[], object]:
    """Do the job's work, and return the step that saves it."""
    from itembank.engine.assembly.api import assemble  # Web processes do without the solver.

    bank, started, blueprint = assembly.bank, timezone.now(), Blueprint.unpacked(assembly.asked)
    versions = dict(bank.items.values_list("pk", "version"))
    analyses = Analyses(bank, share_of(on_progress, 0, 0.2))
    knowledge = Knowledge.of(
        analyses.of(analyses.digests),
        lambda done: on_progress(Progress("neighbours", 0.2 + 0.5 * done)),
    )
    blueprint.check_categories(tree := category_tree(bank))
    read = versions.keys() & analyses.digests.keys()
    usable = [each for each in candidates(bank, usable_items(bank), tree) if int(each.id) in read]
    pins = sorted(assembly.places.filter(pinned=True).values_list("form", "item"))
    forms = assemble(
        usable, blueprint.demands(tree, pins), knowledge, share_of(on_progress, 0.7, 1)
    )
    order = {tree.path(key): at for at, key in enumerate(tree.walk())}
    standing = {each.id: order.get(each.path, len(order)) for each in usable}
    pinned = set(pins)
    places = [
        FormItem(
            assembly=assembly,
            form=form,
            item_id=item,
            version=versions[item],
            pinned=(form, item) in pinned,
        )
        for form, items in enumerate(forms.items, 1)
        for item in map(int, sorted(items, key=standing.__getitem__))
    ]

    def save() -> None:
        lock_bank(bank).assemblies.filter(pk=assembly.pk).update(
            met=assembly.asked,
            assembled_at=started,
            knowledge=knowledge.to_bytes(),
            shared=forms.shared,
            hurried=forms.hurried,
        )
        assembly.places.all().delete()
        FormItem.objects.bulk_create(places)

    return save
