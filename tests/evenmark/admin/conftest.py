import pytest
from django.apps import apps
from django.db import connection

from tests.evenmark.admin.walking import OWN, OWN_IDS, SECRET, SECRET_IDS, start_ids_at, undone
from tests.evenmark.admin.world import furnish


@pytest.fixture(scope="session")
def furnished(django_db_setup, django_db_blocker):
    """Two courses that are alike but for their word and ids, and all of their rows by table."""
    with django_db_blocker.unblock(), undone(), connection.cursor() as cursor:
        made = []
        for word, first in ((SECRET, SECRET_IDS), (OWN, OWN_IDS)):
            start_ids_at(first)
            made.append(furnish(word))
        tables = [model._meta.db_table for model in apps.get_models(include_auto_created=True)]
        rows = {table: cursor.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables}
    return made, rows


@pytest.fixture(scope="module")
def worlds(furnished, django_db_blocker):
    """Putting the rows back for a file of tests is much quicker than making them."""
    made, tables = furnished
    with django_db_blocker.unblock(), undone(), connection.cursor() as cursor:
        for table, rows in tables.items():
            if rows:
                places = ", ".join(["%s"] * len(rows[0]))
                insert = f'INSERT INTO "{table}" VALUES ({places}) ON CONFLICT DO NOTHING'
                cursor.executemany(insert, rows)
        yield made


@pytest.fixture
def secret(worlds, db):
    return worlds[0]


@pytest.fixture
def own(worlds, db):
    return worlds[1]
