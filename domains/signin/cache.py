from datetime import timedelta
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from domains.models import CacheEntry
from ledger import sql

# One statement, since allauth takes its locks with `add`, and others release them meanwhile.
_PUT = """
    INSERT INTO domains_cacheentry AS known (cache_key, value, expires) VALUES (%s, %s, %s)
    ON CONFLICT (cache_key) DO UPDATE SET value = excluded.value, expires = excluded.expires
    WHERE %s OR known.expires <= %s
    RETURNING true
"""


class JsonCache(BaseCache):
    """What allauth needs of a cache that all processes share.

    Django's own database cache would unpickle whatever its table holds, and evict counts under a flood.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        entry = self._named(key, version).filter(expires__gt=timezone.now()).first()
        return entry.value if entry else default

    def set(self, key: str, value: Any, timeout: Any = 300, version: int | None = None) -> None:
        self._put(self.make_key(key, version), value, timeout, replacing=True)

    def add(self, key: str, value: Any, timeout: Any = 300, version: int | None = None) -> bool:
        return self._put(self.make_key(key, version), value, timeout, replacing=False)

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self._named(key, version).delete()[0])

    def _named(self, key: str, version: int | None) -> QuerySet[CacheEntry]:
        return CacheEntry.objects.filter(pk=self.make_key(key, version))

    def _put(self, key: str, value: Any, seconds: float, *, replacing: bool) -> bool:
        now = timezone.now()
        return bool(sql.run(_PUT, [key, Jsonb(value), now + timedelta(seconds=seconds), replacing, now]))
