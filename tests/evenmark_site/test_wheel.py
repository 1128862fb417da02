import subprocess
import sys
import zipfile

from tests.live import ROOT, site_environment

SHOW_PAGE = """
import django, evenmark_site
from django.template.loader import get_template
from django.utils import translation
django.setup()
page = get_template("404.html")
with translation.override("ja"):
    print(page.origin.name, "ページが見つかりません" in page.render())
"""


def test_wheel_carries_every_template_static_file_and_catalogue_and_finds_them(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    patterns = [
        f"{package}/{kind}/**/*.*"
        for package in ("evenmark_site", "scoring", "assessment", "itembank", "evenmark")
        for kind in ("templates", "static", "locale")
    ]
    wanted = {path.relative_to(ROOT).as_posix() for each in patterns for path in ROOT.glob(each)}
    assert "evenmark/static/evenmark/admin.css" in wanted
    assert wanted - packed == set()

    environment = site_environment(tmp_path, DJANGO_SETTINGS_MODULE="evenmark_site.settings")
    shown = subprocess.check_output(
        [sys.executable, "-c", SHOW_PAGE], cwd=tmp_path / "site", env=environment, text=True
    )
    assert shown == f"{tmp_path.resolve()}/site/evenmark_site/templates/404.html True\n"


def test_web_process_does_not_load_numba(tmp_path):
    program = "import sys, evenmark_site.wsgi, evenmark_site.urls; print('numba' in sys.modules)"
    command = [sys.executable, "-c", program]
    assert subprocess.check_output(command, env=site_environment(tmp_path), text=True) == "False\n"
