"""Every route as every role, beside a second course that has data in every table."""

import re

import pytest
from django.contrib.auth import get_user_model
from rest_framework.serializers import Serializer as PlainSerializer

from evenmark.api import Serializer
from evenmark.models import Role
from evenmark.services.courses import set_role
from tests import factories
from tests.api.support import Caller
from tests.api.walking import (
    NO_LIMITS,
    OWN,
    ROUTES,
    TEACHING,
    changes,
    every_address,
    parameters,
)
from tests.evenmark.admin.test_insiders import TELLTALES, release
from tests.evenmark.admin.walking import SECRET, all_of, undone
from tests.handins import AUTHOR

SECRET_ID = re.compile(r"(?<![\w.])700\d{3}(?![\w.])")


@pytest.fixture(autouse=True)
def no_limits(settings):
    settings.EVENMARK = settings.EVENMARK | NO_LIMITS


def walk(caller, routes, world):
    """Each route's status at the world's chosen ids. None may leak or change anything."""
    found = {}
    for route in routes:
        with undone() as writes:
            answer = caller(route.name, *every_address(route, world)[0])
            said = all_of(answer)
        assert SECRET not in said and not SECRET_ID.search(said), route.name
        assert changes(writes) == [], route.name
        found[route.name] = answer.status_code
    return found


def all_are(status, routes):
    return {route.name: status for route in routes}


def test_without_a_token_everything_is_401(secret):
    caller = Caller(secret.users["teacher"])
    caller.client = type(caller.client)()
    assert walk(caller, ROUTES, secret) == all_are(401, ROUTES)


@pytest.mark.parametrize("who", ["staff", "dealt", "writer"])
def test_nobody_but_an_instructor_gets_past_the_guard(secret, who):
    caller = Caller(secret.users.get(who) or factories.user("outsider", is_staff=True))
    assert walk(caller, TEACHING, secret) == all_are(403, TEACHING)


@pytest.mark.parametrize("who", ["teacher", "superuser who marks there", "dealt", "writer"])
def test_nothing_of_another_course_is_found(secret, own, who):
    user = own.users.get(who, own.users["teacher"])
    if who not in own.users:
        get_user_model().objects.filter(pk=user.pk).update(is_superuser=True, is_staff=True)
        set_role(secret.course, user, Role.RATER, None)
    routes = list(filter(parameters, OWN if who in ("dealt", "writer") else ROUTES))
    assert walk(Caller(user), routes, secret) == all_are(404, routes)


def test_the_instructor_reads_every_route_and_meets_only_their_course(secret, own):
    caller = Caller(own.users["teacher"], read_only=True)
    for route in ROUTES:
        if route.method != "GET":
            assert walk(caller, [route], own) == {route.name: 403}
            continue
        statuses = set()
        for values in every_address(route, own):
            answer = caller(route.name, *values)
            assert SECRET not in (said := all_of(answer)), route.name
            assert not SECRET_ID.search(said), route.name
            statuses.add(answer.status_code)
            if answer.status_code == 200:
                break
        assert statuses - {404} or not route.is_for_instructors, route.name


def roam(world, who):
    """The telltales that somebody meets by trying each of the course's rows under my/."""
    caller, met = Caller(world.users[who]), set()
    for route in OWN:
        for values in every_address(route, world):
            with undone() as writes:
                answer = caller(route.name, *values, **ASKING.get(route.name, {}))
                met |= {"".join(each) for each in TELLTALES.findall(all_of(answer))}
            assert answer.status_code != 404 or changes(writes) == [], route.name
    return met - {who}


ASKING = {"read_file": {"original": "true"}}


@pytest.mark.parametrize(
    ("who", "released", "met"),
    [
        ("dealt", False, {"work"}),
        ("colleague", True, {"work", "feedback"}),
        ("withdrawn", False, set()),
        ("excluded", False, set()),
        ("removed", False, set()),
        ("writer", False, {"work", AUTHOR.lower()}),
        ("classmate", True, {"other", "remark"}),
    ],
)
def test_raters_and_students_meet_only_what_is_theirs(secret, who, released, met):
    if released:
        release(secret)
    assert roam(secret, who) == met


def test_every_serializer_is_one_that_a_hosts_settings_cannot_change():
    def plain_ones(field):
        if isinstance(field, PlainSerializer) and not isinstance(field, Serializer):
            yield type(field).__name__
        inner = field.fields.values() if isinstance(field, PlainSerializer) else []
        for each in [*inner, *filter(None, [getattr(field, "child", None)])]:
            yield from plain_ones(each)

    shapes = {
        shape for route in ROUTES for shape in (route.answer, route.body, route.query) if shape
    }
    assert [name for shape in shapes for name in plain_ones(shape())] == []
