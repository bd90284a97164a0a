"""Daily counts for the home page's charts. They are derived from the ledger and the access log."""

from django.db import models

from ledger.fields import IdField


class Activity(models.Model):
    """What happened to one domain's shared memories on one day, in its organization's time zone."""

    pk = models.CompositePrimaryKey("domain_id", "day")
    organization_id = IdField()
    domain_id = IdField()
    day = models.DateField()
    saved = models.BigIntegerField()
    changed = models.BigIntegerField()
    read = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.domain_id} on {self.day}"
