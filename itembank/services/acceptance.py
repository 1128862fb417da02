"""Making a proposal the bank's own tree, and undoing that."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature
from itembank.models import Bank, BankItem, Proposal
from itembank.outline import Outline
from itembank.services.banks import lock_bank
from itembank.services.categories import own_outline, store_outline
from itembank.services.proposals import locked, proposed_outline

ACCEPTED = register_action(
    "proposal.accepted", gettext_lazy("Accepted the proposed categories of “%(subject)s”")
)
UNDONE = register_action(
    "proposal.undone", gettext_lazy("Put back the earlier categories of “%(subject)s”")
)
ACCEPTANCES_KEPT = 5


@transaction.atomic
def accept(proposal: Proposal, author: User) -> None:
    """File every item as proposed. Categories that this leaves empty are deleted."""
    proposal, bank = locked(proposal), proposal.bank
    if proposal.accepted:
        raise InputError(_("This proposal has been accepted already."))
    proposed, before, outline = proposed_outline(proposal), own_outline(bank), own_outline(bank)
    made = _copy_nodes(proposed, outline)
    for item, key in proposed.places.items():
        outline.file([item], made[key], pin=item in proposed.pinned)
    # A retired item is no reason to keep an old category.
    retired = bank.items.filter(state=BankItem.State.RETIRED).values_list("pk", flat=True)
    staying = set(made.values())
    outline.file([item for item in retired if outline.places.get(item) not in staying], None)
    outline.prune(spared=staying)
    store_outline(bank, outline)
    after = own_outline(bank).packed()
    bank.acceptances.create(before=before.packed(), after=after, **signature(author))
    old = list(bank.acceptances.values_list("pk", flat=True)[ACCEPTANCES_KEPT:])
    bank.acceptances.filter(pk__in=old).delete()
    Proposal.objects.filter(pk=proposal.pk).update(accepted=True, own_tree=after)
    record(bank.course, author, ACCEPTED, bank)


@transaction.atomic
def undo_acceptance(bank: Bank, author: User) -> None:
    """Bring back the categories from before. An item that was moved since stays where it is."""
    acceptance = lock_bank(bank).acceptances.first()
    if acceptance is None:
        raise InputError(_("There is no accepted proposal to undo."))
    before, after = Outline.unpacked(acceptance.before), Outline.unpacked(acceptance.after)
    outline = own_outline(bank)
    added_since = outline.nodes.keys() - after.nodes.keys()
    restored = _copy_nodes(before, outline)
    for item in before.places.keys() | after.places.keys():
        if item not in outline.pinned or outline.places.get(item) == after.places.get(item):
            place = restored[before.places[item]] if item in before.places else None
            outline.file([item], place, pin=item in before.pinned)
    outline.prune(spared=[*restored.values(), *added_since])
    store_outline(bank, outline)
    acceptance.delete()
    bank.proposals.update(accepted=False, own_tree=own_outline(bank).packed())
    record(bank.course, author, UNDONE, bank)


def _copy_nodes(source: Outline, target: Outline) -> dict[int, int]:
    """Give the target each of the source's paths. Returns where each node is in the target."""
    made: dict[int, int] = {}
    for key in source.walk():
        node = source.nodes[key]
        made[key] = target.child(node.name, None if node.parent is None else made[node.parent])
        target.nodes[made[key]].corrected = node.corrected
    return made
