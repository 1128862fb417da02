"""The form of a task."""

from typing import Any

from django import forms
from django.db.models import Q
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Task
from assessment.services.grading import LONGEST_REASON
from assessment.services.prompts import item_files, item_prompt
from assessment.services.tasks import TaskDraft, usable_rubrics
from assessment.services.terms import has_marks
from itembank.admin.files import IMAGE_TYPES
from itembank.content import digest_of
from itembank.markup import image_link
from itembank.models import ItemVersion
from itembank.typed_text import html_from, typed_from

LONGEST_PROMPT = 1_000_000
PICTURE_MEGABYTES = 5
MOST_RATERS_OFFERED = 500


def add_reason(form: forms.Form, exam: Exam, hint: str = "") -> None:
    """Once the exam has marks. With a hint that says when it is needed, it may be left blank."""
    if has_marks(exam):
        form.fields["reason"] = forms.CharField(
            label=_("Reason for the change"),
            help_text=hint
            or _("The exam already has marks, so this goes in the course’s history."),
            max_length=LONGEST_REASON,
            required=not hint,
        )


class TaskForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the task"), max_length=200)
    prompt = forms.CharField(
        label=gettext_lazy("Question"),
        help_text=gettext_lazy("Plain text or HTML. Put maths between \\( and \\)."),
        widget=forms.Textarea({"rows": 7}),
        max_length=LONGEST_PROMPT,
        required=False,
    )
    picture = forms.FileField(
        label=gettext_lazy("Add a picture below the question"),
        widget=forms.FileInput({"accept": "image/*"}),
        required=False,
    )
    hand_in = forms.ChoiceField(label=gettext_lazy("Handing in"), choices=Task.HandIn.choices)
    rubric = forms.ChoiceField(label=gettext_lazy("Rubric"), required=False)
    weight = forms.FloatField(
        label=gettext_lazy("Weight"),
        help_text=gettext_lazy("The task’s points are multiplied by this."),
        min_value=0,
    )
    optional = forms.BooleanField(
        label=gettext_lazy("Optional"),
        help_text=gettext_lazy("It counts only for those who choose it."),
        required=False,
    )

    def __init__(self, data: Any, files: Any, exam: Exam, task: Task, item: ItemVersion | None):
        self.exam, self.item = exam, item
        self.html = item_prompt(item) if item else task.prompt
        initial = {name: getattr(task, name) for name in ("name", "hand_in", "optional")}
        initial |= {"prompt": typed_from(self.html), "weight": f"{task.weight:.15g}"}
        initial |= {"rubric": task.rubric_id, "raters": task.raters.all() if task.pk else ()}
        super().__init__(data, files or None, initial=initial)
        self.fields["name"].required = bool(task.name)
        self._offer_rubrics(is_fixed=bool(task.pk) and task.markings.exists())
        # Peers may be thousands, and are dealt to as a whole.
        offered = Q(pk__in=initial["raters"])
        if exam.raters.filter(peer=None).count() <= MOST_RATERS_OFFERED:
            offered |= Q(peer=None)
        raters = exam.raters.filter(offered).order_by("code")
        if raters.exists():
            self.fields["raters"] = forms.ModelMultipleChoiceField(
                raters,
                label=_("Raters"),
                help_text=_("With none ticked, any of the exam’s raters may mark it."),
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
        hint = _("Needed only if you change the weight, or whether it is optional.")
        add_reason(self, exam, hint if task.pk else "")

    def _offer_rubrics(self, *, is_fixed: bool) -> None:
        rows = usable_rubrics(self.exam)
        self.rubrics = {str(each.pk): each for each in rows.select_related("exam").order_by("name")}
        own, library, others = _("In this exam"), _("Copy from the library"), _("Copy from an exam")
        groups: dict[str, list[tuple[str, str]]] = {own: [], library: [], others: []}
        for key, each in self.rubrics.items():
            group = own if each.exam == self.exam else others if each.exam else library
            groups[group].append((key, f"{each.exam}: {each}" if group == others else each.name))
        self.fields["rubric"] = forms.ChoiceField(
            label=_("Rubric"),
            help_text=_("This task has marks, so it keeps its rubric.") if is_fixed else "",
            choices=[("", _("Write or import a new one")), *(g for g in groups.items() if g[1])],
            required=False,
            disabled=is_fixed,
        )

    def clean_picture(self) -> Any:
        picture = self.cleaned_data["picture"]
        if picture and picture.name.rpartition(".")[2].lower() not in IMAGE_TYPES:
            raise forms.ValidationError(_("Choose a PNG, JPEG, GIF, WebP or SVG image."))
        if picture and picture.size > PICTURE_MEGABYTES * 1_000_000:
            why = _("A picture can be %(most)d MB at most.") % {"most": PICTURE_MEGABYTES}
            raise forms.ValidationError(why)
        return picture

    def draft(self) -> TaskDraft:
        given = self.cleaned_data
        prompt = html_from(given["prompt"], self.html)
        files = item_files(self.item) if self.item else {}
        if picture := given["picture"]:
            content, (title, _dot, kind) = picture.read(), picture.name.rpartition(".")
            name = f"{digest_of(content)}.{kind.lower()}"
            files[name] = content
            prompt += format_html('\n<p><img src="{}" alt="{}"></p>', image_link(name), title)
        return TaskDraft(
            " ".join(given["name"].split()),
            prompt,
            given["hand_in"],
            self.rubrics.get(str(given["rubric"])),
            given["weight"],
            given["optional"],
            list(given.get("raters", ())),
            files,
        )
