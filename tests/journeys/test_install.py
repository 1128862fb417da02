"""Installing as a user does, into an empty environment outside the checkout.

These fetch every dependency and compile the kernels anew, so only `make test-install` runs them.
"""

import csv
import json
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from evenmark_site.demo import sample_bank
from evenmark_site.sample import sample_marks
from tests.host.running import Host
from tests.journeys.hosting import score_an_exam_in
from tests.journeys.steps import follow, sign_in
from tests.live import ROOT, running, site_environment

pytestmark = pytest.mark.install
WHERE = "import evenmark, scoring; print(evenmark.__file__, scoring.__file__)"


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder, env=site_environment(folder), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder


@pytest.fixture(params=["wheel", "git"])
def python(request, environment, tmp_path):
    """An interpreter that has Evenmark, with only the dependencies that it declares."""
    python, source = environment / "bin" / "python", f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
        (source,) = tmp_path.glob("*.whl")
    run(tmp_path, python, "-m", "pip", "install", source, "-c", ROOT / "requirements.lock")
    assert run(tmp_path, python, "-c", WHERE).count(str(environment)) == 2
    yield python
    run(tmp_path, python, "-m", "pip", "uninstall", "--yes", "evenmark")


def test_installed_package_runs_its_commands_its_demo_and_in_a_host(python, page, tmp_path):
    evenmark = python.with_name("evenmark")
    (tmp_path / "marks.csv").write_bytes(sample_marks(40, seed=2).content)
    run(tmp_path, evenmark, "score", "marks.csv", "--out", "scores")
    assert json.loads((tmp_path / "scores" / "summary.json").read_text())["converged"]

    (tmp_path / "bank.gift").write_bytes(sample_bank("joho.gift").content)
    run(tmp_path, evenmark, "organize", "bank.gift", "--out", "sorted")
    with (tmp_path / "sorted" / "tree.csv").open(encoding="utf-8-sig") as tree:
        assert len({row["group"] for row in csv.DictReader(tree)}) > 5

    with running(tmp_path, "demo", python=python) as server:
        page.goto(server.address)
        sign_in(page, server.printed(r"Username: (\S+)"), server.printed(r"Password: (\S+)"))
        page.get_by_role("link", name="sample course, made-up data").click()
        page.get_by_role("link", name="Midterm essay").click()
        follow(page, "See the results")
        expect(page.get_by_role("heading", level=1)).to_have_text("Results")
    assert "Traceback" not in server.output

    score_an_exam_in(Host(python, tmp_path), page)
