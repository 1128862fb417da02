"""A cache that is merely empty while Redis is away, so that launches and the API carry on."""

import logging
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)


def _or_else(method: Callable[..., Any], fallback: Callable[..., Any]) -> Any:
    def guarded(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, *args, **kwargs)
        except RedisError as error:
            logger.warning("The cache is away: %s", error)
            return fallback(*args, **kwargs)

    return guarded


class OptionalRedisCache(RedisCache):
    get = _or_else(RedisCache.get, lambda key, default=None, version=None: default)
    set = _or_else(RedisCache.set, lambda *args, **kwargs: None)
    add = _or_else(RedisCache.add, lambda *args, **kwargs: True)
