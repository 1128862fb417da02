import pytest

from evenmark.errors import InputError
from itembank.answering import Outcome, can_be_marked, mark_answer
from itembank.items import Choice, Item, ItemType, Original


def options(*credits: float, multiple: bool = False) -> Item:
    choices = tuple(Choice(str(at), credit) for at, credit in enumerate(credits))
    return Item("", ItemType.CHOICE, "Which?", choices=choices, multiple=multiple)


def typed(kind: ItemType, *choices: Choice, moodle: str = "") -> Item:
    original = Original("moodle", kind.value, f"<question>{moodle}</question>") if moodle else None
    return Item("", kind, "What?", choices=choices, original=original)


def words(*texts: str, moodle: str = "") -> Item:
    return typed(ItemType.SHORT_ANSWER, *(Choice(text, 1) for text in texts), moodle=moodle)


def number(text: str, tolerance: float = 0, moodle: str = "") -> Item:
    return typed(ItemType.NUMERICAL, Choice(text, 1, "", tolerance), moodle=moodle)


@pytest.mark.parametrize(
    ("item", "chosen", "credit"),
    [
        (options(1, 0.5, -0.25), [0], 1),
        (options(1, 0.5, -0.25), [1], 0.5),
        (options(1, 0.5, -0.25), [2], 0),
        (options(0.33333, 0.33333, 0.33333, -1, multiple=True), [2, 0, 1], 1),
        (options(0.5, 0.5, -0.25, multiple=True), [0, 0], 0.5),
        (options(0.5, 0.5, -0.25, multiple=True), [0, 1, 2], 0.75),
        (options(0.5, 0.5, 0, 0, multiple=True), [0, 1, 2, 3], 0),
    ],
)
def test_options_earn_their_credits(item: Item, chosen: list[int], credit: float) -> None:
    assert mark_answer(item, chosen) == Outcome(credit, tuple(sorted(set(chosen))))


@pytest.mark.parametrize(
    ("item", "text", "is_right"),
    [
        (words("TCP/IP"), "　ｔｃｐ／ｉｐ ", True),
        (words("データ"), "ﾃﾞｰﾀ", True),
        (words("Ohm's law"), "ohm’s  law", True),
        (words("x²"), "x2", False),
        (words("a*b"), "a and b", False),
        (words("a*b"), "a*b", True),
        (words("*mito*dri*", moodle="<wildcards/>"), "The Mitochondria", True),
        (words("ab*ba", moodle="<wildcards/>"), "aba", False),
        (words("2\\*3*", moodle="<wildcards/>"), "2*3 = 6", True),
        (words("2\\*3*", moodle="<wildcards/>"), "2+3", False),
        (words("*a" * 40 + "b", moodle="<wildcards/>"), "a" * 500, False),
        (words("CO", moodle="<usecase>1</usecase>"), "Co", False),
        (words("CO", moodle="<usecase>1</usecase>"), "ＣＯ", True),
        (number("0.3", 0.1), "0.4", True),
        (number("0.3", 0.1), "0.4001", False),
        (number("-0.75"), "−３/４", True),
        (number("3.14"), "3,14", True),
        (number("1200000"), "1,200,000", True),
        (number("1234.5"), "1 234,5", True),
        (number("1.2e6"), "1.2 × 10^6", True),
        (number("1e-20"), "0", False),
    ],
)
def test_typed_answers_are_compared_as_people_mean_them(
    item: Item, text: str, is_right: bool
) -> None:
    assert mark_answer(item, text).is_right is is_right


def test_the_first_answer_that_fits_gives_the_credit() -> None:
    choices = Choice("10", 1), Choice("10", 0.5, "", 2), Choice("*", 0, "Add them.")
    item = typed(ItemType.NUMERICAL, *choices)
    outcomes = [mark_answer(item, text) for text in ("10", "11", "13")]
    assert outcomes == [Outcome(1, (0,)), Outcome(0.5, (1,)), Outcome(0, (2,))]


def test_answers_that_differ_only_in_case_are_told_apart() -> None:
    item = typed(ItemType.SHORT_ANSWER, Choice("Co", 0, "That is cobalt."), Choice("CO", 1))
    assert [mark_answer(item, text).credit for text in ("CO", "Co")] == [1, 0]


def test_a_number_may_come_in_any_of_the_items_units() -> None:
    unit = "<unit><multiplier>{}</multiplier><unit_name>{}</unit_name></unit>"
    item = number("1.5", moodle=f"<units>{unit.format(1, 'm')}{unit.format(100, 'cm')}</units>")
    texts = ("1.5", "1.5 m", "150cm", "1.5 cm")
    assert [mark_answer(item, text).credit for text in texts] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("item", "answer", "cause"),
    [
        (options(1, 0), [], "Choose an answer"),
        (options(1, 0), [-2], "Choose an answer"),
        (options(1, 0), [2], "Choose an answer"),
        (options(1, 0), [0, 1], "only one"),
        (words("a"), " \u200b", "Type your answer"),
        (words("a"), "a" * 501, "at most 500"),
        (number("1000"), "1,000", "two ways"),
        *((number("102"), text, "Type a number") for text in ("10²", "nan", "1/0", "1e999")),
        (options(0, 0), [0], "cannot be marked"),
    ],
)
def test_what_is_no_answer_is_refused(item: Item, answer: str | list[int], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        mark_answer(item, answer)


def test_an_essay_cannot_be_marked_even_with_a_model_answer() -> None:
    assert not can_be_marked(typed(ItemType.ESSAY, Choice("A model answer", 1)))
