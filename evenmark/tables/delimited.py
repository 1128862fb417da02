"""Text files, and the tables in them whose cells are parted by commas, tabs or the like."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from charset_normalizer import from_bytes

from evenmark.errors import InputError
from evenmark.tables import limits
from evenmark.tables.sheet import Sheet, build_sheet, tidy
from evenmark.tables.values import Source
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

# What Excel and its rivals save in English and Japanese. A longer list guesses worse.
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
SEPARATORS = "\t;,|"
SAMPLE_ROWS = 100
BLOCK = re.compile(rf"(?s:.{{1,200000}})([^\r\n]{{0,{limits.MAX_LINE + 1}}})(?:\r\n?|\n)?")


class Text(NamedTuple):
    """A decoded file."""

    name: str
    content: str
    encoding: str

    def lines(self) -> Iterator[str]:
        """The lines with their ends, a block at a time: StringIO takes four bytes a character."""
        start = 0
        while block := BLOCK.match(self.content, start):
            limits.check(
                self.name, gettext_noop("characters in a line"), len(block[1]), limits.MAX_LINE
            )
            start = block.end()
            yield from StringIO(block[0], newline="")


def decode(source: Source, encoding: str = "") -> Text:
    limits.check_bytes(source.name, len(source.content))
    try:
        allowed = [codecs.lookup(encoding).name] if encoding else ENCODINGS
    except (LookupError, ValueError) as error:
        raise InputError(
            _("“%(encoding)s” is not an encoding. Try utf-8 or cp932.") % {"encoding": encoding}
        ) from error
    fits = from_bytes(source.content, cp_isolation=allowed, threshold=9, preemptive_behaviour=False)
    # Valid UTF-8 is no accident, however odd its names look to the library's ranking.
    best = min(fits, key=lambda fit: (fit.encoding != "utf_8", fit), default=None)
    if best is None:
        encodings = _(" or ").join(allowed)
        raise InputError(
            _(
                "%(name)s is not a workbook, nor text in %(encodings)s. Save it as xlsx or as "
                "“CSV UTF-8”, or choose its encoding."
            )
            % {"name": source.name, "encodings": encodings}
        )
    return Text(source.name, str(best), best.encoding)


def delimited_sheet(text: Text, clean: Callable[[str], str] = tidy) -> Sheet:
    limits.check(
        text.name, gettext_noop("rows"), max(map(text.content.count, "\r\n")) - 1, limits.MAX_ROWS
    )
    separator = max(SEPARATORS, key=lambda each: _regularity(text, each))
    limits.check(text.name, gettext_noop("cells"), text.content.count(separator), limits.MAX_CELLS)
    return build_sheet(text.name, "", text.encoding, _rows(text, separator), clean)


def _regularity(text: Text, separator: str) -> tuple[bool, int, int, int]:
    """How well a separator parts the first rows. csv.Sniffer is misled by titles and by 1,5."""
    widths: Counter[int] = Counter()
    lines = (line[: limits.MAX_COLUMNS] for line in text.lines())
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in islice(filter(None, rows), SAMPLE_ROWS))
    # The wrong one may find more rows, in the lines of quoted cells, but never rows of one width.
    is_even = len(widths) == 1 and 1 not in widths and widths.total() > 1
    del widths[1]
    width, agreeing = widths.most_common(1)[0] if widths else (0, 0)
    return is_even, widths.total(), agreeing, width


def _rows(text: Text, separator: str) -> Iterator[list[str]]:
    # Strict, because a quote that is never closed would swallow the rows after it.
    rows = csv.reader(text.lines(), delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for row in rows:
            yield row
            done += 1
    except csv.Error as error:
        raise InputError(
            _(
                "%(name)s, row %(row)s: a quotation mark is not closed where its cell ends, "
                "or the cell has more than %(limit)s characters."
            )
            % {"name": text.name, "row": done + 1, "limit": f"{csv.field_size_limit():,}"}
        ) from error
