"""The pages of a run's results, as a row of tabs.

A module registers its tab with `register_run_tab`, finds its run with `find_result`, and answers
with `render_run`. Its template extends scoring/admin/run_tab.html and fills the block `report`.
"""

from typing import Any, NamedTuple

from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse

from assessment.admin.stages import render_stage
from evenmark.admin.pages import find
from scoring.admin.start import describe_run
from scoring.engine.results import Result
from scoring.models import Run
from scoring.reports.page import SCRIPTS, STYLESHEETS
from scoring.services.runs import latest_run, run_result


class RunTab(NamedTuple):
    order: int
    """Summary is 10, Raters 20, Rubric 30, Examinees 40 and Compare 50."""
    label: Any
    page: str
    """The name of its page, which takes the run's id."""

    @property
    def url_name(self) -> str:
        return f"evenmark:{self.page}"


RUN_TABS: list[RunTab] = []


def register_run_tab(order: int, label: Any, page: str) -> None:
    RUN_TABS.append(RunTab(order, label, page))
    RUN_TABS.sort(key=lambda each: each.order)


def find_result(request: HttpRequest, run_id: int) -> tuple[Run, Result]:
    """A run of one of the user's courses, which is a 404 unless it has a result."""
    run = find(request, Run, run_id)
    result = run_result(run)
    if result is None:
        raise Http404
    return run, result


def render_run(
    request: HttpRequest, run: Run, tab: str, template: str, title: object, /, **context: Any
) -> TemplateResponse:
    """A page of a run, with the tab of the page `tab` lit."""
    latest = latest_run(run.exam)
    shell = {
        "newer": latest if latest and latest.number > run.number else None,
        "run": run,
        "run_tabs": RUN_TABS,
        "run_tab": tab,
        "options": describe_run(run),
        "stylesheets": STYLESHEETS,
        "scripts": SCRIPTS,
    }
    return render_stage(request, run.exam, "runs", template, title, **shell | context)
