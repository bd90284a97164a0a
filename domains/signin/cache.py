from datetime import timedelta
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.db.models import QuerySet
from django.utils import timezone

from domains.models import CacheEntry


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
        CacheEntry.objects.update_or_create(_fields(value, timeout), pk=self.make_key(key, version))

    def add(self, key: str, value: Any, timeout: Any = 300, version: int | None = None) -> bool:
        self._named(key, version).filter(expires__lte=timezone.now()).delete()
        return CacheEntry.objects.get_or_create(_fields(value, timeout), pk=self.make_key(key, version))[1]

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self._named(key, version).delete()[0])

    def _named(self, key: str, version: int | None) -> QuerySet[CacheEntry]:
        return CacheEntry.objects.filter(pk=self.make_key(key, version))


def _fields(value: Any, seconds: float) -> dict[str, Any]:
    return {"value": value, "expires": timezone.now() + timedelta(seconds=seconds)}
