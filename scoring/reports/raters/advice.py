"""What stands out in one rater's marks, and what the instructor or the rater can do about it."""

from typing import Literal, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.reports.findings.raters import FEW_MARKINGS
from scoring.reports.findings.values import Finding
from scoring.reports.raters.values import Leaning, Portrait
from scoring.reports.texts import listed, number, percentage


class Point(NamedTuple):
    """The title and the evidence speak of the marks, so that they suit either reader."""

    topic: str
    level: Literal["note", "caution", "stop"]
    title: str
    evidence: str
    for_instructor: str = ""
    for_rater: str = ""


def findings_of(portrait: Portrait, *, for_rater: bool) -> list[Finding]:
    if portrait.not_compared:
        points = [_not_compared(portrait.not_compared)]
    else:
        points = [_displaced(portrait)] if portrait.displaced_points else []
        points += [_flag(portrait, flag) for flag in portrait.flags]
        points += _leanings(portrait)
    return [
        Finding(
            point.topic,
            point.level,
            point.title,
            tuple(
                filter(
                    None, (point.evidence, point.for_rater if for_rater else point.for_instructor)
                )
            ),
        )
        for point in points or [_nothing(portrait)]
    ]


def _not_compared(reason: str) -> Point:
    if reason in ("reversed", "constant"):
        return _set_aside(reason)
    evidence, remedy = {
        "unconverged": (
            _("The calculation did not settle."),
            _("Score again with a higher limit on draws, with one dimension, or with more marks."),
        ),
        "no-marks": (_("No marking by this rater counts in this run."), ""),
        "model": (
            _("The model of this run treats all raters as alike."),
            _("Score with the default model to compare them."),
        ),
        "alone": (
            _(
                "No shared marking links them to a colleague’s, so hard marks cannot be told from "
                "weak work."
            ),
            _("Have this rater mark five to ten scripts that a colleague has marked."),
        ),
    }[reason]
    return Point(reason, "note", _("These marks cannot be compared with others"), evidence, remedy)


def _set_aside(reason: str) -> Point:
    counts = _("They count in no adjusted or model grade.")
    if reason == "reversed":
        return Point(
            reason,
            "stop",
            _("These marks run opposite to colleagues’, and were set aside"),
            counts,
            _(
                "Ask whether the scale was read backwards. Then correct the marks, or exclude the "
                "rater."
            ),
            _(
                "Please check which end of the scale you took for the best, and tell your "
                "instructor."
            ),
        )
    return Point(
        reason,
        "stop",
        _("These marks are the same on every script, and were set aside"),
        counts,
        _("Ask whether they were placeholders. Then correct the marks, or exclude the rater."),
        _("If they are not the marks that you meant to give, please tell your instructor."),
    )


def _flag(portrait: Portrait, flag: str) -> Point:
    if flag in ("severe", "lenient"):
        return _severity(portrait, flag)
    if flag == "inconsistent":
        return Point(
            flag,
            "caution",
            _("These marks follow the quality of the work less closely than colleagues’ do"),
            _("No correction can mend that."),
            _(
                "Go through the most unexpected marks together, and get a second opinion where a "
                "grade is close."
            ),
            _(
                "It may help to reread the levels before each sitting, and to keep a few marked "
                "scripts at hand to compare with."
            ),
        )
    if flag == "central":
        return Point(
            flag,
            "caution",
            _("These marks keep to a narrower range than colleagues’ do"),
            _(
                "The totals spread %(share)s as widely as the average rater’s would on the same "
                "work, so strong and weak scripts end up closer together."
            )
            % {"share": percentage(portrait.spread.mean)},
            _("Show this rater examples of work that earns the highest and the lowest levels."),
            _(
                "When work meets the description of the highest or the lowest level, do give that "
                "level."
            ),
        )
    if flag == "halo":
        return Point(
            flag,
            "caution",
            _("The criteria rise and fall together more than they do for colleagues"),
            _(
                "An overall impression of a script may be carrying over from one criterion to the "
                "next."
            ),
            _("Suggest judging one criterion at a time, against its own description."),
            _("It may help to judge one criterion at a time, against its own description."),
        )
    change = portrait.drift_points.mean
    if change > 0:
        title = _("These marks became about %(points)s points harder from first to last")
    else:
        title = _("These marks became about %(points)s points kinder from first to last")
    return Point(
        flag,
        "caution",
        title % {"points": number(abs(change), portrait.decimals)},
        _("Adjusted scores allow for a rater’s usual severity, but not for a change in it."),
        _("Where a grade is close, get a second opinion on the earliest and latest scripts."),
        _("It may help to look back at your first few scripts now and then, and to take breaks."),
    )


