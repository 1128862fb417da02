import dataclasses
import io

import numpy as np
import pytest

from scoring import archive
from scoring.archive import Unreadable, pack, unpack
from scoring.engine.options import Options
from scoring.engine.results import Result
from tests.scoring.reports.made_up import small, unconverged


@pytest.mark.parametrize("result", [small(), unconverged()])
def test_result_comes_back_as_it_was(result):
    back = unpack(pack(result), Result)
    np.testing.assert_equal(dataclasses.asdict(back), dataclasses.asdict(result))
    assert (back.rubric, back.raters.flags) == (result.rubric, result.raters.flags)
    assert back.scores.complete.dtype == np.bool_


def test_numpy_numbers_come_back_plain():
    assert repr(unpack(pack(Options(seed=np.int64(3))), Options).seed) == "3"


def test_archive_holds_no_pickle():
    with np.load(io.BytesIO(pack(small())), allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == set("ubif")


def test_other_version_is_refused(monkeypatch):
    packed = pack(small())
    monkeypatch.setattr(archive, "FORMAT_VERSION", 2)
    with pytest.raises(Unreadable, match="Format 1 is not format 2"):
        unpack(packed, Result)


def test_other_shape_is_refused():
    with pytest.raises(Unreadable, match="no Result"):
        unpack(pack(Options()), Result)
