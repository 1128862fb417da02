"""The bank's own categories."""

from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from evenmark.admin.pages import faults_as_messages, faults_shown_on, find, posted
from evenmark.admin.site import site
from itembank.admin.shell import bank_page, bank_tab
from itembank.admin.trees import NameForm, correct, node_context, tree_context
from itembank.models import Bank, Category
from itembank.services.acceptance import undo_acceptance
from itembank.services.banks import in_use
from itembank.services.categories import changing_categories, own_outline


@site.page("banks/<int:bank_id>/categories/", "categories", "GET POST")
def categories(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    form = NameForm(posted(request))
    if form.is_valid():
        name = form.cleaned_data["name"]
        change = _("Added the category “%(name)s”") % {"name": name}
        with faults_shown_on(form, "name"):
            with changing_categories(bank, request.user, change) as outline:
                outline.add(name, None)
            return redirect("evenmark:categories", bank.pk)
    outline = own_outline(bank, retired=False)
    return bank_tab(
        request,
        bank,
        "categories",
        form=form,
        unfiled=in_use(bank).filter(category=None).count(),
        acceptance=bank.acceptances.defer("before", "after").first(),
        **tree_context(bank, outline, lambda key: reverse("evenmark:category", args=[key])),
    )


@site.page("categories/<int:category_id>/", "category", "GET POST")
def category_page(request: HttpRequest, category_id: int) -> HttpResponse:
    category = find(request, Category, category_id)
    bank = category.bank
    outline = own_outline(bank, retired=False)
    if category.pk not in outline.nodes:
        raise Http404
    tree_url = reverse("evenmark:categories", args=[bank.pk])
    if request.method == "POST":
        with faults_as_messages(request):
            changing = partial(changing_categories, bank, request.user)
            messages.success(request, correct(request, outline, category.pk, changing))
            if request.POST["action"] != "file":
                return redirect(tree_url)
        return redirect(request.get_full_path())
    context = node_context(request, bank, outline, category.pk)
    return bank_page(request, bank, "category", category, tree_url=tree_url, **context)


@site.page("banks/<int:bank_id>/categories/undo/", "undo_acceptance", "POST")
def undo(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    with faults_as_messages(request):
        undo_acceptance(bank, request.user)
        messages.success(request, _("Your earlier categories are back."))
    return redirect("evenmark:categories", bank.pk)
