"""`/health/`, for load balancers and monitors. It says what works, and never why not."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django_q.brokers import get_broker

from evenmark_site.proxy import Handler

logger = logging.getLogger(__name__)

WORKER_KEY = "evenmark.worker"
WORKER_BEAT_SECONDS = 5
WORKER_SILENCE_SECONDS = 30


def note_living_worker() -> None:
    cache.set(WORKER_KEY, True, WORKER_SILENCE_SECONDS)


class Health:
    """Middleware that comes first, so that neither the Host header nor plain http is refused."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.was_migrated = False

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info not in ("/health", "/health/"):
            return self.get_response(request)
        found = {"database": _passes(_database_answers)}
        found["migrations"] = found["database"] and _passes(self.is_migrated)
        # Asking a database that is down again would only wait again.
        can_ask = found["database"] or "redis" in settings.Q_CLUSTER
        found["broker"] = can_ask and _passes(lambda: get_broker().ping())
        found["worker"] = found["broker"] and _passes(lambda: cache.get(WORKER_KEY))
        # Without jobs people can still hand in and mark, so a balancer should keep sending them.
        status = "ok" if all(found.values()) else "degraded" if found["migrations"] else "down"
        fails = status == "down" or (status == "degraded" and "strict" in request.GET)
        return JsonResponse(
            {"status": status, **found},
            status=503 if fails else 200,
            headers={"Cache-Control": "no-store"},
        )

    def is_migrated(self) -> bool:
        if not self.was_migrated:
            executor = MigrationExecutor(connection)
            self.was_migrated = not executor.migration_plan(executor.loader.graph.leaf_nodes())
        return self.was_migrated


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _passes(probe: Callable[[], object]) -> bool:
    try:
        return bool(probe())
    except Exception as error:
        logger.warning("A health check failed: %s", error)
        return False
