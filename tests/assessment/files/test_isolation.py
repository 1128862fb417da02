import io
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from assessment.files import isolation
from assessment.files.chunks import CHUNK, open_chunks
from assessment.files.isolation import Unreadable, isolated
from assessment.files.rendering import Rendering, draw_page
from assessment.services import viewing
from assessment.services.scripts import attach_file
from tests.assessment.files import misbehaving
from tests.exams import assigned, open_exam
from tests.factories import url
from tests.handins import pdf, upload


def run(work, content=b"", seconds=20):
    return isolated(work, io.BytesIO(content), seconds)


@pytest.mark.parametrize(
    ("work", "seconds", "cause"),
    [
        (misbehaving.spin, 0.1, "status -(27|9)"),
        (misbehaving.stall, 0.05, "status -9"),
        (misbehaving.crash, 20, "status -11"),
        (misbehaving.swell, 20, "MemoryError"),
    ],
)
def test_a_bad_file_ends_only_its_reader(work, seconds, cause):
    with pytest.raises(Unreadable, match=cause):
        run(work, seconds=seconds)
    assert run(misbehaving.last_bytes, b"essay") == b"say"


def test_a_reader_is_kept_for_the_next_file_and_replaced_if_it_has_died():
    first = run(misbehaving.chatter)
    assert os.getpid() != first == run(misbehaving.chatter)
    isolation._idle[-1].process.kill()
    isolation._idle[-1].process.wait()
    assert run(misbehaving.chatter) != first


def test_only_the_part_of_a_file_that_is_read_is_fetched():
    fetched = []
    content = open_chunks(400 * CHUNK, lambda number: fetched.append(number) or b"x" * CHUNK)
    assert (isolated(misbehaving.last_bytes, content, 20), fetched) == (b"xxx", [399])


def test_pdfs_are_drawn_alike_from_many_threads():
    draw = partial(draw_page, Rendering("pdf"), index=0, turns=0)
    contents = [pdf("One"), pdf("Two")]
    with ThreadPoolExecutor(2) as pool:
        drawn = list(pool.map(partial(run, draw), contents * 3))
    assert drawn == [draw(io.BytesIO(each)) for each in contents] * 3


@pytest.fixture
def assignment(course, client):
    assignment = assigned(open_exam(course, students=1), "S1", "R1")
    attach_file(assignment.script, upload("essay.pdf", pdf("One")), None)
    client.force_login(assignment.rater.user)
    return assignment


@pytest.mark.parametrize("step", ["render", "draw_page"])
def test_a_file_that_crashes_its_reader_is_marked_from_a_download(
    client, assignment, monkeypatch, step
):
    monkeypatch.setattr(viewing, step, misbehaving.crash)
    file = assignment.script.files.get()
    assert client.get(url("script_page", file.key, 1)).status_code == 404
    monkeypatch.undo()
    assert url("script_page", file.key, 1) not in client.get(url("mark", assignment)).text
    assert client.get(url("script_file", file.key)).getvalue() == pdf("One")


def test_a_reader_that_cannot_start_condemns_no_file(client, assignment, monkeypatch):
    monkeypatch.setattr(isolation, "_idle", [])
    monkeypatch.setattr(isolation, "get_executable", lambda: "false")
    with pytest.raises(RuntimeError, match="could not start"):
        client.get(url("mark", assignment))
    assert assignment.script.files.get().rendering is None
