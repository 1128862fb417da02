"""The stages of running an exam: each is a tab of its pages, and a line of its overview."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.template.response import TemplateResponse

from assessment.models import Exam
from evenmark.admin.site import site


class Standing(NamedTuple):
    """How far a stage has come, in a sentence that says what to do next."""

    done: bool
    summary: str


class Stage(NamedTuple):
    order: int
    label: Any
    page: str
    """The name of its page, which takes the exam's id."""
    standing: Callable[[Exam], Standing]

    @property
    def url_name(self) -> str:
        return f"evenmark:{self.page}"


STAGES: list[Stage] = []


def stage(
    order: int, label: Any, page: str
) -> Callable[[Callable[[Exam], Standing]], Callable[[Exam], Standing]]:
    def register(standing: Callable[[Exam], Standing]) -> Callable[[Exam], Standing]:
        STAGES.append(Stage(order, label, page, standing))
        STAGES.sort(key=lambda each: each.order)
        return standing

    return register


def render_stage(
    request: HttpRequest, exam: Exam, tab: str, template: str, title: object, /, **context: Any
) -> TemplateResponse:
    """A page that extends `assessment/admin/stage.html`, with the tab of the page `tab` lit."""
    shell = {"trail": [exam.course, exam], "exam": exam, "stages": STAGES, "tab": tab}
    return site.render(request, template, title, **shell | context)
