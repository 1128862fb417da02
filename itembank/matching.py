"""Telling which of a file's questions a bank already has, with or without ids."""

import re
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
COUNTED = re.compile(r"(?i:q|no\.?|問)?[ _-]?\d{1,4}")
"""An id that any file might have, so that even one shared with another file proves nothing."""
DIGITS = re.compile(r"\d+")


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
    own_ids = {each.own_id for each in known}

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
    identical = set(matched)
    vouched = {sources[key] for key in matched.values()}
    known.sort(key=lambda each: each.source not in vouched)
    pair(ids, lambda each: [each.outside_id or each.own_id])
    by_source: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for position, key in matched.items():
        if ids[position] not in own_ids:
            by_source[sources[key]][position] = key
    for earlier, pairs in by_source.items():
        is_weak = earlier != source and all(COUNTED.fullmatch(ids[at]) for at in pairs)
        differing = {at: key for at, key in pairs.items() if at not in identical}
        is_telling = is_weak or len(pairs) >= FEWEST_COINCIDENCES
        if is_telling and _is_coincidence(differing, len(pairs), items, load):
            for position in differing:
                del matched[position]
    pair(digests, lambda each: each.digests)

    taken = set(matched.values())
    sharing = {sources[key] for key in taken}
    copies = {source} | sharing
    missing = {each.key: each for each in known if each.key not in taken and each.source in copies}
    left = {position: item for position, item in enumerate(items) if position not in matched}
    if left and missing:
        before = load(list(missing))
        for _, position, key in sorted(_likenesses(left, before)):
            has_other_id = ids[position] and missing[key].outside_id
            if position in matched or key in taken or has_other_id:
                continue
            if not _is_sibling(items[position], before[key], sources[key] in sharing):
                matched[position] = key
                taken.add(key)
    return matched


def _is_coincidence(
    differing: dict[int, int],
    shared: int,
    items: Sequence[Item],
    load: Callable[[list[int]], dict[int, Item]],
) -> bool:
    """Whether two files merely number their questions alike: most pairs are unlike."""
    if 2 * len(differing) <= shared:
        return False
    sample = list(differing.items())[:MOST_RIVALS]
    before = load([key for _, key in sample])
    unlike = sum(
        not _is_alike(_signs(items[at])[0], _signs(before[key])[0])
        or _is_sibling(items[at], before[key], True)
        for at, key in sample
    )
    return 2 * unlike * len(differing) > shared * len(sample)


def _is_sibling(item: Item, other: Item, from_one_file: bool) -> bool:
    """Whether look-alikes ask different things, as 2 + 3 and 2 + 4 do.

    An edit mends the question or its answer. With only a file's name to go by, another number
    or picture is enough to make another question.
    """
    one, two = question_of(item), question_of(other)
    if (one.stem, one.images) == (two.stem, two.images):
        return False
    figures = [(DIGITS.findall(each.stem), each.images) for each in (one, two)]
    if not from_one_file and figures[0] != figures[1]:
        return True
    right, other_right = (folded(" ".join(sorted(each.right))) for each in (one, two))
    return DIGITS.findall(right) != DIGITS.findall(other_right) or not _is_alike(right, other_right)


def _is_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:COMPARED], other[:COMPARED], False).ratio() >= LEAST_LIKENESS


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
