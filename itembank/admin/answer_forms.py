"""The form on the preview of a file of answers, and its words."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.widgets import LocalTimeInput
from evenmark.services.uploads import ENCODINGS
from itembank.formats.results.cells import Cells
from itembank.formats.results.finding import Found
from itembank.formats.results.values import Layout
from itembank.models import Bank, FormItem
from itembank.services.answer_plans import AnswerChoices, Fault
from itembank.services.banks import in_use
from itembank.services.categories import category_tree

LAYOUTS = {
    Layout.WIDE: gettext_lazy("It was read as a table with a row for each student."),
    Layout.LONG: gettext_lazy("It was read as a table with a row for each answer."),
    Layout.MOODLE_GRADES: gettext_lazy("It was read as Moodle’s Grades report."),
    Layout.MOODLE_RESPONSES: gettext_lazy("It was read as Moodle’s Responses report."),
    Layout.CANVAS: gettext_lazy("It was read as Canvas’s Student Analysis report."),
}
WAYS = {
    Found.ID: gettext_lazy("Found by its id."),
    Found.NAME: gettext_lazy("Found by its name."),
    Found.TEXT: gettext_lazy("Found by the question’s text."),
    Found.OPTIONS: gettext_lazy("Found by the options that were chosen."),
    Found.ORDER: gettext_lazy("Taken in order."),
    Found.USER: gettext_lazy("Your choice."),
}
FAULTS = {
    Fault.LEFT_OUT: gettext_lazy("Left out."),
    Fault.NO_ITEM: gettext_lazy("No item was found."),
    Fault.SEVERAL_ITEMS: gettext_lazy("Several items fit. Give the id of one."),
    Fault.REPEATED: gettext_lazy("Another question is the same item."),
    Fault.UNREADABLE: gettext_lazy("Its cells are neither this item’s answers nor its points."),
    Fault.IN_DOUBT: gettext_lazy("Its cells can be read in two ways. Say above what they hold."),
}
CELLS = {
    Cells.SCORES: gettext_lazy("Points, or right and wrong"),
    Cells.ANSWERS: gettext_lazy("The answers that were given"),
    Cells.LABELS: gettext_lazy("The letter or number of the option that was chosen"),
}


class AnswersFileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File of answers"),
        help_text=gettext_lazy("Excel or CSV."),
        error_messages={"required": gettext_lazy("Choose a file of answers.")},
    )


class AnswersPreviewForm(forms.Form):
    """Each question also has `item-N` and the box `out`, which the template draws."""

    previewed = forms.CharField(widget=forms.HiddenInput, required=False)
    order = forms.ChoiceField(label=gettext_lazy("The questions are, in order"), required=False)
    cells = forms.TypedChoiceField(
        label=gettext_lazy("Where it is in doubt, the cells hold"),
        choices=[("", gettext_lazy("Work it out")), *CELLS.items()],
        coerce=Cells,
        empty_value=None,
        required=False,
    )
    taken_at = forms.DateTimeField(
        label=gettext_lazy("When the quiz was taken"),
        help_text=gettext_lazy(
            "Some of these items have been edited. Answers belong to the version of that time."
        ),
        widget=LocalTimeInput,
        required=False,
    )
    blank_is_wrong = forms.BooleanField(
        label=gettext_lazy("Count a question that was left blank as wrong"), required=False
    )
    other_students = forms.BooleanField(
        label=gettext_lazy("These are other students, who only have the same numbers or names"),
        required=False,
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("Encoding"),
        help_text=gettext_lazy("Choose one if the text looks garbled."),
        choices=[("", gettext_lazy("Work it out")), *ENCODINGS.items()],
        required=False,
    )

    def __init__(self, data: QueryDict, bank: Bank) -> None:
        super().__init__(data)
        self.sent, self.bank, self.tree = data, bank, category_tree(bank)
        places = FormItem.objects.filter(assembly__bank=bank).order_by("-assembly_id", "form")
        forms_of = places.values_list("assembly", "form", "assembly__name").distinct()
        form_label = _("%(test)s, form %(n)d")
        self.fields["order"].choices = [  # type: ignore[attr-defined]
            ("", _("Not in any known order")),
            ("bank", _("The items of the whole bank")),
            *((f"form {a} {n}", form_label % {"test": name, "n": n}) for a, n, name in forms_of),
            *((f"category {key}", self.tree.label(key)) for key in self.tree.walk()),
        ]
        self.is_valid()

    def typed_items(self) -> dict[int, str]:
        named = {name.removeprefix("item-"): self.data[name] for name in self.data}
        return {int(n): text.strip() for n, text in named.items() if _is_number(n) and text.strip()}

    def choices(self) -> AnswerChoices:
        said = {k: v for k, v in self.cleaned_data.items() if k not in ("previewed", "order")}
        left_out = frozenset(int(n) for n in self.sent.getlist("out") if _is_number(n))
        return AnswerChoices(self.typed_items(), left_out, self._in_order(), **said)

    def _in_order(self) -> list[int]:
        kind, *keys = self.cleaned_data.get("order", "").split() or [""]
        if kind == "form":
            places = FormItem.objects.filter(assembly=keys[0], form=keys[1])
            return list(places.values_list("item", flat=True))
        items = in_use(self.bank)
        if kind == "category":
            items = items.filter(category__in=list(self.tree.walk(int(keys[0]))))
        return list(items.values_list("pk", flat=True)) if kind else []


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
