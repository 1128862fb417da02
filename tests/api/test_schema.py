"""The OpenAPI schema."""

from drf_spectacular.drainage import GENERATOR_STATS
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
