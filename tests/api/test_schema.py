"""The OpenAPI schema."""

from concurrent.futures import ThreadPoolExecutor

from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.settings import patched_settings, spectacular_settings
from drf_spectacular.validation import validate_schema

from evenmark.api import address, api
from evenmark.api.schema import build_schema


def test_the_schema_is_valid_has_every_route_and_generates_without_warnings(client):
    build_schema.cache_clear()
    schema = client.get(address("schema")).json()
    assert [*GENERATOR_STATS._warn_cache, *GENERATOR_STATS._error_cache] == []
    validate_schema(schema)
    operations = [each for place in schema["paths"].values() for each in place.values()]
    assert sorted(each["operationId"] for each in operations) == sorted(api.routes)
    assert [each["operationId"] for each in operations if "description" not in each] == []
    assert schema["servers"] == [{"url": "/api/v1"}]


def test_other_threads_keep_the_hosts_settings_while_the_schema_is_built(monkeypatch):
    def look(*args, **kwargs):
        with ThreadPoolExecutor() as pool:
            elsewhere = pool.submit(lambda: spectacular_settings.TITLE).result()
        return {"titles": (spectacular_settings.TITLE, elsewhere)}

    monkeypatch.setattr(SchemaGenerator, "get_schema", look)
    with patched_settings({"TITLE": "Campus"}):
        assert build_schema.__wrapped__()["titles"] == ("Evenmark", "Campus")
        assert spectacular_settings.TITLE == "Campus"
    assert spectacular_settings.TITLE == ""
