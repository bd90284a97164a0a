"""What cognition found. Like the index it has no history and can be rebuilt, and it holds no text."""

from django.db import models

from domains.models import Domain
from ledger.fields import IdField
from memories.kinds import DERIVED
from memories.models.index import _key
from memories.models.memories import Memory


class Derivation(models.Model):
    """A Schema or an Intention. It is read as a memory, whose text is quoted from its grounds just then."""

    mid = IdField(primary_key=True)
    organization_id = IdField()
    domain = _key(Domain)
    kind = models.CharField(choices=[(kind.value, kind.value) for kind in DERIVED])
    created_at = models.DateTimeField()

    # Set by a page that has read its sources.
    title = ""

    class Meta:
        verbose_name, verbose_name_plural = "pattern or commitment", "patterns and commitments"
        indexes = [models.Index(fields=["domain", "kind", "created_at"], name="derivation_latest")]

    def __str__(self) -> str:
        return self.title or self.kind


class Ground(models.Model):
    """One quotation that a derivation rests on."""

    pk = models.CompositePrimaryKey("derivation", "memory", "start")
    organization_id = IdField()
    derivation = models.ForeignKey(Derivation, models.CASCADE, related_name="grounds", db_index=False)
    memory = _key(Memory, db_index=True)
    text_version = models.PositiveIntegerField()
    start = models.IntegerField()
    stop = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.memory_id}[{self.start}:{self.stop}]"
