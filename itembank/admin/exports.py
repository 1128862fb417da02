"""Choosing what to export, and the page that lists what the file lacks."""

from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from evenmark.admin.pages import download, faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from itembank.admin.shell import CategoryField, bank_page
from itembank.formats import EXPORT_FORMATS
from itembank.models import Bank, BankExport
from itembank.services.categories import category_tree
from itembank.services.exports import CATEGORY_TABLE, ExportChoices, export_bank

SINCE_IMPORT = "import"


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=gettext_lazy("Format"),
        choices=[
            *((name, gettext_lazy(each.label)) for name, each in EXPORT_FORMATS.items()),
            (CATEGORY_TABLE, gettext_lazy("Only a table of ids and categories (CSV)")),
        ],
    )

    def __init__(self, data: Any, bank: Bank) -> None:
        super().__init__(data)
        self.earlier = {str(each.pk): each for each in bank.exports.filter(assembly=None)}
        since = _("Changed since the export of %(time)s (%(name)s)")
        self.fields["changed"] = forms.ChoiceField(
            label=_("Items"),
            help_text=_("An item has changed if it is new, edited or in another category."),
            required=False,
            choices=[
                ("", _("All")),
                (SINCE_IMPORT, _("Changed since they were imported")),
                *(
                    (key, since % {"name": each.name, "time": _time(each)})
                    for key, each in self.earlier.items()
                ),
            ],
        )
        self.fields["category"] = CategoryField(
            category_tree(bank),
            _("The whole bank"),
            label=pgettext("which items to export", "From"),
        )
        self.fields["approved_only"] = forms.BooleanField(
            label=_("Leave out drafts"), required=False
        )

    def choices(self) -> ExportChoices:
        asked = dict(self.cleaned_data)
        changed = asked.pop("changed")
        return ExportChoices(changed_only=bool(changed), since=self.earlier.get(changed), **asked)


@site.page("banks/<int:bank_id>/export/", "export_bank", "GET POST")
def export(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    form = ExportForm(posted(request), bank)
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(export_bank(bank, form.choices(), request.user))
    return bank_page(request, bank, "export", _("Export"), form=form)


@site.page("bank-exports/<int:export_id>/", "bank_exported")
def exported(request: HttpRequest, export_id: int) -> HttpResponse:
    made = find(request, BankExport, export_id)
    losses = sorted(made.losses, key=lambda loss: not loss[2])
    page = page_of(request, losses)
    items = made.bank.items.in_bulk([item for item, *_rest in page])
    return bank_page(
        request,
        made.bank,
        "exported",
        _("Your file is ready"),
        made=made,
        left_out=len({item for item, _what, is_whole in losses if is_whole}),
        page=page,
        rows=[(items[item], what, is_whole) for item, what, is_whole in page],
    )


@site.page("bank-exports/<int:export_id>/file/", "bank_file")
def exported_file(request: HttpRequest, export_id: int) -> FileResponse:
    made = find(request, BankExport, export_id)
    return download(made.name, bytes(made.content))


def _time(made: BankExport) -> str:
    return f"{timezone.localtime(made.created_at):%Y-%m-%d %H:%M}"
