"""The chapters of report.html, which match the tabs of a run in the admin."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy


class Chapter(NamedTuple):
    name: str
    """Its template is scoring/report/chapters/<name>.html, and its anchor `chapter-<name>`."""
    label: Any

    @property
    def template(self) -> str:
        return f"scoring/report/chapters/{self.name}.html"


CHAPTERS = (
    Chapter("summary", gettext_lazy("Summary")),
    Chapter("raters", gettext_lazy("Raters")),
    Chapter("rubric", gettext_lazy("Rubric")),
    Chapter("examinees", gettext_lazy("Examinees")),
    Chapter("anchoring", gettext_lazy("Anchoring")),
    Chapter("details", gettext_lazy("Technical details")),
)
