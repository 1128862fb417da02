"""Telling which of a file's questions a bank already has, with or without ids."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from itembank.content import folded
from itembank.engine.questions import question_of
from itembank.items import Item

LEAST_LIKENESS = 0.75
MOST_RIVALS = 20
"""A name or a phrase that more items share than this identifies none of them."""
FEWEST_COINCIDENCES = 3
PHRASE, COMPARED = 16, 1500


@dataclass(frozen=True)
class Known:
    """An item of the bank."""

    key: int
    outside_id: str
    own_id: str
    digests: frozenset[str]
    """Of all its versions."""
    source: str


def match_items(
    items: Sequence[Item],
    digests: Sequence[str],
    source: str,
    known: Sequence[Known],
    load: Callable[[list[int]], dict[int, Item]],
) -> dict[int, int]:
    """From positions in the file to the bank's items, each of which is matched once at most.

    An id decides, unless it is shared by coincidence, and then identical content. What is left is
    taken for an edit only of an item that came in an earlier copy of this file and is now missing
    from it: questions from elsewhere that merely look alike are for the duplicates queue.
    """
    matched: dict[int, int] = {}
    known = sorted(known, key=lambda each: each.source != source)
    sources = {each.key: each.source for each in known}

    def pair(asked: Sequence[Hashable], offered: Callable[[Known], Iterable[Hashable]]) -> None:
        taken = set(matched.values())
        offers: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for each in known:
            for sign in offered(each):
                offers[sign].append(each.key)
        for position, sign in enumerate(asked):
            while position not in matched and offers.get(sign):
                if (key := offers[sign].popleft()) not in taken:
                    matched[position] = key
                    taken.add(key)

    ids = [item.id for item in items]
    pair(
        list(zip(ids, digests, strict=True)),
        lambda each: [(each.outside_id, digest) for digest in each.digests],
    )
    vouched = {sources[key] for key in matched.values()}
    known.sort(key=lambda each: each.source not in vouched)
    pair(ids, lambda each: [each.outside_id or each.own_id])
    by_source: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for position, key in matched.items():
        if sources[key] not in vouched:
            by_source[sources[key]][position] = key
    for pairs in by_source.values():
        for position in pairs if _is_coincidence(pairs, items, load) else ():
            del matched[position]
    pair(digests, lambda each: each.digests)

    taken = set(matched.values())
    copies = {source} | {each.source for each in known if each.key in taken}
    missing = {each.key: each for each in known if each.key not in taken and each.source in copies}
    left = {position: item for position, item in enumerate(items) if position not in matched}
    if left and missing:
        for _, position, key in sorted(_likenesses(left, load(list(missing)))):
            has_other_id = ids[position] and missing[key].outside_id
            if position not in matched and key not in taken and not has_other_id:
                matched[position] = key
                taken.add(key)
    return matched


def _is_coincidence(
    pairs: dict[int, int], items: Sequence[Item], load: Callable[[list[int]], dict[int, Item]]
) -> bool:
    """Whether two files merely number their questions alike, as 1, 2, 3."""
    if len(pairs) < FEWEST_COINCIDENCES:
        return False
    sample = list(pairs.items())[:MOST_RIVALS]
    before = load([key for _, key in sample])
    alike = sum(
        SequenceMatcher(None, _signs(items[at])[0], _signs(before[key])[0], False).ratio()
        >= LEAST_LIKENESS
        for at, key in sample
    )
    return 2 * alike < len(sample)


def _likenesses(
    items: dict[int, Item], missing: dict[int, Item]
) -> Iterator[tuple[float, int, int]]:
    """(−likeness, position, key) for the pairs that may be one question before and after."""
    texts, holders = {}, defaultdict(list)
    for key, item in missing.items():
        texts[key], signs = _signs(item)
        for sign in signs:
            holders[sign].append(key)
    for position, item in items.items():
        text, signs = _signs(item)
        rivals = {
            key for sign in signs if len(holders[sign]) <= MOST_RIVALS for key in holders[sign]
        }
        matcher = SequenceMatcher(b=text, autojunk=False)
        for key in rivals:
            matcher.set_seq1(texts[key])
            if matcher.quick_ratio() >= LEAST_LIKENESS <= (likeness := matcher.ratio()):
                yield -likeness, position, key


def _signs(item: Item) -> tuple[str, list[tuple[str, str]]]:
    """Its text, and the parts of it of which an edit leaves at least one alone."""
    question = question_of(item)
    stem = folded(question.stem)
    answers = folded(" ".join(sorted([*question.right, *question.wrong])))
    parts = {
        "name": item.name,
        "stem": stem,
        "start": stem[:PHRASE],
        "end": stem[-PHRASE:],
        "answers": answers,
    }
    return f"{stem} {answers}"[:COMPARED], [sign for sign in parts.items() if sign[1]]
