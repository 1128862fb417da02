import gzip
import json
import re
import socket
from urllib.parse import urlsplit

import pytest

from evenmark_site.folder import kept_secret
from tests.live import ROOT, evenmark, running, wait_for


def get(server, path, **headers):
    status, body, _ = server.get(path, **headers)
    return status, body.decode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("serve")


@pytest.fixture(scope="module")
def server(folder):
    with running(folder) as server:
        yield server


def test_listens_on_loopback(server):
    assert urlsplit(server.address).hostname == "127.0.0.1"


@pytest.mark.parametrize(
    "path", ["/sign-in/", "/static/evenmark/admin.css", "/static/admin/css/base.css"]
)
def test_serves_pages_and_static_files(server, path):
    assert get(server, path)[0] == 200


def test_static_files_are_compressed_and_cached_only_under_their_version(server):
    path = re.search(r"/static/v\w{12}/evenmark/admin.css", get(server, "/sign-in/")[1])[0]
    _, body, headers = server.get(path, **{"Accept-Encoding": "gzip"})
    assert gzip.decompress(body) == (ROOT / "evenmark/static/evenmark/admin.css").read_bytes()
    assert headers["Cache-Control"] == "max-age=315360000, public, immutable"
    assert server.get("/static/evenmark/admin.css")[2]["Cache-Control"] == "max-age=0, public"
    assert server.get("/static/v000000000000/evenmark/admin.css")[0] == 404


def test_health_comes_to_include_the_worker(server):
    wait_for(lambda: get(server, "/health/?strict")[0] == 200)
    assert json.loads(get(server, "/health/", Host="10.0.0.7")[1])["status"] == "ok"


def test_debug_is_off(server):
    status, page = get(server, "/no-such-page/")
    assert (status, "There is no such page" in page, "URLconf" in page) == (404, True, False)


def test_unknown_host_name_is_refused_with_the_setting_that_admits_it(server):
    status, page = get(server, "/sign-in/", Host="marks.example")
    assert (status, "EVENMARK_URL" in page) == (400, True)


def test_data_folder_and_secret_key_are_private(server, folder):
    modes = [(folder / name).stat().st_mode & 0o777 for name in ("data", "data/secret_key")]
    assert modes == [0o700, 0o600]


def test_secret_key_is_random_and_kept(tmp_path):
    first = kept_secret(tmp_path / "a")
    assert (kept_secret(tmp_path / "a"), len(first)) == (first, 67)
    assert kept_secret(tmp_path / "b") != first


def test_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = evenmark(tmp_path, "serve", "--port", str(port))
    assert done.returncode == 2
    assert f"Cannot listen on 127.0.0.1, port {port}" in done.stderr
