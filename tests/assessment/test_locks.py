from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from assessment.models import Upload
from assessment.services.exams import lock_exam
from tests import factories


@pytest.mark.only_on("postgresql")
@pytest.mark.django_db(transaction=True)
def test_an_exams_lock_holds_up_no_row_that_only_points_at_it(exam, instructor):
    """A student who waited for it would hold the examinee that its holder may want next."""

    def upload():
        try:
            connection.cursor().execute("SET lock_timeout = '60s'")
            return factories.uploaded(exam.course, instructor, factories.MARKS, exam=exam).pk
        finally:
            connection.close()

    with transaction.atomic():
        lock_exam(exam)
        made = ThreadPoolExecutor().submit(upload).result()
    assert Upload.objects.get(pk=made).exam == exam
