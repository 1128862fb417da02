"""Calling the API as a program does.

caller = Caller(instructor)
course = caller.ok("create_course", name="Writing")         # keywords are the body,
caller.rows("list_members", course["id"], role="rater")     # or for a GET the query
assert caller.refused("change_course", course["id"], name="") == "name: This field may…"
"""

from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from evenmark.api import address, api
from evenmark.services.tokens import create_token


def file(name, content):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


class Caller:
    def __init__(self, user, **token):
        self.user, self.secret = user, create_token(user, uuid4().hex, **token)
        self.client = Client(True, headers={"Authorization": f"Bearer {self.secret}"})

    def __call__(self, route_name, /, *values, **data):
        """The response of the route whose handler has this name."""
        route = api.routes[route_name]
        ids = [each["id"] if isinstance(each, dict) else each for each in values]
        send, place = getattr(self.client, route.method.lower()), address(route_name, *ids)
        if route.body is None:
            return send(place, query_params=data)
        if route.takes_files:
            return send(place, data)
        return send(place, data, content_type="application/json")

    def ok(self, route_name, /, *values, **data):
        """The answer's JSON, or a file's bytes."""
        response = self(route_name, *values, **data)
        assert 200 <= response.status_code < 300, (response.status_code, response.getvalue())
        is_json = response.get("Content-Type") == "application/json" and not response.streaming
        return response.json() if is_json else response.getvalue()

    def rows(self, route_name, /, *values, **query):
        return self.ok(route_name, *values, **query)["results"]

    def refused(self, route_name, /, *values, **data):
        """The sentence of a 400."""
        response = self(route_name, *values, **data)
        assert response.status_code == 400, (response.status_code, response.getvalue())
        return response.json()["detail"]


def faults(response):
    """A 400's messages, by their paths."""
    assert response.status_code == 400, (response.status_code, response.getvalue())
    return {".".join(map(str, each["path"])): each["message"] for each in response.json()["faults"]}
