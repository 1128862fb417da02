"""Four forms of 50 from 10,000 real items with simulated parameters: time, and what is gained."""

import random
import time

import numpy as np

from benchmarks.banks import bank_file, questions, records
from benchmarks.form_pairs import assembled
from itembank.engine.api import analyse
from itembank.engine.assembly.api import Candidate, Demands, Knowledge, assemble, measure_forms
from itembank.response import Parameters

ITEMS, FORMS, LENGTH, RANDOM_TESTS = 10_000, 4, 50, 200
COLUMNS = ("--difficulty", "logit", "--discrimination", "slope")


def quality(forms: list[list[Candidate]]) -> tuple[float, float]:
    """The forms' mean information, and the gap between their extreme expected scores."""
    measures = measure_forms(forms)
    told, scores = zip(*((m.mean_information, m.expected_score) for m in measures), strict=True)
    return float(np.mean(told)), float(np.ptp(scores))


def show(name: str, seconds: float, figures: tuple[float, float]) -> None:
    told, gap = figures
    print(f"{name}: {seconds:.1f} CPU s, information {told:.1f}, gap {gap:.2f} items", flush=True)


def main() -> None:
    chance = random.Random(0)
    bank = chance.sample(records(bank_file("en_mmlu")), ITEMS)
    items = {}
    for item in bank:
        item |= {"logit": chance.gauss(0, 1), "slope": chance.lognormvariate(0, 0.3)}
        curve = Parameters(item["logit"], item["slope"], 0, calibrated=True)
        items[item["id"]] = Candidate(item["id"], tuple(item["path"]), curve)
    pool = list(items.values())
    draws = (chance.sample(pool, FORMS * LENGTH) for _ in range(RANDOM_TESTS))
    at_random = [quality([draw[at::FORMS] for at in range(FORMS)]) for draw in draws]
    show("random forms", 0, np.mean(at_random, axis=0))

    for options in ((), ("--no-semantic",)):
        forms, seconds = assembled(bank, FORMS, LENGTH, *COLUMNS, *options)
        name = " ".join(["evenmark assemble", *options])
        show(name, seconds, quality([[items[item] for item in form] for form in forms]))

    texts = [each for each in questions("en_mmlu") if each.id in items]
    analyses = dict(zip((each.id for each in texts), analyse(texts, semantic=False), strict=True))
    start = time.process_time()
    knowledge = Knowledge.of(analyses)
    print(f"comparing all of the analysed items: {time.process_time() - start:.1f} CPU s")
    start = time.process_time()
    picked = assemble(pool, Demands(FORMS, LENGTH), knowledge).items
    seconds = time.process_time() - start
    show("assembling alone", seconds, quality([[items[item] for item in form] for form in picked]))

    crowding = (knowledge.closeness * knowledge.closeness).sum(axis=1)
    lonely = set(np.array(knowledge.ids)[crowding <= np.quantile(crowding, 0.25)])
    blind = assemble([Candidate(item) for item in items], Demands(FORMS, LENGTH), knowledge).items
    share = np.mean([item in lonely for form in blind for item in form])
    print(f"without parameters, from the most isolated quarter of the bank: {share:.0%}")


if __name__ == "__main__":
    main()
