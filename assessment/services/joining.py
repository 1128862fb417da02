"""How an upload meets an exam that has its own roster, tasks and rubrics."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.utils.translation import gettext as _

from assessment.formats.faults import listing
from assessment.formats.words import fold
from assessment.markings import MarkingKey
from assessment.merging import Existing, Merge
from assessment.models import Exam, Examinee, Marking, Rater
from assessment.ratings import Rubric
from assessment.services.grading import is_released
from assessment.services.grids import grid_of
from assessment.services.marks import Stored
from assessment.services.rubrics import exam_rubric, is_inferred
from evenmark.errors import InputError

Keys = Collection[MarkingKey]


def existing_of(exam: Exam, stored: dict[MarkingKey, Stored]) -> Existing:
    codes: dict[str, set[str]] = {"examinee": set(), "rater": set()}
    owners = defaultdict(set)
    for kind, people in (("examinee", exam.examinees), ("rater", exam.raters)):
        for code, *aliases in people.values_list("code", "name", "email"):
            codes[kind].add(code)
            for alias in filter(None, aliases):
                owners[kind, fold(alias)].add(code)
    return Existing(
        {key: each.marks for key, each in stored.items()},
        exam_rubric(exam),
        codes["examinee"],
        codes["rater"],
        is_inferred(exam),
        {alias: min(found) for alias, found in owners.items() if len(found) == 1},
    )


def check_rubric_file(exam: Exam, existing: Existing, rubric: Rubric) -> None:
    """Refuse a change of rubric that an upload may not make."""
    if is_released(exam):
        raise InputError(_("The grades are released, so an upload cannot change tasks or scales."))
    in_use = {task.rubric for task in exam.tasks.select_related("rubric")}
    if len(in_use) > 1:
        raise InputError(
            _(
                "This exam has several rubrics, so one file cannot replace them. Upload the marks "
                "alone, and change a rubric on the Tasks page."
            )
        )
    if existing.inferred:
        return
    scales = {each.name: each for each in rubric.criteria}
    before, after = (
        {t.name: set(t.criteria) for t in each.tasks} for each in (existing.rubric, rubric)
    )
    marked = {key.task for key in existing.markings}
    rows = grid_of(in_use.pop()).rows
    changed = [r for r in rows if r.name not in scales or not r.scale.same_marks(scales[r.name])]
    if marked and (changed or any(before[task] != after[task] for task in marked)):
        raise InputError(
            _("The exam’s rubric has marks, so a file cannot change its criteria or their points.")
        )
    if worded := [row.name for row in changed if row.is_worded]:
        why = _("This rubric would wipe the wording of %(names)s. Change it on the Tasks page.")
        raise InputError(why % {"names": listing(worded)})


def check_no_own_marks(exam: Exam, merged: Merge) -> None:
    peers = set(exam.raters.exclude(peer=None).values_list("peer__code", "code"))
    if own := {key.examinee for key in merged.revised if (key.examinee, key.rater) in peers}:
        why = _("Nobody may mark their own work. Delete the self-marking of: %(names)s.")
        raise InputError(why % {"names": listing(sorted(own))})


def cautions(exam: Exam, rubric: Rubric, before: Keys, revised: Keys) -> list[str]:
    """Sentences on the revised marks that will not count as they stand, or perhaps should not."""
    return [
        why % {"names": listing(sorted(who))}
        for why, who in _doubts(exam, rubric, before, revised)
        if who
    ]


def _doubts(
    exam: Exam, rubric: Rubric, before: Keys, revised: Keys
) -> Iterator[tuple[str, set[str]]]:
    marked = {key.examinee for key in revised}
    away = exam.examinees.exclude(state=Examinee.State.SITTING).values_list("code", flat=True)
    yield (
        _("Absent or excused, so their marks are kept but do not count: %(names)s."),
        marked.intersection(away),
    )
    excluded = set(exam.raters.filter(excluded=True).values_list("code", flat=True))
    yield (
        _("Excluded as raters, so their marks are kept but do not count: %(names)s."),
        {key.rater for key in revised} & excluded,
    )
    yield (
        _("Marked by a rater who has a conflict of interest, and the marks will count: %(names)s."),
        _conflicted(exam, revised),
    )
    rows = Marking.objects.filter(task__exam=exam, excluded=True)
    left_out = set(rows.values_list("examinee__code", "rater__code", "task__name", "time"))
    yield (
        _("These have an excluded marking, which stays excluded: %(names)s."),
        {key.examinee for key in revised if key in left_out},
    )
    optional = {task.name for task in rubric.tasks if task.optional}
    chosen = defaultdict(set)
    for key in (*before, *revised):
        if key.task in optional and key not in left_out and key.rater not in excluded:
            chosen[key.examinee].add(key.task)
    yield (
        _("These would have marks for more optional tasks than they may answer: %(names)s."),
        {code for code in marked if 0 < exam.tasks_to_choose < len(chosen[code])},
    )


def _conflicted(exam: Exam, revised: Keys) -> set[str]:
    links = Rater.conflicts.through.objects.filter(rater__exam=exam, rater__excluded=False)
    pairs = set(links.values_list("examinee__code", "rater__code"))
    return {key.examinee for key in revised if (key.examinee, key.rater) in pairs}
