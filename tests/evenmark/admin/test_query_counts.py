from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.models import Marking
from evenmark.models import Role
from evenmark.services.courses import create_course, set_role
from tests import factories
from tests.factories import HEADER, url
from tests.scoring.reports.made_up import large


def test_query_counts_do_not_grow_with_rows(teaching, exam, instructor):
    course, marking = exam.course, Marking.objects.first()

    def grow(step, size):
        """Add `size` more of everything, and count each page's queries."""
        rows = HEADER + "".join(f"E{step}-{n},R{n},1,{n % 3}\n" for n in range(10 * size))
        for n in range(size):
            create_course(f"Course {step}-{n}", instructor)
            set_role(course, factories.user(f"user-{step}-{n}"), Role.RATER, instructor)
            factories.imported(course, instructor, rows, name=f"Exam {step}-{n}")
            changed = f"{rows}{marking.examinee},{marking.rater},{(step + n) % 3},1"
            factories.imported(course, instructor, changed, exam=exam, consent=True)
            upload = factories.uploaded(course, instructor, changed, exam=exam)
            run = factories.finished_run(exam, instructor, large(30 * size, 4 * size))
        pages = [
            url("index"),
            *(url(name, course) for name in ("course", "members", "history")),
            *(url(name, exam) for name in ("exam", "marks", "score")),
            url("marking", marking),
            url("preview", upload),
            url("run", run),
            url("account", run) + "?id=E000001",
            url("run_file", run, "results.xlsx"),
        ]
        counts = []
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert teaching.get(page).status_code == 200
            counts.append(len(queries))
        return counts

    assert grow(10, 1) == grow(20, 4)
