"""The API inside a host whose own API is set up in every other way."""

import os
import subprocess
import sys

from evenmark.api import address
from tests.live import ROOT


def test_a_hosts_settings_change_nothing(client, tmp_path):
    usual = tmp_path / "schema.json"
    usual.write_bytes(client.get(address("schema")).content)
    options = ["--ds=tests.api.contrary.settings", "--no-migrations", "-q", "-pno:cacheprovider"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "tests/api/contrary/checks.py", *options],
        cwd=ROOT,
        env=os.environ | {"USUAL_SCHEMA": str(usual), "TEST_REDIS_URL": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
