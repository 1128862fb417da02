"""The folder of results. It holds the files of one run, and nobody else's file is replaced."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evenmark.commands.console import say
from evenmark.errors import InputError
from evenmark.wording import gettext as _

SUMMARY, REPORT = "summary.json", "report.html"
FILES_KEY = "files"
"""Under this key summary.json lists what its run wrote, which the next run may replace."""


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    inputs: Sequence[Path]
    data_files: Sequence[str]
    """What the command may write beside its report and its summary."""

    @property
    def result_files(self) -> tuple[str, ...]:
        return (*self.data_files, REPORT, SUMMARY)

    def check(self) -> None:
        """Refuse a folder that cannot take the results. Nothing is created or changed."""
        with self._explained():
            nearest = next(filter(os.path.lexists, (self.path, *self.path.absolute().parents)))
            if not nearest.is_dir():
                raise InputError(
                    _("--out needs a folder, but %(path)s is a file.") % {"path": nearest}
                )
            if not os.access(nearest, os.W_OK | os.X_OK):
                raise InputError(
                    _("--out cannot be used: %(path)s is not writable.") % {"path": nearest}
                )
            earlier = self.earlier_files()
            for file in self._present(self.result_files):
                if file.exists() and any(
                    file.samefile(each) for each in self.inputs if each.exists()
                ):
                    raise InputError(
                        _(
                            "%(path)s is an input, but its name is that of a result. "
                            "Rename it, or choose another folder with --out."
                        )
                        % {"path": file}
                    )
                if file not in earlier or not file.is_file():
                    raise InputError(
                        _(
                            "%(path)s has the name of a result, but no earlier run wrote it. "
                            "Move it, or choose another folder with --out."
                        )
                        % {"path": file}
                    )
                file.open("r+b").close()  # Fails on Windows while the file is open in Excel.

    def earlier_files(self) -> list[Path]:
        try:
            listed = set(json.loads((self.path / SUMMARY).read_bytes())[FILES_KEY])
        except (OSError, ValueError, KeyError, TypeError):
            return []
        if listed.isdisjoint(self.data_files):  # They are another command's results.
            return []
        return self._present(name for name in self.result_files if name in listed)

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """A folder to write in, whose files take the earlier run's place once all are whole."""
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".evenmark-", dir=self.path) as name:
                staging = Path(name)
                yield staging
                self.check()  # A long run leaves time for the folder to change.
                # The summary is the last to go and the first to come, so that whenever this is
                # stopped, it lists every file present, and two runs' files are never mixed.
                for file in self.earlier_files():
                    file.unlink()
                for file in sorted(staging.iterdir(), key=lambda each: each.name != SUMMARY):
                    file.replace(self.path / file.name)

    def failed(self, command: str, cause: str) -> None:
        """Say why a run stopped, so that older results are not taken for its own."""
        if self.earlier_files():
            say(_("The results in %(path)s are those of an earlier run.") % {"path": self.path})
        say(f"evenmark {command}: {cause}")

    def interrupted(self, command: str) -> None:
        self.failed(command, _("interrupted."))

    def where_to_look(self) -> str:
        return _("Open %(path)s for the full report.") % {"path": self.path / REPORT}

    def _present(self, names: Iterable[str]) -> list[Path]:
        return [self.path / name for name in names if os.path.lexists(self.path / name)]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise unwritable(error.filename or self.path, error) from error


def unwritable(path: Path | str, error: OSError) -> InputError:
    return InputError(
        _("%(path)s cannot be written: %(cause)s.") % {"path": path, "cause": error.strerror}
    )


def write_summary(staging: Path, figures: dict[str, Any]) -> None:
    """Written last, since it lists the folder's files."""
    files = sorted([SUMMARY, *(file.name for file in staging.iterdir())])
    text = json.dumps({**figures, FILES_KEY: files}, indent=2, allow_nan=False)
    (staging / SUMMARY).write_text(text + "\n", encoding="ascii")
