"""The database, cache and queue that the environment asks for.

No message repeats a server's address, since it may hold a password.
"""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import dj_database_url

from evenmark.errors import InputError

SQLITE_FILE = "evenmark.sqlite3"
APPLICATION = "evenmark"
REDIS_PATIENCE = {"socket_connect_timeout": 3, "socket_timeout": 5}
ENCODE = "with any @ / ? # or % in the password percent-encoded"


def database(url: str, folder: Path) -> dict[str, Any]:
    if url:
        return _postgresql(url)
    make_private(folder / SQLITE_FILE)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / SQLITE_FILE,
        # Readers never wait, and writers queue for the lock before they read anything.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 300,
        },
    }


def make_private(sqlite_file: Path) -> None:
    """SQLite would make it readable by all, and a folder that was there before may be so too."""
    with suppress(FileExistsError):
        sqlite_file.touch(0o600, exist_ok=False)


def _postgresql(url: str) -> dict[str, Any]:
    try:
        found = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        found = {}
    if found.get("ENGINE") != "django.db.backends.postgresql" or not found["NAME"]:
        raise InputError(
            f"Write EVENMARK_DATABASE_URL as postgresql://user:password@host/database, {ENCODE}."
        )
    _driver("psycopg", "EVENMARK_DATABASE_URL", "postgresql")
    chosen: Any = found.get("OPTIONS", {})
    return found | {"OPTIONS": {"connect_timeout": 5, **chosen, "application_name": APPLICATION}}


def cache(redis_url: str, database_url: str, folder: Path) -> dict[str, Any]:
    """One that every process shares, so that a rate limit is not multiplied by their number."""
    backends = "django.core.cache.backends"
    if redis_url:
        backend = "evenmark_site.redis_cache.OptionalRedisCache"
        return {"BACKEND": backend, "LOCATION": [redis_url], "OPTIONS": REDIS_PATIENCE}
    if database_url:
        backend, location, most = f"{backends}.db.DatabaseCache", "django_cache", 10_000
    else:
        # In SQLite it would make every reader of the API wait for the write lock. It is small,
        # because every write lists the folder.
        backend, location, most = f"{backends}.filebased.FileBasedCache", f"{folder}/cache", 1000
    return {"BACKEND": backend, "LOCATION": location, "OPTIONS": {"MAX_ENTRIES": most}}


def broker(redis_url: str) -> dict[str, Any]:
    """The part of Q_CLUSTER that says where the queue is."""
    if not redis_url:
        return {"orm": "default"}
    redis = _driver("redis", "EVENMARK_REDIS_URL", "redis")
    try:
        pool = redis.ConnectionPool.from_url(redis_url, **REDIS_PATIENCE)
        pool.connection_class(**pool.connection_kwargs)
    except (ValueError, TypeError, redis.RedisError):
        raise InputError(
            f"Write EVENMARK_REDIS_URL as redis://:password@host:6379/0, {ENCODE}."
        ) from None
    return {"redis": {"connection_pool": pool}}


def _driver(module: str, variable: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"{variable} needs a driver: pip install 'evenmark[{extra}]'") from None
