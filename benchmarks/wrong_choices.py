"""How often an author's own wrong choices are among those offered for a held-out item.

The item is given as its stem and right answer. Its duplicates are taken out of the bank with it.
The baseline offers the wrong choices of the nearest items, in order, without the answer's text.
"""

import random
import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import islice

import numpy as np

from benchmarks.banks import questions
from itembank.engine.analysis import analyse_each
from itembank.engine.answers import Answer
from itembank.engine.distractors import OFFERED, wrong_choices
from itembank.engine.drafts import related, repeats
from itembank.engine.index import Index
from itembank.engine.results import Question

BANKS = ("ja_ipa_terms", "ja_ipa_syllabus", "ja_medical", "ja_jmmlu", "en_ham", "en_obqa")
LABELLED_BY_KNOWLEDGE = ("ja_ipa_terms", "en_obqa")
HELD_OUT = 300


def judged(item: Question, offers: list[str], kindred: list[str]) -> list[float]:
    """Its own choices found, whether any was, and the offers that should not have been made."""
    own, keys = ([Answer(text) for text in texts] for texts in (item.wrong, item.right))
    given = [Answer(text) for text in offers]
    found = [any(each.folded == offer.folded for offer in given) for each in own]
    unfit = sum(not offer.stands_alone or any(map(offer.is_same, keys)) for offer in given)
    return [np.mean(found), any(found), unfit, sum(text in kindred for text in offers), len(offers)]


def measure(name: str) -> None:
    bank = {each.id: each for each in questions(name)}
    analyses = dict(zip(bank, analyse_each(list(bank.values())), strict=True))
    usable = [
        e
        for e in bank.values()
        if e.right and e.wrong and all(Answer(text).stands_alone for text in e.right + e.wrong)
    ]
    held_out = random.Random(1).sample(usable, min(HELD_OUT, len(bank) // 5))
    index = Index.build(analyses).updated({}, [each.id for each in held_out])
    keys_of_label = defaultdict(list)
    for each in bank.values():
        keys_of_label[each.path] += each.right
    holders = defaultdict(list)
    for key in index.ids:
        for text in bank[key].right + bank[key].wrong:
            holders[Answer(text).folded].append(analyses[key])
    ceiling = np.mean(
        [
            np.mean(
                [
                    any(
                        not repeats(analyses[item.id], other)
                        for other in holders[Answer(text).folded]
                    )
                    for text in item.wrong
                ]
            )
            for item in held_out
        ]
    )
    results, start = defaultdict(list), time.process_time()
    for item in held_out:
        draft = replace(item, wrong=())
        near, others = related([index], analyse_each([draft])[0])
        similar = [
            (each, bank[each.id])
            for each in near + others
            if not repeats(analyses[item.id], analyses[each.id])
        ]
        plain = dict.fromkeys(t for _, each in similar for t in each.wrong if t not in item.right)
        for method, offers in (
            ("baseline", plain),
            ("Evenmark", (offer.text for offer in wrong_choices(draft, similar))),
        ):
            shown = list(islice(offers, OFFERED))
            results[method].append(judged(item, shown, keys_of_label[item.path]))
    each_ms = 1000 * (time.process_time() - start) / len(held_out)
    for method, rows in results.items():
        found, some, unfit, kindred, offers = np.mean(rows, axis=0)
        risky = f"{kindred / offers:.1%}" if name in LABELLED_BY_KNOWLEDGE else ""
        cells = (f"{found:.1%}", f"{some:.1%}", f"{offers:.1f}", f"{unfit / offers:.1%}", risky)
        print(
            "", name, method, *cells, f"{ceiling:.1%}", f"{each_ms:.0f}", "", sep=" | ", flush=True
        )


def time_a_large_bank() -> None:
    """Each of 50,000 items joins the stem of one real item to the answers of another."""
    real = questions("ja_ipa_syllabus")
    analyses, chance = analyse_each(real), random.Random(1)
    pairs = [chance.sample(range(len(real)), 2) for _ in range(50_000)]
    index = Index.build(
        {f"{n}": replace(analyses[a], stem=analyses[s].stem) for n, (s, a) in enumerate(pairs)}
    )
    clock = [time.process_time()]
    for draft in chance.sample(real, 51):
        near, others = related([index], analyse_each([draft])[0])
        similar = [(each, real[pairs[int(each.id)][1]]) for each in near + others]
        list(islice(wrong_choices(draft, similar), OFFERED))
        clock.append(time.process_time())
    first, *later = np.diff(clock)
    print(f"50,000 items: {first:.1f} CPU s at first, then {1000 * np.median(later):.0f} ms")


def main() -> None:
    """The arguments name the banks, or are `large`."""
    if sys.argv[1:] == ["large"]:
        time_a_large_bank()
        return
    print("| Bank | Method | Own choices offered | Items with one | Offers | Unfit |", end=" ")
    print("Keys of its label | Own choices in the bank at all | CPU ms |")
    for name in sys.argv[1:] or BANKS:
        measure(name)


if __name__ == "__main__":
    main()
