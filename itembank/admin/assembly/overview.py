"""One test: its progress, how its forms compare, exporting them, and ending it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRefresh

from evenmark.admin.pages import faults_as_messages, find
from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.rendering import render
from evenmark.services.jobs import recover_jobs
from itembank.admin.assembly.comparison import category_rows, cautions, findings, information_chart
from itembank.admin.shell import STAGES, bank_page, cleaned
from itembank.formats import EXPORT_FORMATS
from itembank.models import Assembly
from itembank.services.assembled import assembled_forms, export_forms, form_name
from itembank.services.assemblies import cancel_assembling, delete_assembly
from itembank.services.blueprints import Blueprint
from itembank.services.categories import category_tree
from itembank.services.holding import set_holding

ASSEMBLY_STAGES = {**STAGES, "picking": gettext_lazy("Picking the forms")}


class FormExportForm(forms.Form):
    format = forms.ChoiceField(
        label=gettext_lazy("Format"),
        choices=[(name, gettext_lazy(each.label)) for name, each in EXPORT_FORMATS.items()],
    )

    def __init__(self, data: Any, assembly: Assembly) -> None:
        super().__init__(data)
        numbers = range(1, assembly.met.get("forms", 0) + 1)
        self.fields["form"] = forms.TypedChoiceField(
            label=_("Forms to export"),
            choices=[("", _("All forms")), *((each, form_name(each)) for each in numbers)],
            coerce=int,
            empty_value=None,
            required=False,
        )


def assembly_page(
    request: HttpRequest, assembly: Assembly, template: str, title: object, **context: Any
) -> HttpResponse:
    """A page beneath a test's own."""
    shared = {"assembly": assembly, "trail": [assembly.bank.course, assembly.bank, assembly]}
    return bank_page(request, assembly.bank, f"assembly/{template}", title, **shared | context)


@site.page("tests/<int:assembly_id>/", "assembly")
def overview(request: HttpRequest, assembly_id: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    context: dict[str, Any] = {"trail": [assembly.bank.course, assembly.bank]}
    if assembly.job and assembly.is_busy:
        context |= progress_of(assembly.job, ASSEMBLY_STAGES)
    elif made := assembled_forms(assembly, tree := category_tree(assembly.bank)):
        blueprint = Blueprint.unpacked(assembly.met)
        rows = category_rows(blueprint, made, tree)
        context |= {
            "forms": made,
            "blueprint": blueprint,
            "findings": list(findings(assembly, blueprint, made)),
            "cautions": list(cautions(assembly, blueprint, made, rows)),
            "has_scores": any(form.measures.expected_score is not None for form in made),
            "categories": rows,
            "chart": information_chart(made),
            "export": FormExportForm(None, assembly),
        }
    return assembly_page(request, assembly, "overview", assembly, **context)


@site.page("tests/<int:assembly_id>/progress/", "assembly_progress")
def progress(request: HttpRequest, assembly_id: int) -> HttpResponse:
    job = find(request, Assembly, assembly_id).job
    if job is None or not job.is_active:
        return HttpResponseClientRefresh()
    recover_jobs()
    return render(request, "evenmark/admin/progress_bar.html", progress_of(job, ASSEMBLY_STAGES))


@site.page("tests/<int:assembly_id>/cancel/", "cancel_assembling", "POST")
def cancel(request: HttpRequest, assembly_id: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    cancelled = cancel_assembling(assembly, request.user)
    said = _("Cancelled. Nothing was changed.") if cancelled else _("It had already ended.")
    messages.info(request, said)
    return redirect(assembly)


@site.page("tests/<int:assembly_id>/export/", "export_forms", "POST")
def export(request: HttpRequest, assembly_id: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    with faults_as_messages(request):
        asked = cleaned(FormExportForm(request.POST, assembly))
        return redirect(export_forms(assembly, asked["form"], asked["format"], request.user))
    return redirect(assembly)


@site.page("tests/<int:assembly_id>/holding/", "hold_items", "GET POST")
def holding(request: HttpRequest, assembly_id: int) -> HttpResponse:
    """Freeing the items is confirmed first, since what students have seen cannot be unseen."""
    assembly = find(request, Assembly, assembly_id)
    if request.method == "GET":
        return assembly_page(request, assembly, "over", _("Is the exam over?"))
    with faults_as_messages(request):
        set_holding(assembly, "over" not in request.POST, request.user)
    return redirect(assembly)


@site.page("tests/<int:assembly_id>/delete/", "delete_assembly", "GET POST")
def delete(request: HttpRequest, assembly_id: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    if request.method == "GET":
        return assembly_page(request, assembly, "delete", _("Delete this test?"))
    delete_assembly(assembly, request.user)
    messages.success(request, _("Deleted “%(name)s”.") % {"name": assembly.name})
    return redirect("evenmark:assemblies", assembly.bank_id)
