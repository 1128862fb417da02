"""A course's list of banks, and starting, renaming and deleting one."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.models import Course
from evenmark.rendering import render, render_to_string
from evenmark.services.jobs import recover_jobs
from itembank.admin.shell import bank_page, indexing_of
from itembank.models import Bank, BankItem
from itembank.services.banks import create_bank, delete_bank, rename_bank, request_indexing


class BankForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the bank"), max_length=200)


@site.panel(Course)
def banks_panel(request: HttpRequest, course: Course) -> str:
    in_use = Count("items", filter=~Q(items__state=BankItem.State.RETIRED))
    context = {
        "course": course,
        "banks": course.banks.annotate(item_count=in_use).order_by("name", "pk"),
        "waiting": course.bank_imports.defer("content"),
    }
    return render_to_string("itembank/admin/banks_panel.html", context, request)


@site.page("courses/<int:course_id>/banks/new/", "new_bank", "GET POST")
def new_bank(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form = BankForm(posted(request))
    if form.is_valid():
        with faults_shown_on(form, "name"):
            return redirect(create_bank(course, form.cleaned_data["name"], request.user))
    return site.render(
        request, "evenmark/admin/form.html", _("Start an empty bank"), trail=[course], form=form
    )


@site.page("banks/<int:bank_id>/rename/", "rename_bank", "GET POST")
def rename(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    form = BankForm(posted(request), initial={"name": bank.name})
    if form.is_valid():
        with faults_shown_on(form, "name"):
            rename_bank(bank, form.cleaned_data["name"], request.user)
            return redirect(bank)
    trail = [bank.course, bank]
    return site.render(
        request, "evenmark/admin/form.html", _("Rename the bank"), trail=trail, form=form
    )


@site.page("banks/<int:bank_id>/delete/", "delete_bank", "GET POST")
def delete(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    if request.method == "POST":
        delete_bank(bank, request.user)
        messages.success(request, _("Deleted “%(name)s”.") % {"name": bank.name})
        return redirect(bank.course)
    return bank_page(request, bank, "delete", _("Delete the bank?"))


@site.page("banks/<int:bank_id>/indexing/", "indexing", "GET POST")
def indexing(request: HttpRequest, bank_id: int) -> HttpResponse:
    """The line that tells how indexing stands. POST starts it again after a failure."""
    bank = find(request, Bank, bank_id)
    if request.method == "POST":
        request_indexing(bank)
        return redirect(bank)
    recover_jobs()
    context = {"bank": bank, "indexing": indexing_of(bank), "polled": True}
    return render(request, "itembank/admin/indexing.html", context)
