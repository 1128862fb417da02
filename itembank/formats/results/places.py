"""Where each question of a file stood in its quiz."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from itembank.formats.results.values import Asked
from itembank.formats.results.words import word

NUMBERED = re.compile(r"(?:q|question|item|i|v|no|response|問|問題|設問|解答|第)?(\d{1,6})問?")
IN_MOODLE = re.compile(r"\D*(\d{1,6})")


def places_in_quiz(
    questions: Sequence[Asked], length: int, left_out: Container[int], is_moodle: bool
) -> dict[int, int]:
    """From a question's number in the file, from 1, to its place among `length`, from 0.

    Headings such as Q7 say it. Columns may be sorted as text, or have others between them, and a
    table of answers lists its items as they first turn up.
    """
    found = {
        at: IN_MOODLE.fullmatch(each.heading) if is_moodle else NUMBERED.fullmatch(word(each.text))
        for at, each in enumerate(questions, 1)
    }
    numbers = {at: int(each[1]) for at, each in found.items() if each}
    if 2 * len(numbers) <= len(questions):
        numbers = {at: at for at in found}
    kept = {at: number for at, number in numbers.items() if at not in left_out}
    if is_moodle:  # Several questions in one place were drawn at random.
        times = Counter(numbers.values())
        numbers = {at: number for at, number in numbers.items() if times[number] == 1}
    places = {number: number - 1 for number in numbers.values()}
    if not all(0 <= place < length for place in places.values()):
        # The numbers run on from an earlier part, or some questions are not among the items.
        ranked = sorted({*kept.values()} if len({*kept.values()}) == length else places)
        places = {number: place for place, number in enumerate(ranked[:length])}
    return {at: places[number] for at, number in numbers.items() if number in places}
