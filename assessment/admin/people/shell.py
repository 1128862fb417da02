"""What the People pages share: which list they are about, and which of its rows are chosen."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, QueryDict
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.admin.stages import render_stage
from assessment.models import Exam, Examinee, Rater
from assessment.services.identities import Participant, Participants
from assessment.services.people import count_locked_out
from evenmark.admin.pages import search_text


class Kind(NamedTuple):
    model: type[Participant]
    name: str
    list_page: str

    def rows(self, exam: Exam) -> Participants:
        return self.model.objects.filter(exam=exam)

    def address(self, exam: Exam) -> str:
        return reverse(f"evenmark:{self.list_page}", args=[exam.pk])


EXAMINEES = Kind(Examinee, "examinees", "people")
RATERS = Kind(Rater, "raters", "people_raters")


def kind_in(values: QueryDict) -> Kind:
    return RATERS if values.get("kind") == RATERS.name else EXAMINEES


def kind_of(row: Participant) -> Kind:
    return RATERS if isinstance(row, Rater) else EXAMINEES


def filtered(request: HttpRequest, exam: Exam, kind: Kind) -> Participants:
    """The rows that the address's search and filters leave."""
    wanted, show = Q(), request.GET.get("show", "")
    for text in search_text(request).split()[:10]:
        wanted &= Q(code__icontains=text) | Q(name__icontains=text) | Q(email__icontains=text)
    if show == "not_joined":
        wanted &= Q(user=None)
    if kind is EXAMINEES:
        if show in Examinee.State.values:
            wanted &= Q(state=show)
        if show == "own_times":
            wanted &= ~Q(opens_at=None, closes_at=None)
        if section := search_text(request, "section"):
            wanted &= Q(section=section)
    return kind.rows(exam).filter(wanted)


def sections_of(exam: Exam) -> list[str]:
    sections = exam.examinees.exclude(section="").order_by("section")
    return list(sections.values_list("section", flat=True).distinct())


def warn_if_locked_out(request: HttpRequest, extended: Participants) -> None:
    if count := count_locked_out(extended):
        why = _(
            "More time does not reopen a script that has been dealt or marked, and this is so for "
            "%(n)d of them. Open the script, and take it back from its raters."
        )
        messages.warning(request, why % {"n": count})


def render_people(
    request: HttpRequest, exam: Exam, template: str, title: object, /, **context: Any
) -> TemplateResponse:
    template = f"assessment/admin/people/{template}.html"
    return render_stage(request, exam, "people", template, title, **context)
