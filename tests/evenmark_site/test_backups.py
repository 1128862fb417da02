import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files import locks
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from evenmark.errors import InputError
from evenmark.models import Course
from evenmark_site.backups import writing
from evenmark_site.backups.reading import restore_backup
from evenmark_site.backups.rows import PASSING
from evenmark_site.backups.writing import MANIFEST, write_backup
from evenmark_site.starting import folder_lock
from tests.evenmark.admin.world import furnish
from tests.live import evenmark

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "site"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR


@pytest.fixture
def backup(course, tmp_path):
    """Of one course, to which a second has been added since."""
    write_backup(tmp_path / "backup.zip")
    Course.objects.create(name="Later")
    return tmp_path / "backup.zip"


def every_row():
    models = apps.get_models(include_auto_created=True)
    kept = [each for each in models if not each._meta.db_table.startswith(PASSING)]
    return {each: list(each._base_manager.order_by("pk").values()) for each in kept}


def courses():
    return list(Course.objects.order_by("pk").values_list("name", flat=True))


def rewritten(path, change):
    """A sound zip file whose members, as a dict, have been changed."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_every_row_survives_a_move_to_the_other_database_and_back(
    services, settings, folder, tmp_path
):
    with transaction.atomic():
        furnish("採点")
    deleted = Course.objects.create(name="Deleted").pk
    Course.objects.filter(pk=deleted).delete()
    before, there, back = every_row(), tmp_path / "there.zip", tmp_path / "back.zip"
    call_command("backup", there, stdout=io.StringIO())
    url = services[0].new_database() if connection.vendor == "sqlite" else ""
    for step in (("restore", there), ("backup", back)):
        done = evenmark(tmp_path, *step, EVENMARK_DATABASE_URL=url)
        assert (done.returncode, done.stderr) == (0, "")
    Course.objects.update(name="Changed since")
    call_command("restore", back, "--replace", stdout=io.StringIO())
    assert every_row() == before
    assert Course.objects.create(name="New").pk == deleted + 1
    assert (folder / "secret_key").read_text() == settings.SECRET_KEY
    assert {each.stat().st_mode & 0o777 for each in (there, folder / "secret_key")} == {0o600}


def test_the_key_of_an_sqlite_file_that_is_left_behind_is_kept(services, backup, tmp_path):
    assert evenmark(tmp_path, "migrate", EVENMARK_DATABASE_URL="").returncode == 0
    before = (tmp_path / "data" / "secret_key").read_text()
    done = evenmark(tmp_path, "restore", backup, EVENMARK_DATABASE_URL=services[0].new_database())
    assert (done.returncode, done.stderr) == (0, "")
    assert [each.read_text() for each in tmp_path.glob("data/replaced_*/secret_key")] == [before]


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(course, tmp_path, monkeypatch):
    def write_elsewhere():
        Course.objects.create(name="Meanwhile")
        connection.close()

    def interrupted(table, stream, write_rows=writing.write_rows):
        if table._meta.db_table == Course._meta.db_table:
            ThreadPoolExecutor().submit(write_elsewhere).result()
        return write_rows(table, stream)

    monkeypatch.setattr(writing, "write_rows", interrupted)
    write_backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        rows = archive.read(f"tables/{Course._meta.db_table}")
    assert (b"Writing" in rows, b"Meanwhile" in rows) == (True, False)
    assert courses() == ["Writing", "Meanwhile"]


def test_an_earlier_versions_backup_is_migrated_and_what_it_replaces_is_kept(backup, folder):
    def before_sessions(members):
        manifest = json.loads(members[MANIFEST])
        manifest["migrations"].remove(["sessions", "0001_initial"])
        members[MANIFEST] = json.dumps(manifest)
        del members["tables/django_session"]

    backup.write_bytes(rewritten(backup, before_sessions))
    (folder / "secret_key").write_text("the old key")
    restore_backup(backup, replace=True)
    assert (courses(), apps.get_model("sessions.Session").objects.count()) == (["Writing"], 0)
    (aside,) = folder.glob("replaced_*")
    assert (aside / "secret_key").read_text() == "the old key"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            old = aside / Path(connection.settings_dict["NAME"]).name
            cursor.execute(f"ATTACH %s AS {aside.name}", [str(old)])
        cursor.execute(f"SELECT name FROM {aside.name}.{Course._meta.db_table} ORDER BY id")
        assert cursor.fetchall() == [("Writing",), ("Later",)]
    connection.close()


def test_nothing_is_overwritten_unasked_or_under_a_running_site(backup):
    with pytest.raises(InputError, match="exists already"):
        write_backup(backup)
    with pytest.raises(InputError, match="Add --replace"):
        restore_backup(backup, replace=False)
    with folder_lock("running", locks.LOCK_SH), pytest.raises(InputError, match="is running"):
        restore_backup(backup, replace=True)
    assert courses() == ["Writing", "Later"]


def test_a_path_that_cannot_be_looked_at_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*: File name too long"):
        write_backup(tmp_path / ("a" * 300))


def test_the_database_is_private_in_a_folder_that_is_not(backup, tmp_path):
    for at, step in enumerate([("migrate",), ("restore", backup)]):
        (place := tmp_path / f"open{at}").mkdir(mode=0o755)
        more = {"EVENMARK_DATA_DIR": str(place), "EVENMARK_DATABASE_URL": ""}
        assert evenmark(tmp_path, *step, **more).returncode == 0
        assert (place / "evenmark.sqlite3").stat().st_mode & 0o777 == 0o600


def test_a_damaged_file_changes_nothing(backup, folder):
    sound, before = backup.read_bytes(), every_row()
    with zipfile.ZipFile(backup) as archive:
        member = archive.getinfo("secret_key")
    flipped = bytearray(sound)
    flipped[member.header_offset + 60] ^= 1
    without_users = rewritten(backup, lambda members: members.update({"tables/auth_user": b""}))
    for content in (b"", sound[:-50], flipped, rewritten(backup, dict.clear), without_users):
        backup.write_bytes(content)
        with pytest.raises(InputError, match="is damaged, or is not a backup"):
            restore_backup(backup, replace=True)
    assert every_row() == before
    assert [each.name for each in folder.iterdir()] == ["running.lock"]


def test_a_later_versions_backup_is_refused(backup):
    def later(members):
        members[MANIFEST] = members[MANIFEST].replace(b'["sessions", "0001', b'["sessions", "0009')

    backup.write_bytes(rewritten(backup, later))
    with pytest.raises(InputError, match="later version"):
        restore_backup(backup, replace=True)
    assert courses() == ["Writing", "Later"]


def test_an_absent_site_leaves_no_file_that_looks_like_a_backup(folder, monkeypatch):
    monkeypatch.setattr(MigrationRecorder, "has_table", lambda self: False)
    with pytest.raises(InputError, match="There is no site in"):
        write_backup(folder / "backup.zip")
    assert list(folder.iterdir()) == []
