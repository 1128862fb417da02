"""Evenmark inside somebody else's Django project, in a browser."""

import sys

from tests.host.running import Host
from tests.journeys.hosting import score_an_exam_in


def test_a_host_project_scores_and_releases_an_exam(page, tmp_path):
    score_an_exam_in(Host(sys.executable, tmp_path), page)