def _severity(portrait: Portrait, flag: str) -> Point:
    # A flag is against the average, so points against a reference rater are not its size.
    title = {
        ("severe", False): _("These marks are %(points)s points harder than the average rater’s"),
        ("lenient", False): _("These marks are %(points)s points kinder than the average rater’s"),
        ("severe", True): _("These marks are harder than the average rater’s"),
        ("lenient", True): _("These marks are kinder than the average rater’s"),
    }[flag, portrait.is_against_reference]
    return Point(
        flag,
        "note",
        title % {"points": number(abs(portrait.severity_points.mean), portrait.decimals)},
        _("Adjusted scores already allow for this."),
        _("Before the next exam, mark a few sample scripts together to agree on the standard."),
        _("Before the next exam, it may help to compare a few sample scripts with a colleague."),
    )


def _displaced(portrait: Portrait) -> Point:
    if portrait.displaced_points > 0:
        title = _("These marks are about %(points)s points harder than in the earlier sitting")
    else:
        title = _("These marks are about %(points)s points kinder than in the earlier sitting")
    return Point(
        "displaced",
        "caution",
        title % {"points": number(abs(portrait.displaced_points), portrait.decimals)},
        _("The severity shown here, and used for the scores, is still the earlier one."),
        _("Free this rater, and score again."),
        _("Before the next exam, it may help to compare a few sample scripts with a colleague."),
    )


def _leanings(portrait: Portrait) -> list[Point]:
    """Each is against the same rater's other marks."""
    kinds = (
        (
            portrait.criterion_leanings,
            _("These marks depart from their usual standard on some criteria"),
        ),
        (portrait.task_leanings, _("These marks depart from their usual standard on some tasks")),
    )
    return [
        Point(
            "bias",
            "note",
            title,
            " ".join(map(_leaning, notable)),
            _("Go over what the rubric asks for in %(parts)s together.") % parts,
            _("It may help to reread what the rubric asks for in %(parts)s.") % parts,
        )
        for leanings, title in kinds
        if (notable := [each for each in leanings if each.is_notable])
        for parts in [{"parts": listed(each.name for each in notable)}]
    ]


def _leaning(leaning: Leaning) -> str:
    if leaning.points_harder > 0:
        pattern = _("On %(part)s they are %(points)s points harder.")
    else:
        pattern = _("On %(part)s they are %(points)s points kinder.")
    return pattern % {"part": leaning.name, "points": number(abs(leaning.points_harder))}


def _nothing(portrait: Portrait) -> Point:
    if portrait.markings < FEW_MARKINGS:
        evidence = ngettext(
            "Nothing stands out, but %(count)s marking can show only a very large difference.",
            "Nothing stands out, but %(count)s markings can show only a very large difference.",
            portrait.markings,
        )
        title = _("There are too few markings to say much")
        return Point("few", "note", title, evidence % {"count": portrait.markings})
    return Point(
        "sound",
        "note",
        _("Nothing in these marks stands out from colleagues’"),
        _("Any difference is small, or could be chance."),
        _("There is nothing to do."),
        _("Carry on as you are."),
    )
