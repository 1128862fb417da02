"""What a worker does to make a proposal, or to split one of its categories."""

import time

from django.utils.translation import gettext as _

from evenmark.models import Job
from itembank.corrections import carry_over, corrected_since, graft, split_into
from itembank.engine.options import OnProgress, Options, Progress
from itembank.models import Bank, Proposal
from itembank.outline import Outline
from itembank.services.analyses import Analyses, questions_of
from itembank.services.banks import lock_bank, note_change
from itembank.services.categories import own_outline
from itembank.services.indexing import Save, share_of
from itembank.services.proposals import correcting, proposed_outline

READING_SHARE = 0.5
WAIT_SECONDS = 0.5


def organise(proposal: Proposal, on_progress: OnProgress) -> Save:
    """Run the engine, and return the step that saves its tree with the corrections made so far."""
    from itembank.engine.api import organize

    bank = proposal.bank
    analyses = _analyses(bank, share_of(on_progress, 0, READING_SHARE))
    found = organize(
        questions_of(bank, analyses.digests),
        Options(**proposal.options),
        share_of(on_progress, READING_SHARE, 1),
        list(analyses.of(analyses.digests).values()),
    )
    outline = Outline()
    graft(outline, found.tree)
    places = zip(found.ids, found.coordinates.tolist(), strict=True)
    points = [[int(item), round(x, 4), round(y, 4)] for item, (x, y) in places]

    def save() -> None:
        lock_bank(bank)
        analyses.save()
        earlier = list(bank.proposals.exclude(pk=proposal.pk))
        own = own_outline(bank, retired=False)
        if proposal.keeps_corrections:
            # Until a proposal is accepted, the bank's own tree holds no correction of one.
            if is_accepted := bank.acceptances.exists():
                carry_over(own, outline)
            for each in earlier:
                if not each.accepted:
                    carry_over(proposed_outline(each), outline)
                    if is_accepted and each.own_tree:
                        carry_over(corrected_since(Outline.unpacked(each.own_tree), own), outline)
        jobs = [job for each in earlier for job in (each.job_id, each.split_job_id) if job]
        Job.objects.filter(pk__in=jobs).delete()
        proposal.steps.create(outline=outline.packed())
        Proposal.objects.filter(pk=proposal.pk).update(
            points=points, semantic=found.semantic, own_tree=own.packed()
        )
        note_change(bank)

    return save


def split_category(proposal: Proposal, on_progress: OnProgress) -> Save:
    from itembank.engine.api import split

    key, outline = proposal.split_request["node"], proposed_outline(proposal)
    analyses = _analyses(proposal.bank, on_progress)
    members = analyses.of(item for item in outline.items(key) if item in analyses.digests)
    parts = split(members, proposal.split_request["parts"], proposal.options["seed"])
    correction = _("Split “%(name)s”") % {"name": outline.nodes[key].name}

    def save() -> None:
        analyses.save()
        with correcting(proposal, correction) as latest:
            split_into(latest, key, parts)

    return save


def _analyses(bank: Bank, on_progress: OnProgress) -> Analyses:
    """Just after an import another worker is reading the same items, so wait for its results."""
    indexing = Job.objects.filter(pk=bank.index_job_id or 0, state=Job.State.RUNNING)
    while job := indexing.exclude(stage="filing").first():
        on_progress(Progress("reading", job.fraction))
        time.sleep(WAIT_SECONDS)
    return Analyses(bank, on_progress)
