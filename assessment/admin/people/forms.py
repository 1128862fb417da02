"""The forms for one examinee or rater."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.admin.people.shell import sections_of
from assessment.formats.roster import LONGEST_DETAIL
from assessment.formats.spelling import identity
from assessment.models import Exam, Examinee, Rater
from assessment.services.conflicts import sections_in
from assessment.services.typed_names import Names
from evenmark.admin.widgets import LocalTimeInput
from evenmark.errors import InputError
from evenmark.models import Role, shown_name
from evenmark.tables.sheet import tidy
from evenmark.times import shown_time


class DetailField(forms.CharField):
    """Cleaned as a roster's cell is, so that the two match."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_DETAIL, **options)

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class PersonForm(forms.Form):
    code = DetailField(
        label=_("Number or code"),
        help_text=_("What files of marks and scripts call them. A name will do."),
    )
    name = DetailField(label=_("Name (optional)"), required=False)
    email = forms.EmailField(
        label=_("E-mail address (optional)"), required=False, max_length=LONGEST_DETAIL
    )

    def clean_code(self) -> str:
        code: str = self.cleaned_data["code"]
        return code if code == self.initial.get("code") else identity(code)


class TimesForm(forms.Form):
    opens_at = forms.DateTimeField(label=_("Opens for them"), widget=LocalTimeInput, required=False)
    closes_at = forms.DateTimeField(
        label=_("Closes for them"), widget=LocalTimeInput, required=False
    )

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("opens_at", "closes_at"):
            field, usual = self.fields[name], getattr(exam, name)
            field.help_text = gettext("Leave it blank for the exam’s own: %(time)s.") % {
                "time": shown_time(usual) if usual else gettext("not set yet")
            }


class ExamineeForm(TimesForm, PersonForm):
    section = DetailField(label=_("Section (optional)"), required=False)
    state = forms.ChoiceField(
        label=_("State"),
        choices=Examinee.State.choices,
        help_text=_("Whoever is absent or excused gets no score, not a zero. Their work is kept."),
    )
    field_order = ["code", "name", "email", "section", "state"]


class RaterForm(PersonForm):
    capacity = forms.IntegerField(
        label=_("Most scripts (optional)"),
        help_text=_("They are dealt no more than this. What they already have stays with them."),
        min_value=0,
        max_value=999_999,
        required=False,
    )
    sections = forms.MultipleChoiceField(
        label=_("Sections that they teach"),
        help_text=_("Used when scripts are dealt by section."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    conflict_sections = forms.MultipleChoiceField(
        label=_("Sections that they must not mark"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    conflicts = forms.CharField(
        label=_("Examinees whom they must not mark"),
        help_text=_("One number or name on each line. Their unmarked scripts are taken back."),
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )

    def __init__(self, rater: Rater, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.exam = rater.exam
        known = {name for section in sections_of(self.exam) for name in sections_in(section)}
        for name in ("sections", "conflict_sections"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [(each, each) for each in sorted(known | set(getattr(rater, name)))]
            if not field.choices:
                del self.fields[name]

    def clean_conflicts(self) -> list[Examinee]:
        if not self.cleaned_data["conflicts"]:
            return []
        names = Names(self.exam.examinees.all())
        try:
            return list(map(names.examinee, names.split([self.cleaned_data["conflicts"]])))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class MemberForm(forms.Form):
    member = forms.TypedChoiceField(label=_("Member of the course"), coerce=int)
    rater = forms.ModelChoiceField(
        Rater.objects.none(),
        label=_("Who they are in this exam"),
        help_text=_("If a roster or a file of marks already names them, choose that rater."),
        empty_label=_("A new rater"),
        required=False,
    )

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        staff = exam.course.memberships.exclude(role=Role.STUDENT).select_related(
            "user__evenmark_name"
        )
        staff = staff.exclude(user__in=exam.raters.exclude(user=None).values("user"))
        self.members = {member.pk: member for member in staff.order_by("role", "pk")}
        member, rater = self.fields["member"], self.fields["rater"]
        assert isinstance(member, forms.ChoiceField) and isinstance(rater, forms.ModelChoiceField)
        member.choices = [
            (pk, f"{shown_name(each.user)} ({each.get_role_display()})")
            for pk, each in self.members.items()
        ]
        rater.queryset = exam.raters.filter(user=None, peer=None).order_by("code")
        if not rater.queryset.exists():
            del self.fields["rater"]
