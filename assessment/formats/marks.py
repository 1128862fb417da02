"""Reading files of marks, from bytes to `Ratings`."""

from collections.abc import Sequence

from assessment.formats.assembly import assemble
from assessment.formats.choices import DEFAULT_CHOICES, Layout, ReadChoices, Role
from assessment.formats.entries import Entries
from assessment.formats.faults import Faults, listing
from assessment.formats.files import as_sheets, is_specification, open_file
from assessment.formats.layouts import Plan
from assessment.formats.parts import check_same_ids, name_parts, plan_file
from assessment.formats.reading import Preview, Reading
from assessment.formats.roles import check_chosen
from assessment.formats.unfolding import omissions, preview, unfold
from assessment.formats.words import fold
from assessment.ratings import Rubric
from evenmark.errors import InputError
from evenmark.tables import Source, limits
from evenmark.tables.delimited import Text
from evenmark.wording import gettext as _


def read_ratings(
    sources: Sequence[Source], rubric: Rubric | None = None, choices: ReadChoices = DEFAULT_CHOICES
) -> Reading:
    """Read all of the marks or none. Raises `Ambiguous` where `choices` must say more."""
    if not sources:
        raise InputError(_("Choose at least one file of marks."))
    name = sources[0].name if len(sources) == 1 else _("The set of files")
    limits.check_bytes(name, sum(len(source.content) for source in sources))
    faults, notes = Faults(), list[str]()
    entries, previews = _read_entries(sources, rubric, choices, faults, notes)
    check_chosen(choices, (column.heading for each in previews for column in each.columns))
    ratings, states = assemble(entries, rubric, choices, faults, notes)
    return Reading(ratings, tuple(previews), tuple(notes), states)


def _read_entries(
    sources: Sequence[Source],
    rubric: Rubric | None,
    choices: ReadChoices,
    faults: Faults,
    notes: list[str],
) -> tuple[Entries, list[Preview]]:
    files = [open_file(source, choices) for source in sources]
    for file in files:
        if isinstance(file, Text) and is_specification(file, choices):
            from assessment.formats.facets.reader import read_facets  # Few files need it.

            others = [other for other in files if other is not file]
            entries, shown = read_facets(file, others, choices, faults, notes)
            return entries, [shown]
    if choices.layout == Layout.FACETS:
        raise InputError(
            _("%(name)s is not a Facets specification: it has no Labels=.")
            % {"name": sources[0].name}
        )
    names = [each.name for each in rubric.criteria] if rubric else []
    criteria = {fold(text) for name in names for text in (name, name.rpartition(" (")[0]) if text}
    plans: list[Plan] = []
    for file in files:
        planned, unread = plan_file(as_sheets(file), choices, criteria, only_file=len(files) == 1)
        plans += planned
        notes += unread
    check_same_ids(plans)
    parts = list(zip(plans, name_parts(plans, choices), strict=True))
    if raters := {given[Role.RATER]: 0 for plan, given in parts if not plan.names(Role.RATER)}:
        notes.append(
            _("No column names the rater, so files or sheets do: %(raters)s.")
            % {"raters": listing(raters)}
        )
    previews = list(map(preview, plans))
    for plan, shown in zip(plans, previews, strict=True):
        notes += omissions(plan, shown)
    return Entries.chain([unfold(*part, choices.decimal, faults) for part in parts]), previews
