"""Where each question of a file stood in its quiz."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from itembank.formats.results.values import Asked
from itembank.formats.results.words import word

NUMBERED = re.compile(
    r"(?:q|question|item|i|v|no|response|問|問題|設問|解答|第)?(\d{1,6})([a-z]?)問?"
)
IN_MOODLE = re.compile(r"\D*(\d{1,6})(\D?)")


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
    labels = {at: (int(each[1]), each[2]) for at, each in found.items() if each}
    numbers = {at: number for at, (number, _part) in labels.items()}
    if len(labels) < 2 or len(labels) < len(questions) == length:
        numbers = {at: at for at in found}
    elif any(part for _number, part in labels.values()):  # Q3a and Q3b make Q4 the fifth.
        ranks = {label: rank for rank, label in enumerate(sorted({*labels.values()}), 1)}
        numbers = {at: ranks[label] for at, label in labels.items()}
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
