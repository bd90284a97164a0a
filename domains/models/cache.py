from django.db import models


class CacheEntry(models.Model):
    """Where allauth counts failed sign-ins, and notes used codes."""

    cache_key = models.CharField(primary_key=True)
    value = models.JSONField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key
