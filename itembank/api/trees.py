"""Organising a bank: asking for a proposed tree, reading it, and accepting it."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import JOB, Call, ModelSerializer, Serializer, Started, address, api, cancels
from evenmark.api.errors import Conflict
from evenmark.models import Job, User
from itembank.api.categories import CategorySerializer, described_nodes
from itembank.engine.options import METHODS, MOST_LEVELS, MOST_SEED, Options
from itembank.models import Bank, Proposal
from itembank.outline import Outline
from itembank.services import acceptance, proposals


class OrganiseSerializer(Serializer):
    method = serializers.ChoiceField(list(METHODS), default=Options.method)
    levels = serializers.IntegerField(min_value=1, max_value=MOST_LEVELS, default=Options.levels)
    groups = serializers.IntegerField(
        min_value=1, max_value=10**6, allow_null=True, default=None, help_text="Null works it out."
    )
    seed = serializers.IntegerField(min_value=0, max_value=MOST_SEED, default=Options.seed)


class NewTreeSerializer(OrganiseSerializer):
    keep_corrections = serializers.BooleanField(default=True)


class TreeSerializer(ModelSerializer):
    state = serializers.ChoiceField(Job.State.choices, source="job.state")
    options = OrganiseSerializer()

    class Meta:
        model = Proposal
        fields = ["id", "bank", "job", "state", "options", "accepted"]


class ProposedCategorySerializer(CategorySerializer):
    id = serializers.IntegerField(help_text="Below 0, and good only within this tree.")
    terms = serializers.ListField(child=serializers.CharField())


class ProposedPlaceSerializer(Serializer):
    item = serializers.IntegerField()
    category = serializers.IntegerField()
    path = serializers.ListField(child=serializers.CharField())


@api.list("banks/<int:bank_id>/trees/", TreeSerializer)
def list_trees(call: Call, bank_id: int) -> QuerySet[Proposal]:
    """List a bank's proposed trees, the latest first. Only the latest that finished is kept."""
    return call.find(Bank, bank_id).proposals.all()


@api.post("banks/<int:bank_id>/trees/", JOB, body=NewTreeSerializer)
def start_tree(call: Call, bank_id: int) -> Started:
    """Start organising a bank. Its own categories stay as they are until the tree is accepted."""
    bank = call.find(Bank, bank_id)
    asked = dict(call.sent)
    keep = asked.pop("keep_corrections")
    proposal = proposals.start_organising(bank, Options(**asked), call.user, keep_corrections=keep)
    return Started(proposal.job, address("read_tree", proposal))


@api.get("trees/<int:proposal_id>/", TreeSerializer)
def read_tree(call: Call, proposal_id: int) -> Proposal:
    """Read how a proposed tree stands."""
    return call.find(Proposal, proposal_id)


@api.list("trees/<int:proposal_id>/categories/", ProposedCategorySerializer)
def list_proposed_categories(call: Call, proposal_id: int) -> list[dict[str, Any]]:
    """List the proposed categories, parents first. Until the job is done, the answer is 409."""
    outline = _outline(call, proposal_id)
    return list(described_nodes(outline, Counter(outline.places.values())).values())


@api.list("trees/<int:proposal_id>/items/", ProposedPlaceSerializer)
def list_proposed_places(call: Call, proposal_id: int) -> list[dict[str, Any]]:
    """List where each item would go."""
    outline = _outline(call, proposal_id)
    paths = {key: outline.path(key) for key in outline.nodes}
    places = sorted(outline.places.items())
    return [{"item": item, "category": key, "path": paths[key]} for item, key in places]


@api.post("trees/<int:proposal_id>/accept/", TreeSerializer)
def accept_tree(call: Call, proposal_id: int) -> Proposal:
    """File every item as proposed. Categories that this leaves empty are deleted."""
    acceptance.accept(_finished(call, proposal_id), call.user)
    return read_tree(call, proposal_id)


@api.post("banks/<int:bank_id>/trees/undo/", None)
def undo_tree(call: Call, bank_id: int) -> None:
    """Bring back the categories from before the latest accepted tree."""
    acceptance.undo_acceptance(call.find(Bank, bank_id), call.user)


@cancels(proposals.ORGANISE_JOB)
def _cancel(job: Job, author: User) -> None:
    for proposal in Proposal.objects.filter(job=job):
        proposals.cancel_organising(proposal.bank, author)


def _finished(call: Call, proposal_id: int) -> Proposal:
    proposal = call.find(Proposal, proposal_id)
    if proposal.job.state != Job.State.DONE:
        raise Conflict(_("This tree’s job has not finished, so there is no tree to use."))
    return proposal


def _outline(call: Call, proposal_id: int) -> Outline:
    return proposals.proposed_outline(_finished(call, proposal_id))
