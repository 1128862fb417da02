"""schemathesis against the whole schema, in this process, on a furnished course.

    FUZZ_EXAMPLES=200 FUZZ_SEED=7 pytest -s tests/api/test_fuzzing.py

tries that many valid calls, and as many invalid ones, on each route. `FUZZ_ROUTES` is a pattern
for the routes' names.
"""

import os
import re
from collections import Counter

import hypothesis
import requests
import schemathesis
from hypothesis import strategies

from assessment.models import Examinee
from evenmark.api import address
from tests.api.support import Caller
from tests.api.walking import MODEL_OF, NO_LIMITS, ROUTES, every_address, parameters, values_of
from tests.evenmark.admin.walking import undone

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 2)), int(os.environ.get("FUZZ_SEED", 1))
SETTINGS = hypothesis.settings(
    max_examples=EXAMPLES,
    phases=[hypothesis.Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
SITE = "http://testserver"


def openings(route, world, callers):
    """Some callers and addresses at which the route finds its rows."""
    found = []
    for who in ["teacher"] if route.is_for_instructors else ["writer", "dealt", "colleague"]:
        for values in every_address(route, world):
            with undone():
                if callers[who](route.name, *values).status_code not in (403, 404):
                    found.append((callers[who], dict(zip(parameters(route), values, strict=True))))
            if len(found) >= EXAMPLES:
                return found
    return found


def real_values(world):
    """By the name of a field, values that get past "there is no such thing"."""
    names = {*MODEL_OF, *(name for name in world.ids if name.endswith("_id"))}
    wanted = ("task", "examinee", "rater", "rubric", "item", "category", "bank", "exam")
    real = {name: values_of(f"{name}_id", world) for name in wanted if f"{name}_id" in names}
    real |= {"member": values_of("membership_id", world), "conflicts": real["examinee"]}
    real |= {"raters": real["rater"], "items": real["item"], "version": [0, 1]}
    for kind, rows in (("examinee", world.exam.examinees), ("rater", world.exam.raters)):
        real[f"{kind}_code"] = list(rows.order_by("pk").values_list("code", flat=True))
    real["username"] = [user.get_username() for user in world.users.values()]
    return real | {"marks": [{"Content": 1, "Style": 4}, {"Content": 0.5}]}


def made_real(value, real, chance, name=""):
    if isinstance(value, list):
        return [made_real(each, real, chance, name) for each in value]
    if name in real and type(value) is type(real[name][0]) and chance.random() < 0.9:
        return chance.choice(real[name])
    if isinstance(value, dict):
        return {key: made_real(each, real, chance, key) for key, each in value.items()}
    return value


def send(case, caller):
    """requests only encodes the call. Django's test client makes it, inside our transaction."""
    parts = case.as_transport_kwargs(base_url=SITE + address("root"))
    sent = requests.Request(**parts).prepare()
    kind = sent.headers.get("Content-Type", "application/json")
    answer = caller.client.generic(sent.method, sent.path_url, sent.body or b"", kind)
    headers = {name: [value] for name, value in answer.items()}
    return schemathesis.Response(answer.status_code, headers, answer.getvalue(), sent, 0, False)


def fuzz(operation, mode, places, real, statuses):
    @hypothesis.seed(SEED)
    @SETTINGS
    @hypothesis.given(operation.as_strategy(mode), strategies.randoms(use_true_random=True))
    def attempt(case, chance):
        caller, values = chance.choice(places)
        if mode is schemathesis.GenerationMode.POSITIVE or chance.random() < 0.9:
            case.path_parameters = values
        case.body = made_real(case.body, real, chance)
        with undone():
            answer = send(case, caller)
        statuses[answer.status_code] += 1
        assert answer.status_code < 500
        if answer.headers.get("content-type") == ["application/json"]:
            operation.validate_response(answer)

    attempt()


def test_no_call_is_a_server_error_or_answers_outside_the_schema(client, own, settings, subtests):
    settings.EVENMARK = settings.EVENMARK | NO_LIMITS
    schema = schemathesis.openapi.from_dict(client.get(address("schema")).json())
    # The token is the caller's, so the fuzzer need not make any up.
    schema.config.generation.update(with_security_parameters=False)
    callers, real = {who: Caller(user) for who, user in own.users.items()}, real_values(own)
    released = Examinee.objects.filter(exam__releases=own.ids["release_id"]).earliest("pk")
    Examinee.objects.filter(pk=released.pk).update(user=own.users["writer"])
    statuses = Counter()
    for route in ROUTES:
        if not re.search(os.environ.get("FUZZ_ROUTES", ""), route.name):
            continue
        with subtests.test(route.name):
            places = openings(route, own, callers)
            assert places, f"No rows of the world get past the 404 of {route.name}."
            operation = schema.find_operation_by_id(route.name)
            fuzz(operation, schemathesis.GenerationMode.POSITIVE, places, real, statuses)
            if route.body or route.query or route.is_list:
                fuzz(operation, schemathesis.GenerationMode.NEGATIVE, places, real, statuses)
    print(f"\n{statuses.total()} calls, by status: {dict(sorted(statuses.items()))}")
    assert statuses[200] > statuses[404]
