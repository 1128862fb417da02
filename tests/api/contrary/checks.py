"""Run by test_host.py, in a process of their own: DRF reads its settings as it is imported."""

import json
import os
from pathlib import Path

from drf_spectacular.generators import SchemaGenerator

from evenmark.api import address
from tests.api.support import faults
from tests.api.test_conventions import *  # noqa: F403
from tests.api.test_setup import *  # noqa: F403


def unbounded(part):
    """A model's integers have the bounds of the database, and this process's is always SQLite."""
    bounds = ("minimum", "maximum", "format") if part.get("type") == "integer" else ()
    return {key: value for key, value in part.items() if key not in bounds}


def test_the_schema_is_the_same_and_the_hosts_own_is_untouched(client, db):
    usual = json.loads(Path(os.environ["USUAL_SCHEMA"]).read_text(), object_hook=unbounded)
    prefixed = usual | {"servers": [{"url": "/lms/evenmark/api/v1"}]}
    assert client.get(address("schema")).json(object_hook=unbounded) == prefixed
    hosts = SchemaGenerator().get_schema(public=True)
    assert (hosts["info"]["title"], list(hosts["paths"])) == ("Campus", ["/campus/rooms/"])


def test_numbers_are_numbers_and_a_whole_objects_fault_has_its_path(caller, course, exam):
    assert caller.ok("replace_rule", exam, pass_mark=2.5)["pass_mark"] == 2.5
    assert caller.ok("read_exam", exam)["id"] == exam.pk
    bare = caller("create_rubric", course, name="Bare", criteria=[{"name": "Style"}])
    assert faults(bare) == {"criteria.0": "Give it levels, or a maximum."}
