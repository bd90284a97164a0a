from functools import partial

from django.db import models
from django.db.models import Q

from domains.models import Owned
from ledger.fields import IdField, new_id
from memories.models import Memory


class EdgeType(models.TextChoices):
    """What the other arc is to this one, or what this one does to it."""

    PARENT = "parent"
    CHILD = "child"
    SIBLING = "sibling"
    UNBLOCKS = "unblocks"
    UNBLOCKED_BY = "unblocked_by", "Unblocked by"
    SUPERSEDES = "supersedes"
    SUPERSEDED_BY = "superseded_by", "Superseded by"
    RELATED = "related"

    @property
    def mirror(self) -> EdgeType:
        """The same edge, seen from its other end."""
        return {**_MIRRORS, **{far: near for near, far in _MIRRORS.items()}}.get(self, self)

    @property
    def is_stored(self) -> bool:
        return self not in _MIRRORS.values()


_MIRRORS = {
    EdgeType.PARENT: EdgeType.CHILD,
    EdgeType.UNBLOCKS: EdgeType.UNBLOCKED_BY,
    EdgeType.SUPERSEDES: EdgeType.SUPERSEDED_BY,
}


class Edge(Owned):
    """One row serves both ends. It is no part of either memory, whose readers may not read the other."""

    id = IdField(primary_key=True, default=partial(new_id, "edg"), editable=False)
    source = models.ForeignKey(Memory, models.PROTECT, related_name="+")
    type = models.CharField(choices=[(each.value, each.label) for each in EdgeType if each.is_stored])
    target = models.ForeignKey(Memory, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["source", "type", "target"], condition=Q(removed_at=None), name="edge_drawn_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.source_id} {self.type} {self.target_id}"
