"""Every registered route, with the ids that a furnished course has for its address."""

from itertools import product

from django.urls.resolvers import RoutePattern

from assessment.models import ScriptFile
from evenmark.api import api
from evenmark.services.access import scoped
from tests.evenmark.admin.walking import MODELS

ROUTES = list(api.routes.values())
TEACHING = [route for route in ROUTES if route.is_for_instructors]
OWN = [route for route in ROUTES if not route.is_for_instructors]
MODEL_OF = {f"{model._meta.model_name}_id": model for model in MODELS}
OTHER_VALUES = {"name": ["examinees.csv", "grades.csv"], "lms": ["moodle", "canvas"]}
"""For a parameter that is neither `<model>_id` nor in the world's `ids`, or has two meanings."""
NO_LIMITS = {"API_CALLS_PER_MINUTE": 10**9, "API_FAILURES_PER_MINUTE": 10**9}


def parameters(route):
    return list(RoutePattern(route.path).converters)


def values_of(parameter, world):
    """The world's chosen value first, then every other row that the parameter could name."""
    chosen, teacher = (
        [world.ids[parameter]] if parameter in world.ids else [],
        world.users["teacher"],
    )
    if model := MODEL_OF.get(parameter):
        others = scoped(model, teacher).order_by("pk").values_list("pk", flat=True)
    elif parameter == "file_key":
        others = scoped(ScriptFile, teacher).values_list("key", flat=True)
    else:
        others = OTHER_VALUES.get(parameter, [])
    found = list(dict.fromkeys([*chosen, *others]))
    assert found, f"The world has no value for {parameter}."
    return found


def every_address(route, world):
    """Each way of filling the route's address from the world."""
    return list(product(*(values_of(name, world) for name in parameters(route))))


def changes(writes):
    """Without what any reading leaves: a token's last use, and a file's rendering."""
    return [each for each in writes if '"last_used_at"' not in each and '"rendering"' not in each]
