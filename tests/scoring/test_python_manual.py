import re
from pathlib import Path

import numpy as np
import pytest

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.mark.parametrize("tasks", [[""], ["Essay"], ["Essay", "Talk"]], ids=str)
def test_the_examples_run(tasks, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    rows = [
        f"S{n},{rater},{task},{criterion},{np.clip(round(random.normal(level - harsh)), 0, 4)}"
        for n, level in enumerate(random.normal(2, 1, 30))
        for rater, harsh in (("Hart", 0.6), ("Kim", -0.6))
        for task in tasks
        for criterion in "AB"
    ]
    (tmp_path / "marks.csv").write_text("\n".join(["examinee,rater,task,criterion,score", *rows]))
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert len(names["grades"]) == 30
    assert names["points_harder"]["Hart"] > 0 > names["points_harder"]["Kim"]
    assert names["scores"].examinees == ("S99",)
    assert names["scores"].adjusted.tolist() == [8 * len(tasks)]
