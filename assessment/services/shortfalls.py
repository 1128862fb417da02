"""Why a deal cannot be completed, and what to relax."""

from collections import defaultdict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.dealing.deal import Shortfall
from assessment.formats.faults import listing
from assessment.services.spread import Spread, is_out


def explain(spread: Spread, shortfall: Shortfall, by_section: bool = False) -> list[str]:
    """A sentence or two for each obstacle; none if the deal is complete."""
    lines = _unstaffed(spread, shortfall.unstaffed, by_section) if shortfall.unstaffed else []
    if shortfall.unstaffed_extras and not lines:
        lines.append(
            _(
                "Too few scripts have a further rater who may mark them. Lower the share, add a "
                "rater, or remove a conflict of interest."
            )
        )
    if count := shortfall.beyond_room:
        why = ngettext(
            "There is no room for %(count)s marking. Raise the capacity of %(raters)s by "
            "%(count)s in all, add a rater, or ask for fewer markings.",
            "There is no room for %(count)s markings. Raise the capacity of %(raters)s by "
            "%(count)s in all, add a rater, or ask for fewer markings.",
            count,
        )
        full = listing([spread.raters[at] for at in shortfall.full], str)
        lines.append(why % {"count": count, "raters": full})
    return lines


def _unstaffed(spread: Spread, papers: tuple[int, ...], by_section: bool) -> list[str]:
    pool, exam = spread.pool, spread.exam
    rows = exam.examinees.values_list("pk", "code", "section")
    codes = {pk: (code, section) for pk, code, section in rows}
    tasks = dict(exam.tasks.values_list("pk", "name"))
    causes: dict[str, list[str]] = defaultdict(list)
    for at in papers:
        paper, (task, examinee) = pool.papers[at], spread.keys[at]
        panel, (code, section) = pool.panels[paper.panel], codes[examinee]
        if by_section and not section:
            cause = _("These examinees are in no section: %(scripts)s. Give them one.")
        elif by_section:
            cause = _(
                "Too few raters of their section may mark: %(scripts)s. Give the section another "
                "rater on the People tab, or ask for fewer raters a script."
            )
        elif any(panel[rater] for rater in pool.conflicts.get(examinee, ())):
            cause = _(
                "Conflicts of interest or own work leave too few raters for: %(scripts)s. Remove "
                "a conflict, add a rater, or ask for fewer raters a script."
            )
        else:
            cause = _(
                "Too few raters are left for: %(scripts)s. Add a rater to the exam or the task, "
                "or ask for fewer raters a script."
            )
        place = [section] * (by_section and bool(section)) + [tasks[task]] * (len(tasks) > 1)
        causes[cause].append(f"{code} ({', '.join(place)})" if place else code)
    lines = [cause % {"scripts": listing(names, str)} for cause, names in causes.items()]
    outside = [
        rater for rater in spread.raters if rater.pk not in spread.accounts and not is_out(rater)
    ]
    if outside:
        why = _("Nothing is dealt to raters with no account: %(raters)s. Invite them first.")
        lines.append(why % {"raters": listing(outside, str)})
    short = {spread.keys[at][0] for at in papers}
    writing = {rater for task, rater in spread.answering if task in short}
    if peers := [rater for rater in spread.raters if rater.pk in writing]:
        why = _("These peers are dealt nothing until they hand in or run out of time: %(raters)s.")
        lines.append(why % {"raters": listing(peers, str)})
    return lines
