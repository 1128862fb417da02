"""How often do assembled forms hold two items with one label, beside random forms?

The banks are those that ../shared/checks/items.py draws, and the command never sees the labels.
"""

import csv
import json
import runpy
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from math import comb
from pathlib import Path

from benchmarks.banks import SHARED_ITEMS, bank_file, records
from benchmarks.process import cost_of

FORMS, LENGTH, DRAWS = 20, 30, 3
CASES = [("ja_ipa_terms",), ("en_obqa",), ("en_obqa", "--no-semantic")]


def assembled(bank: list[dict], forms: int, length: int, *options: str) -> tuple[list[set], float]:
    """The forms that `evenmark assemble` picks, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "bank.jsonl"), Path(folder, "out")
        file.write_text("".join(json.dumps(item) + "\n" for item in bank))
        command = (Path(sys.executable).with_name("evenmark"), "assemble", file, "--out", out)
        cost = cost_of(*command, "--forms", forms, "--length", length, *options)
        found = defaultdict(set)
        with (out / "forms.csv").open(encoding="utf-8-sig", newline="") as table:
            for row in csv.DictReader(table):
                found[row["form"]].add(row["item"])
    assert [len(form) for form in found.values()] == [length] * forms
    return list(found.values()), cost.cpu_seconds


def same_label_pairs(labels: list[tuple]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def main() -> None:
    bank_file(CASES[0][0])
    sys.path.append(str(checks := SHARED_ITEMS.with_name("checks")))
    draw_bank = runpy.run_path(str(checks / "items.py"))["draw_bank"]
    for name, *options in CASES:
        for seed in range(DRAWS):
            bank = draw_bank(records(bank_file(name)), seed)
            label = {item["id"]: tuple(item.pop("path")) for item in bank}
            forms, seconds = assembled(bank, FORMS, LENGTH, *options)
            pairs = sum(same_label_pairs([label[item] for item in form]) for form in forms)
            chance = same_label_pairs(list(label.values())) / comb(len(bank), 2)
            expected = FORMS * comb(LENGTH, 2) * chance
            uses = Counter(sum(item in form for form in forms) for item in label)
            overlap = max(len(one & other) for one, other in combinations(forms, 2))
            print(
                f"{' '.join([name, *options])}, draw {seed}, {len(bank)} items: {pairs} pairs, "
                f"{expected:.1f} at random, ratio {pairs / expected:.2f}; items by uses "
                f"{dict(sorted(uses.items()))}; most in common {overlap}; {seconds:.1f} CPU s",
                flush=True,
            )


if __name__ == "__main__":
    main()
