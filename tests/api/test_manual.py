"""The worked example of docs/api.md, as it is written."""

import re

from assessment.models import Grade
from tests import factories
from tests.live import ROOT


def test_the_example_goes_from_nothing_to_released_grades(live_server, caller, monkeypatch, capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    variables = {"EVENMARK_URL": live_server.url, "EVENMARK_TOKEN": caller.secret, "no_proxy": "*"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    # The worker works while the example waits.
    exec(example.replace("time.sleep(1)", "work()"), {"work": factories.run_scoring_jobs})
    released = Grade.objects.filter(current=True, release__run_number__isnull=False)
    lines = [f"{each.examinee.code} {float(each.value)} {each.result}" for each in released]
    assert sorted(capsys.readouterr().out.splitlines()) == sorted(lines)
    assert (len(lines), {each.result for each in released}) == (20, {"passed", "failed"})
