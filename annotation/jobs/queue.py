"""The huey instance. Its queue is in Redis if that is set up, and else beside the site's data."""

import logging
import sqlite3
import time
from functools import partial
from hashlib import blake2b
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection
from huey import Huey
from huey.serializer import JSONSerializer
from huey.storage import BaseStorage, PostgresStorage, PriorityRedisStorage, SqliteStorage
from redis import ConnectionPool, RedisError

logger = logging.getLogger(__name__)

ERRORS = (RedisError, psycopg.Error, sqlite3.Error)
REDIS_AWAY = "Redis cannot be reached. Jobs go on, through the database."
REDIS_RETRY_SECONDS = 5


class RedisFirst:
    """A huey storage that uses Redis, or the database's queue while Redis is away.

    Messages that are stranded in the other one are sent again, like any that are lost.
    """

    blocking = False  # the database's queue is polled, so both are

    def __init__(self, redis: BaseStorage, fallback: BaseStorage) -> None:
        self._redis, self._fallback = redis, fallback
        self._away_until = 0.0

    @property
    def is_away(self) -> bool:
        return time.monotonic() < self._away_until

    def initialize_schema(self) -> None:
        self._fallback.initialize_schema()

    def close(self) -> None:
        self._fallback.close()  # redis-py notices a fork by itself

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._redis, name)
        return partial(self._call, name) if callable(value) else value

    def _call(self, method: str, *arguments: object, **options: object) -> Any:
        if not self.is_away:
            try:
                return getattr(self._redis, method)(*arguments, **options)
            except RedisError as error:
                logger.warning("%s (%s)", REDIS_AWAY, error)
                self._away_until = time.monotonic() + REDIS_RETRY_SECONDS
        return getattr(self._fallback, method)(*arguments, **options)


def _storage(name: str) -> BaseStorage:
    if settings.QUEUE_FILE is None:
        connect = partial(psycopg.connect, **connection.get_connection_params())
        storage = PostgresStorage(name, connection=connect, blocking=False, create_tables=False)
    else:
        # No fsync, since a message that is lost is sent again.
        storage = SqliteStorage(name, settings.QUEUE_FILE, fsync=False, create_tables=False)
    if not settings.REDIS_URL:
        return storage
    pool = ConnectionPool.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=3)
    return RedisFirst(PriorityRedisStorage(name, blocking=False, connection_pool=pool), storage)


def _name() -> str:
    """After the database, so that installations can share one Redis."""
    database = str(connection.settings_dict["NAME"])
    return f"kpweb_{blake2b(database.encode(), digest_size=6).hexdigest()}"


# JSON, since huey's default would unpickle whatever is put into Redis.
HUEY = Huey(_name(), storage_class=_storage, serializer=JSONSerializer(), results=False)


def problem() -> str:
    """For the page of a job that is waiting."""
    if not settings.REDIS_URL:
        return ""
    HUEY.pending_count()
    return REDIS_AWAY if HUEY.storage.is_away else ""
