"""Time `evenmark organize` on 25,000 and 100,000 items, and an index's answers on the larger.

The shared banks hold 33,000 items between them, in both languages. Each item here splices the
stems of two that share a label, so the vocabulary grows less than a real bank's would.
"""

import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.banks import bank_file, organize_cost, questions_in, records

SOURCES = ("ja_ipa_syllabus", "ja_medical", "ja_jmmlu", "en_obqa", "en_ham", "en_mmlu")
SIZES = (25_000, 100_000)


def write_bank(path: Path, size: int) -> None:
    items = [item for name in SOURCES for item in records(bank_file(name))]
    labelled = defaultdict(list)
    for item in items:
        labelled[tuple(item["path"])].append(item["stem"])
    chance = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        for number, item in enumerate(chance.choices(items, k=size)):
            start, end = chance.choice(labelled[tuple(item["path"])]), item["stem"]
            stem = start[: len(start) // 2] + end[len(end) // 2 :]
            spliced = {"id": str(number), "stem": stem, "choices": item["choices"]}
            print(json.dumps({**spliced, "answer": item["answer"]}, ensure_ascii=False), file=file)


def time_commands(path: Path) -> None:
    for size in SIZES:
        write_bank(path, size)
        cost = organize_cost(path)
        print(
            f"{size:7,} items: {cost.cpu_seconds:.0f} CPU s, {cost.wall_seconds:.0f} s, "
            f"{cost.megabytes:.0f} MB, {1000 * cost.cpu_seconds / size:.2f} CPU ms an item",
            flush=True,
        )


def time_index(path: Path) -> None:
    from itembank.engine.api import analyse
    from itembank.engine.index import Index

    write_bank(path, SIZES[-1])
    bank = questions_in(path)
    # An answer takes as long whatever the embeddings hold, so one stands in for them all.
    embedding = analyse([replace(bank[0], stem="What is a cell?", right=())])[0].embedding
    analyses = [replace(each, embedding=embedding) for each in analyse(bank, semantic=False)]
    content = Index.build(dict(zip((each.id for each in bank), analyses, strict=True))).to_bytes()
    clock = [time.perf_counter()]
    index = Index.from_bytes(content)
    for analysis in analyses[:21]:
        index.neighbours(analysis)
        clock.append(time.perf_counter())
    index.updated({"new": analyses[0]})
    update = time.perf_counter() - clock[-1]
    later = median(end - start for start, end in pairwise(clock[1:]))
    print(
        f"index: {len(content) / 1e6:.0f} MB, {clock[1] - clock[0]:.1f} s to load and answer, "
        f"{1000 * later:.0f} ms for each later answer, {update:.1f} s to add an item"
    )


def main() -> None:
    """`commands` or `index` as an argument runs only that half."""
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in (("commands", time_commands), ("index", time_index)):
            if name in sys.argv[1:] or not sys.argv[1:]:
                measure(Path(folder, "bank.jsonl"))


if __name__ == "__main__":
    main()
