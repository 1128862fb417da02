"""Organising a bank: starting, watching, correcting and accepting a proposal."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRefresh

from evenmark.admin.pages import faults_as_messages, faults_shown_on, find, posted
from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.rendering import render
from evenmark.services.jobs import recover_jobs
from itembank.admin.shell import STAGES, bank_page, bank_tab, cleaned
from itembank.admin.trees import correct, node_context, tree_context
from itembank.engine.options import DEFAULT_METHOD, METHODS, MOST_LEVELS, Options
from itembank.models import Bank, Proposal
from itembank.services import proposals
from itembank.services.acceptance import accept
from itembank.services.banks import in_use

METHOD_LABELS = {name: gettext_lazy(label) for name, label in METHODS.items()}
METHOD_LABELS[DEFAULT_METHOD] = gettext_lazy("Evenmark’s own (recommended)")


class OrganiseForm(forms.Form):
    method = forms.ChoiceField(label=gettext_lazy("Method"), choices=METHOD_LABELS.items())
    levels = forms.IntegerField(
        label=gettext_lazy("Levels of categories, at most"), min_value=1, max_value=MOST_LEVELS
    )
    groups = forms.IntegerField(
        label=gettext_lazy("Number of small groups, or of topics"),
        help_text=gettext_lazy("Leave it blank, and Evenmark works it out."),
        min_value=1,
        required=False,
    )
    afresh = forms.BooleanField(label=gettext_lazy("Forget my corrections"), required=False)


class SplitForm(forms.Form):
    parts = forms.IntegerField(
        label=gettext_lazy("Number of parts"), min_value=2, max_value=20, initial=2
    )


@site.page("banks/<int:bank_id>/organise/", "proposal", "GET POST")
def proposal_page(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    latest = bank.proposals.first()
    form = OrganiseForm(posted(request), initial=latest.options if latest else vars(Options()))
    if form.is_valid():
        asked = dict(form.cleaned_data)
        keep = not asked.pop("afresh")
        with faults_shown_on(form):
            proposals.start_organising(bank, Options(**asked), request.user, keep_corrections=keep)
            return redirect("evenmark:proposal", bank.pk)
    if job := proposals.busy_job(bank):
        return bank_tab(request, bank, "proposal", job=job, **progress_of(job, STAGES))
    proposal, count = proposals.current_proposal(bank), in_use(bank).count()
    return bank_tab(
        request,
        bank,
        "proposal",
        form=form,
        latest=latest,
        is_too_small=count < proposals.FEWEST_ITEMS,
        **_proposal_context(proposal, count) if proposal else {},
    )


@site.page("banks/<int:bank_id>/organise/progress/", "organise_progress")
def progress(request: HttpRequest, bank_id: int) -> HttpResponse:
    job = proposals.busy_job(find(request, Bank, bank_id))
    if job is None:
        return HttpResponseClientRefresh()
    recover_jobs()
    return render(request, "evenmark/admin/progress_bar.html", progress_of(job, STAGES))


@site.page("banks/<int:bank_id>/organise/cancel/", "cancel_organising", "POST")
def cancel(request: HttpRequest, bank_id: int) -> HttpResponse:
    cancelled = proposals.cancel_organising(find(request, Bank, bank_id), request.user)
    said = _("Cancelled. Nothing was changed.") if cancelled else _("It had already ended.")
    messages.info(request, said)
    return redirect("evenmark:proposal", bank_id)


@site.page("proposals/<int:proposal_id>/accept/", "accept_proposal", "POST")
def accept_proposal(request: HttpRequest, proposal_id: int) -> HttpResponse:
    proposal = find(request, Proposal, proposal_id)
    with faults_as_messages(request):
        accept(proposal, request.user)
        messages.success(request, _("These are now the bank’s categories."))
        return redirect("evenmark:categories", proposal.bank_id)
    return redirect(proposal)


@site.page("proposals/<int:proposal_id>/undo/", "undo_correction", "POST")
def undo(request: HttpRequest, proposal_id: int) -> HttpResponse:
    proposal = find(request, Proposal, proposal_id)
    with faults_as_messages(request):
        undone = proposals.undo_correction(proposal)
        messages.success(request, _("Undone: %(correction)s") % {"correction": undone})
    return redirect(proposal)


@site.page("proposals/<int:proposal_id>/categories/<int:node>/", "proposed_category", "GET POST")
def node_page(request: HttpRequest, proposal_id: int, node: int) -> HttpResponse:
    proposal, key = find(request, Proposal, proposal_id), -node
    if proposal != proposals.current_proposal(proposal.bank):
        raise Http404
    outline = proposals.proposed_outline(proposal)
    if key not in outline.nodes:
        messages.info(request, _("That category is no longer in the proposal."))
        return redirect(proposal)
    if request.method == "POST":
        with faults_as_messages(request):
            if request.POST.get("action") == "split":
                proposals.start_split(proposal, key, cleaned(SplitForm(request.POST))["parts"])
            else:
                changing = partial(proposals.correcting, proposal)
                messages.success(request, correct(request, outline, key, changing))
            if request.POST["action"] != "file":
                return redirect(proposal)
        return redirect(request.get_full_path())
    context = node_context(request, proposal.bank, outline, key)
    confidences = {item: confidence for item, _key, confidence in proposal.newcomers}
    for item, _place in context["rows"]:
        item.newcomer_confidence = confidences.get(item.pk)
    return bank_page(
        request,
        proposal.bank,
        "category",
        outline.nodes[key].name,
        trail=[proposal.bank.course, proposal.bank, proposal],
        tree_url=proposal.get_absolute_url(),
        split=SplitForm(),
        **context,
    )


def node_url(proposal: Proposal, key: int) -> str:
    """A proposal's nodes have ids below 0, which an address gives without the sign."""
    return reverse("evenmark:proposed_category", args=[proposal.pk, -key])


def _proposal_context(proposal: Proposal, item_count: int) -> dict[str, Any]:
    outline = proposals.proposed_outline(proposal)
    return {
        "proposal": proposal,
        "method": METHOD_LABELS.get(proposal.options["method"], proposal.options["method"]),
        "placed": len(outline.places),
        "unplaced": item_count - len(outline.places),
        "newcomers": len(proposal.newcomers),
        "has_categories": proposal.bank.categories.exists(),
        "correction": proposals.last_correction(proposal),
        **tree_context(proposal.bank, outline, partial(node_url, proposal)),
    }
