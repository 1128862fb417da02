"""Writing and editing an item, with a preview and help that follow the typing."""

from dataclasses import replace

from django import forms
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.rendering import render
from evenmark.services.uploads import check_upload_size
from itembank.admin.display import shown, stored_images
from itembank.admin.files import IMAGE_TYPES
from itembank.admin.item_forms import TRUE_FALSE, ItemForm, check_answers, choice_forms, edited_item
from itembank.admin.shell import CategoryField, bank_page
from itembank.admin.writing import writing_help
from itembank.content import digest_of
from itembank.items import Item, ItemType
from itembank.markup import image_link
from itembank.models import Bank, BankItem
from itembank.models.items import TYPE_LABELS
from itembank.services.categories import category_tree, file_items
from itembank.services.files import keep_image, with_added_images
from itembank.services.items import EditConflict, save_item, whole_item

EDITABLE = {type: label for type, label in TYPE_LABELS.items() if type != ItemType.OTHER}


@site.page("banks/<int:bank_id>/items/new/", "new_item", "GET POST")
def new_item(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    type = next((each for each in EDITABLE if each == request.GET.get("type")), ItemType.CHOICE)
    blank = Item("", type, "", choices=TRUE_FALSE if type == ItemType.TRUE_FALSE else ())
    return _edit(request, bank, None, blank, 0)


@site.page("items/<int:item_id>/edit/", "edit_item", "GET POST")
def edit_item(request: HttpRequest, item_id: int) -> HttpResponse:
    row = find(request, BankItem, item_id)
    if not row.is_editable:
        raise Http404
    # The form's rows stand for the choices of the version that was opened.
    opened = request.POST.get("opened", "")
    number = int(opened) if opened.isdecimal() and len(opened) < 9 else row.version
    version = row.versions.filter(number=number).first() or row.versions.all()[0]
    return _edit(request, row.bank, row, whole_item(version), version.number)


@site.page("banks/<int:bank_id>/images/", "add_image", "POST")
def add_image(request: HttpRequest, bank_id: int) -> HttpResponse:
    """Keep an image for the editor, which then refers to it in the item's text."""
    bank, file = find(request, Bank, bank_id), request.FILES.get("image")
    try:
        if file is None or (file.name or "").rpartition(".")[2].lower() not in IMAGE_TYPES:
            raise InputError(_("Choose a PNG, JPEG, GIF, WebP or SVG image."))
        check_upload_size(file.size or 0)
    except InputError as error:
        return JsonResponse({"fault": str(error)})
    return JsonResponse({"link": image_link(keep_image(bank, file.name or "", file.read()))})


def _edit(
    request: HttpRequest, bank: Bank, row: BankItem | None, before: Item, opened: int
) -> HttpResponse:
    data = request.POST.copy() if posted(request) is not None else None
    form, rows = ItemForm(data, before, opened), choice_forms(data, before)
    tree = category_tree(bank)
    form.fields["category"] = CategoryField(
        tree, _("No category"), label=_("Category"), initial=row and row.category_id
    )
    item = before
    if data is not None:
        is_valid = all([form.is_valid(), rows.is_valid()])
        item = with_added_images(bank, edited_item(before, form, rows))
        if "help" in data:
            path = tree.path(form.cleaned_data.get("category"))
            return writing_help(request, bank, row, replace(item, path=path))
        if is_valid and "HX-Request" not in request.headers:
            with faults_shown_on(form):
                if not row or (item.choices, item.multiple) != (before.choices, before.multiple):
                    check_answers(item)
                try:
                    return redirect(_save(request, bank, row, item, form))
                except EditConflict:
                    data["based_on"] = str(row.version if row else 0)
                    raise
    digests = {image.name: digest_of(image.content) for image in item.images}
    preview = shown(replace(item, images=()), stored_images(bank.pk, digests))
    if "HX-Request" in request.headers:
        return render(request, "itembank/admin/question.html", {"shown": preview})
    return bank_page(
        request,
        bank,
        "editor",
        _("Edit the item") if row else _("New item"),
        trail=[bank.course, bank, *([row] if row else [])],
        row=row,
        type=before.type,
        types=EDITABLE,
        opened=opened,
        form=form,
        rows=rows,
        shown=preview,
    )


@transaction.atomic
def _save(
    request: HttpRequest, bank: Bank, row: BankItem | None, item: Item, form: forms.Form
) -> BankItem:
    row = save_item(bank, row, item, form.cleaned_data["based_on"], request.user)
    category = form.cleaned_data["category"]
    if category != row.category_id:
        file_items(bank, [row.pk], category, request.user)
    return row
