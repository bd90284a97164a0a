"""The search index. It is derived from the current memories, has no history, and can be rebuilt."""

from typing import Any

from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField

from ledger.fields import IdField
from memories.models.memories import Memory


def _key(to: type[models.Model], related_name: str = "+", db_index: bool = False) -> Any:
    """`memories.search.index` keeps these keys true, and checking them again would slow every save."""
    return models.ForeignKey(
        to, models.DO_NOTHING, related_name=related_name, db_constraint=False, db_index=db_index
    )


class Shelf(models.Model):
    """The passages that have the same readers: a domain's shared ones, or one agent's private ones in it.

    BM25's statistics are kept by shelf, so what a caller may not read has no effect on their scores.
    """

    id = models.AutoField(primary_key=True)
    organization_id = IdField()
    domain_id = IdField()
    owner_id = IdField(blank=True)
    passage_count = models.IntegerField()
    term_count = models.BigIntegerField()
    ever_added = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain_id", "owner_id"], name="one_shelf")]

    def __str__(self) -> str:
        return f"{self.domain_id} {self.owner_id}"


class Passage(models.Model):
    id = models.AutoField(primary_key=True)
    organization_id = IdField()
    memory = _key(Memory, "passages", db_index=True)
    shelf = _key(Shelf)
    block = models.IntegerField()
    start = models.IntegerField()
    stop = models.IntegerField()
    # What its score is multiplied by, for the memory's authority and type.
    lift = models.FloatField()
    text_version = models.PositiveIntegerField()
    # Its terms and their counts, packed, by which its postings are found again.
    terms = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.memory_id}[{self.start}:{self.stop}]"


class Postings(models.Model):
    """The passages, in one block of a shelf, that hold a term. See `memories.search.postings`."""

    pk = models.CompositePrimaryKey("term", "shelf", "block")
    term = models.BigIntegerField()
    shelf = _key(Shelf)
    block = models.IntegerField()
    organization_id = IdField()
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.term} on shelf {self.shelf_id}"


class Space(models.Model):
    """The vectors of one embedding model. Those of two spaces are never compared."""

    id = models.AutoField(primary_key=True)
    model = models.TextField()
    url = models.TextField(blank=True)
    # Shows that the settings once named this model and address. It cannot be made without the secret key.
    seal = models.TextField(default="")
    # The model's vector for a fixed text. It tells when a name has come to mean another model.
    probe = models.BinaryField()
    dimension = models.PositiveIntegerField()
    # The cosine that the model gives unrelated texts. For some, such as E5 and BGE, it is far above 0.
    floor = models.FloatField(default=0)
    active = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["active"], condition=Q(active=True), name="one_active_space")
        ]

    def __str__(self) -> str:
        return self.model

    def calibrated(self, cosine: float) -> float:
        """On a scale where unrelated texts get about 0, so that one set of thresholds suits every model."""
        return (cosine - self.floor) / (1 - self.floor)


class Embedding(models.Model):
    pk = models.CompositePrimaryKey("passage", "space")
    passage = _key(Passage, "embeddings")
    space = _key(Space)
    shelf = _key(Shelf, db_index=True)
    organization_id = IdField()
    # Of any dimension. Each space has an HNSW index of its own over its rows.
    vector = HalfVectorField()

    def __str__(self) -> str:
        return f"Passage {self.passage_id} in space {self.space_id}"
