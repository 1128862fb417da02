"""A run's pages on the rubric and on the examinees, and the form that names its dimensions."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import faults_shown_on, posted
from evenmark.admin.site import site
from scoring.admin.run_tabs import find_result, register_run_tab, render_run
from scoring.admin.superseded import leads_to_newer
from scoring.engine.measurements import Labels
from scoring.reports.page import Report
from scoring.reports.rubric.dimensions import defining_criteria
from scoring.reports.texts import listed
from scoring.services.labels import LONGEST_LABEL, labelled, lapsed_names, set_labels

register_run_tab(30, gettext_lazy("Rubric"), "run_rubric")
register_run_tab(40, gettext_lazy("Examinees"), "run_examinees")


class LabelsForm(forms.Form):
    """An optional short text for each row of a label, a hint and the text so far."""

    def __init__(self, data: Any, prefix: str, rows: Sequence[tuple[str, str, str]]) -> None:
        super().__init__(data, prefix=prefix)
        for n, (label, hint, text) in enumerate(rows):
            self.fields[str(n)] = forms.CharField(
                label=label,
                help_text=escape(hint),
                initial=text,
                required=False,
                max_length=LONGEST_LABEL,
            )

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(" ".join(self.cleaned_data[name].split()) for name in self.fields)


@site.page("runs/<int:run_id>/rubric/", "run_rubric")
@leads_to_newer("run_rubric")
def rubric_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run, result = find_result(request, run_id)
    lapsed = lapsed_names(run.exam, result)
    return render_run(
        request,
        run,
        "run_rubric",
        "scoring/admin/run_rubric.html",
        _("Rubric"),
        report=Report(labelled(run.exam, result)),
        lapsed=listed(lapsed) if lapsed else "",
    )


@site.page("runs/<int:run_id>/examinees/", "run_examinees")
@leads_to_newer("run_examinees")
def examinees_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run, result = find_result(request, run_id)
    address = reverse("evenmark:account", args=[run.pk]) + "?id="
    report = Report(labelled(run.exam, result), account_address=address)
    template = "scoring/admin/run_examinees.html"
    return render_run(request, run, "run_examinees", template, _("Examinees"), report=report)


@site.page("runs/<int:run_id>/rubric/names/", "run_labels", "GET POST")
@leads_to_newer("run_labels")
def labels_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run, result = find_result(request, run_id)
    if not result.measurement:
        return redirect("evenmark:run_rubric", run.pk)
    labels, hint = labelled(run.exam, result).labels, _("Defined by %(criteria)s.")
    dimensions = [
        (
            _("Dimension %(number)s") % {"number": n + 1},
            hint % {"criteria": listed(criteria)} if criteria else "",
            labels.dimensions[n],
        )
        for n, criteria in enumerate(defining_criteria(result))
    ]
    criteria = [(each.name, "", labels.intended[j]) for j, each in enumerate(result.criteria)]
    names = LabelsForm(posted(request), "dimension", dimensions)
    groups = LabelsForm(posted(request), "group", criteria)
    if names.is_valid() and groups.is_valid():
        with faults_shown_on(names):
            set_labels(run.exam, result, Labels(names.texts, groups.texts), request.user)
            messages.success(request, _("The names are saved."))
            return redirect("evenmark:run_rubric", run.pk)
    template, title = "scoring/admin/run_labels.html", _("Name dimensions and groups")
    return render_run(request, run, "run_rubric", template, title, names=names, groups=groups)
