import json
from functools import reduce
from operator import getitem

import pytest

from evenmark.errors import InputError
from evenmark.tables import Source
from scoring.engine.anchoring import files


def read(content):
    return files.read_calibration(Source("old.json", content))


def paths(part, path=()):
    """To every value, through the first entry of each list."""
    inner = (
        part.items()
        if isinstance(part, dict)
        else enumerate(part[:1])
        if isinstance(part, list)
        else ()
    )
    for key, each in inner:
        yield (*path, key)
        yield from paths(each, (*path, key))


def altered(content, path, value):
    stored = json.loads(content)
    reduce(getitem, path[:-1], stored)[path[-1]] = value
    return json.dumps(stored).encode()


@pytest.fixture
def content(years):
    return files.calibration_bytes(years.freed.calibration)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_is_read_back_as_it_was_written(content, encoding):
    assert read(content.decode().encode(encoding)) == json.loads(content)


@pytest.mark.parametrize(
    "value", [None, float("nan"), -(10**400), "\0", "\ud800", [[[]]], {"a": 1}]
)
def test_no_part_takes_a_value_of_the_wrong_kind(content, value):
    for path in paths(json.loads(content)):
        if (path, value) != (("sitting",), {"a": 1}):
            with pytest.raises(InputError, match=r"old\.json"):
                read(altered(content, path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("curves", "level_counts", 0), 6),
        (("curves", "level_counts", 0), 2.5),
        (("curves", "thresholds", 0, 0), 400),
        (("curves", "loadings"), [[1.0]]),
        (("curves", "loadings", 0), [0.0]),
        (("raters", "group", 0), 10**9),
        (("raters", "share", 0), 1),
        (("raters", "reach", 0), 0),
        (("rater_ids",), ["one"]),
        (("rubric", "criteria", 0, "name"), "c01"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(content, path, value):
    with pytest.raises(InputError, match=r"old\.json is damaged"):
        read(altered(content, path, value))


@pytest.mark.parametrize(
    "other", [b"", b"a,b\n1,2", b"[" * 100_000, b'{"model": 1}', b"\xff\xd8\xff"]
)
def test_another_file_is_refused(other):
    with pytest.raises(InputError, match="is no calibration"):
        read(other)


def test_huge_file_is_refused_unread():
    with pytest.raises(InputError, match="more than 20 MB"):
        read(b" " * 20_000_001)
