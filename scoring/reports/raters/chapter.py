"""The Raters page of a run, and the chapter of report.html that matches it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from scoring.engine.results import Result
from scoring.reports import listings
from scoring.reports.findings import Finding, rater_findings
from scoring.reports.listing import Listing
from scoring.reports.raters.links import Linking
from scoring.reports.raters.portraits import Portraits
from scoring.reports.raters.sheet import Sheet, SurpriseRow
from scoring.reports.texts import BLANK, Texts, names

MOST_PAGES = 40
"""In report.html, which would otherwise grow by some ten kilobytes with every rater."""


class Page(NamedTuple):
    anchor: str
    rater: str
    sheet: Sheet


@dataclass(frozen=True)
class RatersChapter:
    result: Result
    page_address: str = ""
    """With a rater's id added, the address of their page. Without it the pages are in the file."""

    @cached_property
    def portraits(self) -> Portraits:
        return Portraits(self.result)

    @cached_property
    def findings(self) -> list[Finding]:
        return rater_findings(self.result)

    @cached_property
    def linking(self) -> Linking:
        return Linking(self.result)

    @cached_property
    def listing(self) -> Listing:
        ids = self.result.raters.raters
        if self.page_address:
            ends = names([quote(each, safe="") for each in ids])
        else:
            codes = np.full(len(ids), BLANK)
            codes[self._paged] = np.arange(len(self._paged))
            ends = Texts([str(rater) for rater in self._paged], codes)
        listing = listings.raters(self.result, self.portraits.biases.raters)
        fields = {**listing.fields, "link": ends}
        return replace(listing, fields=fields, link=self.page_address or "#rater-")

    @property
    def lacks_pages(self) -> bool:
        return not self.page_address and len(self._paged) < len(self.result.raters.raters)

    @cached_property
    def pages(self) -> list[Page]:
        ids = self.result.raters.raters
        return [Page(f"rater-{rater}", ids[rater], self.sheet(rater)) for rater in self._paged]

    def sheet(self, rater: int) -> Sheet:
        rows = [SurpriseRow.of(each) for each in self.portraits.surprises(rater)]
        return Sheet(self.portraits[rater], surprises=rows)

    @cached_property
    def _paged(self) -> list[int]:
        """Everybody; or of very many, those who are set aside and then those with most findings."""
        raters = self.result.raters
        if not self.result.convergence.converged:
            return []
        if len(raters.raters) <= MOST_PAGES:
            return list(range(len(raters.raters)))
        findings = np.array([len(flags) for flags in raters.flags])
        findings[self.portraits.biases.raters] += 1
        is_aside = np.array(raters.set_aside) != ""
        order = np.lexsort([-raters.markings, -findings, ~is_aside])
        return sorted(order[(is_aside | (findings > 0))[order]][:MOST_PAGES].tolist())
