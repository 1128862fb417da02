"""Making one examinee's cells in the gradebook agree with their delivery."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from assessment.lti.calls import Caller, Outage, Refusal
from assessment.lti.passback import scores
from assessment.lti.passback.columns import MISSING, find_column, is_deleted
from assessment.lti.passback.queueing import (
    AFRESH,
    State,
    cells_wanted,
    columns_of,
    due_deliveries,
    queue_grades,
    state_once_done,
)
from assessment.models import Delivery, LtiContext, Passback
from assessment.services.exams import lock_exam


class ColumnsChanged(Exception):
    """The batch ends here, and the next begins by looking for a column."""


class Courier:
    """No lock is held while the LMS is called."""

    row: Delivery
    """The delivery that was last tried, as it then stood."""

    def __init__(self, passback: Passback, context: LtiContext, caller: Caller) -> None:
        self.passback, self.context, self.caller = passback, context, caller

    def make_column(self) -> None:
        """If there is none, and a score is waiting for one."""
        waiting = due_deliveries(self.passback).exclude(value=None).exclude(subject="")
        if not columns_of(self.passback) and waiting.exists():
            self._note(own_column=find_column(self.caller, self.context, self.passback))

    def deliver(self, pk: int) -> None:
        """Each try reads the grade afresh, and dates its score by that reading.

        So an LMS turns down whatever a stalled worker sends after a newer grade.
        """
        with self._locked():
            rows = Delivery.objects.select_related("examinee__exam")
            row, at = rows.filter(pk=pk, state=State.WAITING).first(), timezone.now()
            if row is None:
                return
            self.row, former, columns = row, row.cells, columns_of(self.passback)
            wanted = cells_wanted(row, columns)
            if not wanted and state_once_done(row) == State.SENT:
                raise ColumnsChanged
            row.cells = former + [cell for cell in wanted if cell not in former]
            row.save(update_fields=["cells"])
        failures = []
        for cell in list(row.cells):
            try:
                self._fill(cell, at) if cell in wanted else self._erase(cell, columns, at)
            except (Outage, Refusal) as failure:
                failures.append((cell[0], failure))
                # After a timeout or a server's fault, the score may be there all the same.
                if cell not in former and (isinstance(failure, Refusal) or failure.general):
                    row.cells.remove(cell)
        self.settle({} if failures else {"state": state_once_done(row), "sent_at": at, **AFRESH})
        for column, why in failures:
            self._check_column(column, why)
        if failures:
            raise failures[0][1]

    def settle(self, fields: dict[str, Any]) -> None:
        """Note what the LMS holds, and set the fields unless a newer grade has been queued."""
        with self._locked():
            row = Delivery.objects.filter(pk=self.row.pk)
            row.update(cells=self.row.cells, submitted=self.row.submitted)
            if fields:
                row.filter(version=self.row.version).update(**fields)

    def _fill(self, cell: list[str], at: datetime) -> None:
        is_first = cell not in self.row.submitted
        self._post(cell[0], scores.score(self.row, at, is_first=is_first))
        self.row.submitted += [cell] * is_first

    def _erase(self, cell: list[str], columns: list[str], at: datetime) -> None:
        """Unless the column has gone to another exam, or the account to another examinee."""
        (column, subject), passback = cell, self.passback
        is_ours = column in {*columns, passback.own_column} - {*passback.deleted_columns}
        successors = passback.deliveries.filter(subject=subject).exclude(value=None)
        if is_ours and (subject == self.row.subject or not successors.exists()):
            self._post(column, scores.erasure(subject, at))
        self.row.cells.remove(cell)

    def _post(self, column: str, body: dict[str, Any]) -> None:
        self.caller.call(scores.SCOPE, scores.scores_address(column), scores.MEDIA_TYPE, body)

    def _check_column(self, column: str, failure: Exception) -> None:
        is_missing = isinstance(failure, Refusal) and failure.status in MISSING
        if is_missing and is_deleted(self.caller, self.context, column):
            self._note(deleted_columns=[*self.passback.deleted_columns, column])
            raise ColumnsChanged

    def _note(self, **columns: Any) -> None:
        with self._locked():
            Passback.objects.filter(pk=self.passback.pk).update(**columns)
            queue_grades(self.passback.exam)
        self.passback.refresh_from_db(fields=list(columns))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with transaction.atomic():
            self.caller.go_on()
            lock_exam(self.passback.exam)
            yield
