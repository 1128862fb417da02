import sys

from tests.host.running import Host


def test_a_hosts_package_that_hides_one_of_ours_is_named(tmp_path):
    host = Host(sys.executable, tmp_path)
    (host.folder / "assessment").mkdir()
    (host.folder / "assessment" / "__init__.py").touch()
    refusal = host.manage("check").stderr.splitlines()[-1]
    assert "host/assessment/__init__.py hides Evenmark's package assessment" in refusal


def test_a_missing_app_is_named(tmp_path):
    host = Host(sys.executable, tmp_path)
    settings = host.folder / "campus" / "settings.py"
    settings.write_text(settings.read_text().replace('    "django_htmx",\n', ""))
    assert "Evenmark needs django_htmx in INSTALLED_APPS." in host.manage("check").stderr
