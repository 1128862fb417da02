"""From the rules by which a QTI question is scored, in any version, to its answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Context, Decimal

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.gathering import Broken, number, numerical_answer, quoted
from itembank.items import Choice, Item, ItemType
from itembank.markup import plain_text

# Enough digits to add any two floats without rounding.
EXACT = Context(prec=700)
TRUE = {"true", "○", "〇", "正", "正しい"}
FALSE = {"false", "×", "✕", "誤", "誤り"}


@dataclass
class Rule:
    """What follows when a response is one of `values`, or lies from `low` to `high`."""

    values: list[str] = field(default_factory=list)
    low: str = ""
    high: str = ""
    score: float | None = None
    feedback: list[str] = field(default_factory=list)

    @property
    def tests_response(self) -> bool:
        return bool(self.values or self.low or self.high)


@dataclass
class Extras:
    """What an editable question has that `Item` has no field for."""

    right: str = ""
    """Feedback on any right answer."""
    wrong: str = ""
    others: list[str] = field(default_factory=list)
    """Names of the parts that no export can carry."""

    def __bool__(self) -> bool:
        return bool(self.right or self.wrong or self.others)


@dataclass
class Question:
    """An item as its own element gives it, without files, category or original."""

    item: Item
    kind: str
    extras: Extras


def joined(texts: Iterable[str]) -> str:
    return "<br>".join(dict.fromkeys(filter(None, texts)))


def top_score(rules: Iterable[Rule]) -> float:
    return max((rule.score or 0.0 for rule in rules), default=0.0)


def option_choices(options: dict[str, str], rules: list[Rule], multiple: bool) -> list[Choice]:
    """Options, given by identifier, with their shares of the points."""
    scores: dict[str, float] = {}
    feedback: dict[str, list[str]] = {option: [] for option in options}
    for rule in rules:
        for value in rule.values:
            if value in options:
                feedback[value] += rule.feedback
                if rule.score is not None and not scores.get(value):
                    scores[value] = rule.score / (len(rule.values) if multiple else 1)
            elif (rule.score or 0) > 0:
                raise Broken(
                    _("Its right answer, %(value)s, is not one of its choices.")
                    % {"value": quoted(value)}
                )
    gains = [score for score in scores.values() if score > 0]
    full = sum(gains) if multiple else max(gains, default=0)
    # Where only the right set scores, a wrong tick has to cost something. This is Canvas's cost.
    unscored = -1 / len(gains) if multiple and gains and len(gains) == len(scores) else 0.0
    if multiple and len(set(gains)) == 1:  # Spares 1/3 the rounding of a sum.
        scores, full = {key: score / gains[0] for key, score in scores.items()}, len(gains)
    return [
        Choice(
            text,
            _credit(scores[option], full) if option in scores else unscored,
            joined(feedback[option]),
        )
        for option, text in options.items()
    ]


def text_choices(rules: list[Rule]) -> list[Choice]:
    """The typed answers that score, or that have feedback."""
    scoring_first = sorted(rules, key=lambda rule: rule.score is None)
    texts = {value: value for rule in scoring_first for value in rule.values}
    return [each for each in option_choices(texts, rules, False) if each.credit or each.feedback]


def number_choices(rules: list[Rule]) -> list[Choice]:
    """The numbers that score, or that have feedback, each with its tolerance."""
    tolerances: dict[str, tuple[str, float]] = {}
    keyed = []
    for rule in rules:
        answers = {f"{text} {margin}": (text, margin) for text, margin in _numbers(rule)}
        tolerances |= answers
        keyed.append(Rule(list(answers), score=rule.score, feedback=rule.feedback))
    return [
        Choice(tolerances[each.text][0], each.credit, each.feedback, tolerances[each.text][1])
        for each in text_choices(keyed)
    ]


def _numbers(rule: Rule) -> list[tuple[str, float]]:
    exact = {decimal(value): numerical_answer(value) for value in rule.values}
    if not (rule.low and rule.high):
        return [(text, 0.0) for text in exact.values()]
    low, high = decimal(rule.low), decimal(rule.high)
    if low > high:
        raise Broken(
            _("Its range runs backwards, from %(low)s to %(high)s.")
            % {"low": rule.low[:40], "high": rule.high[:40]}
        )
    middle = EXACT.divide(EXACT.add(low, high), 2)
    margin = number(float(EXACT.subtract(high, middle)), gettext_noop("The tolerance"))
    outside = [(text, 0.0) for value, text in exact.items() if not low <= value <= high]
    return [(exact.get(middle, str(middle)), margin), *outside]


def decimal(text: str) -> Decimal:
    number(text, gettext_noop("The answer"))
    return EXACT.create_decimal(numerical_answer(text))


def has_open_range(rules: list[Rule]) -> bool:
    return any(bool(rule.low) != bool(rule.high) for rule in rules)


def typed_choices(choices: list[Choice], true_false: bool | None) -> tuple[ItemType, list[Choice]]:
    """Two options as true then false, if the file says that they are, or else if they read so."""
    if len(choices) != 2 or true_false is False:
        return ItemType.CHOICE, choices
    first, second = (plain_text(choice.text).casefold() for choice in choices)
    if first in FALSE and second in TRUE:
        return ItemType.TRUE_FALSE, choices[::-1]
    is_true_false = true_false or (first in TRUE and second in FALSE)
    return ItemType.TRUE_FALSE if is_true_false else ItemType.CHOICE, choices


def _credit(score: float, full: float) -> float:
    return max(score / full, -1.0) if full else 0.0
