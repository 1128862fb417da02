"""The shared exam items, for the item bank's benchmarks."""

import json
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.process import Cost, cost_of
from itembank.engine.results import Question

SHARED_ITEMS = Path(__file__).resolve().parents[2] / "shared" / "items"
PAPER_GROUPS = 62


def bank_file(name: str) -> Path:
    if not SHARED_ITEMS.is_dir():
        print("Skipped: the real items in ../shared are absent.")
        sys.exit()
    return SHARED_ITEMS / f"{name}.jsonl"


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def questions(name: str) -> list[Question]:
    return questions_in(bank_file(name))


def questions_in(path: Path) -> list[Question]:
    return [
        Question(
            record["id"],
            record["stem"],
            tuple(text for at, text in enumerate(record["choices"]) if at in record["answer"]),
            tuple(text for at, text in enumerate(record["choices"]) if at not in record["answer"]),
            tuple(record.get("path", ())),
        )
        for record in records(path)
    ]


def paper_sized(bank: list[Question], seed: int) -> list[Question]:
    """62 sets of 3 to 8 distinct items that share a label, shuffled."""
    labelled: dict[tuple[str, ...], dict[object, Question]] = defaultdict(dict)
    for each in bank:
        labelled[each.path][each.stem, frozenset(each.right + each.wrong)] = each
    chance = random.Random(seed)
    sets = [list(held.values()) for held in labelled.values() if 3 <= len(held) <= 8]
    drawn = [each for held in chance.sample(sets, PAPER_GROUPS) for each in held]
    return chance.sample(drawn, len(drawn))


def organize_cost(bank: Path) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return cost_of(Path(sys.executable).with_name("evenmark"), "organize", bank, "--out", out)
