"""What the headings and cells of a rubric's file mean."""

import math
import re
from typing import NamedTuple

from assessment.formats import numbers, words
from assessment.formats.choices import Role
from assessment.formats.faults import quote
from assessment.grids import GridLevel
from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

HEADINGS = {
    "criterion": " ".join(words.KEY_WORDS[Role.CRITERION]) + " name",
    "task": " ".join(words.KEY_WORDS[Role.TASK]),
    "levels": "levels level scale range scores marks 段階 評価段階 レベル 水準 尺度",
    "min": "min minimum lowest minscore minmark minpoints minimumscore"
    " 最小 最小値 最低 最低点 下限",
    "max": "max maximum highest maxscore maxmark maxmarks maxpoints maximumscore maximummark outof"
    " points pointspossible 最大 最大値 最高 最高点 上限 満点 配点",
    "step": "step increment 刻み",
    "weight": "weight weights weighting wt multiplier factor coefficient criterionweight"
    " 重み ウェイト ウエイト 比重 係数 倍率",
    "task weight": "taskweight taskweighting 課題の重み 課題重み 課題ウェイト 設問の重み",
    "description": "description descriptions criteriondescription criteriadescription definition"
    " 説明 観点の説明 概要",
    "optional": "optional taskoptional optionaltask elective 選択 任意 選択課題 選択問題",
}
FIELDS = {text: name for name, texts in HEADINGS.items() for text in texts.split()}
YES = {"yes", "y", "true", "1", "x", "✓", "optional", "はい", "○", "◯", "〇", "選択", "任意"}
PERCENT = ("%", "％")
BEST = """excellent exemplary outstanding exceptional distinguished advanced exceeds mastery
    distinction strong capstone expert accomplished 優 秀 優秀 優れている 大変よい たいへんよい
    大変良い とてもよい とても良い 十分満足できる ◎ s a"""
MIDDLING = """good verygood proficient competent satisfactory adequate fair average acceptable
    developing approaching meets merit pass credit basic partial milestone 良 可 よい 良い 普通
    ふつう 標準 おおむね満足できる ○ 〇 b c"""
WORST = """poor weak beginning beginner novice emerging inadequate unsatisfactory insufficient
    unacceptable limited needsimprovement needswork below fail notyet missing 不可 不十分 要努力
    努力を要する もう少し がんばろう 要改善 △ × d e f"""
STANDING = {
    name + ending: rank
    for rank, names in enumerate((WORST, MIDDLING, BEST))
    for name in names.split()
    for ending in ("", "expectations", "standard", "standards")
}
_NUMBER = r"[0-9０-９]{1,7}(?:[.,．][0-9０-９]{1,9})?"
_SPAN = rf"(?P<one>[-−]?{_NUMBER})(?:[%％点]? ?(?:[-–—~〜～]|to) ?(?P<other>{_NUMBER}))?"
_UNIT = r" ?(?:points?|pts?\.?|marks?|点|[%％])"
_GAP = r"[\s:：=.\-–—]"
_OPEN, _CLOSE = r"[(（\[【]\s?", r"\s?[)）\]】]"
ALONE = re.compile(rf"(?:{_OPEN})?{_SPAN}(?:{_UNIT})?(?:{_CLOSE})?(?P<words>)", re.I)


def _patterns(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(each, re.I | re.S) for each in patterns)


CERTAIN = (
    ALONE,
    *_patterns(
        rf"{_OPEN}{_SPAN}(?:{_UNIT})?{_CLOSE}(?P<words>.*)",
        rf"(?P<words>.*){_OPEN}{_SPAN}(?:{_UNIT})?{_CLOSE}",
        rf"{_SPAN}{_UNIT} ?[\n:：=\-–—](?P<words>.*)",
        rf"(?P<one>{_NUMBER}) to >(?P<other>{_NUMBER}){_UNIT}(?P<words>.*)",
        rf"(?P<words>.*)\n{_SPAN}{_UNIT}",
    ),
)
"""Ways to give points that a descriptor such as “Makes 3 points” cannot be mistaken for."""
LIKELY = (
    *CERTAIN,
    *_patterns(
        rf"{_SPAN}(?:{_UNIT}{_GAP}?|{_GAP})(?P<words>.*)",
        rf"(?P<words>.*?)(?<![0-9０-９]){_SPAN}{_UNIT}",
        rf"(?P<words>(?:level|band|レベル|段階) ?{_SPAN}(?![0-9０-９]).*)",
        rf"(?P<words>.*?){_GAP}{_SPAN}",
    ),
)


class Pointed(NamedTuple):
    """A cell's points, which are `low` to `high` for a band, and the rest of its text."""

    low: float
    high: float
    words: str


def pointed(text: str, patterns: tuple[re.Pattern[str], ...] = LIKELY) -> Pointed | None:
    for pattern in patterns:
        if found := pattern.fullmatch(text):
            ends = [numbers.parse(each) for each in found.group("one", "other") if each]
            return Pointed(min(ends), max(ends), found["words"].strip(" \n:：=-–—"))
    return None


def field_of(heading: str) -> str:
    return FIELDS.get(words.word(heading), "")


def standing(name: str) -> int | None:
    """How good a level of this name is, from 0 to 2, if the name is a usual one."""
    return STANDING.get(words.word(name))


def one_line(text: str) -> str:
    return " ".join(text.split())


def read_number(text: str, what: str) -> float:
    number = numbers.parse(text)
    if not math.isfinite(number):
        raise InputError(
            _("the %(what)s %(text)s is not a number.") % {"what": _(what), "text": quote(text)}
        )
    return number


def read_weight(text: str, what: str = gettext_noop("weight")) -> float:
    percent = text.endswith(PERCENT)
    weight = read_number(text[:-1] if percent else text.strip("x×倍 "), what)
    if weight < 0:
        raise InputError(_("the %(what)s cannot be negative.") % {"what": _(what)})
    return weight / 100 if percent else weight


def scale_levels(name: str, given: list[GridLevel], notes: list[str]) -> tuple[GridLevel, ...]:
    """The levels from the highest down, each with points of its own, and at least two of them."""
    levels: dict[float, GridLevel] = {}
    for level in given:
        if twin := levels.get(level.points):
            notes.append(
                _("%(name)s has two levels with the same points, %(points)s. They are now one.")
                % {"name": quote(name), "points": numbers.show(level.points)}
            )
            names, texts = (filter(None, pair) for pair in zip(twin[1:], level[1:], strict=True))
            level = GridLevel(level.points, " / ".join(names), "\n".join(texts))
        levels[level.points] = level
    if len(levels) == 1 and 0 not in levels:
        notes.append(
            _("%(name)s has only one level, so it gained one of 0 points.") % {"name": quote(name)}
        )
        levels[0] = GridLevel(0.0)
    if len(levels) < 2:
        raise InputError(
            _("%(name)s needs two levels with different points.") % {"name": quote(name)}
        )
    return tuple(sorted(levels.values(), reverse=True))
