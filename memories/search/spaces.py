"""Which model the index is in. Queries and new passages use the active space, whatever the settings say."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence

import numpy as np
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare

from ledger.sql import prepared
from memories.models import Embedding, Space
from memories.search import embedders
from memories.search.embedders import ModelUnavailable, Source, Vector

logger = logging.getLogger(__name__)

PROBE = "Which invoices does the finance team approve before the quarter ends?"
UNRELATED_TO_PROBE = (
    "Otters\nSea otters sleep in rafts of kelp.",
    "Bread\nKnead the dough, then let it rise overnight.",
    "Orbit\nThe comet returns to the inner solar system every century.",
    "Violin\nThe sonata's slow movement is in a minor key.",
)
# From so few texts, a lower floor cannot be told from none. The higher bound keeps the scale finite.
LOWEST_FLOOR, HIGHEST_FLOOR = 0.1, 0.95
# A quantized model's vectors differ a little from one processor to another.
SAME_MODEL = 0.98
# pgvector's limits for half-precision vectors. Above the first, every search is an exact scan.
WIDEST_INDEXED, WIDEST = 4000, 16_000
SECONDS_BEFORE_RETRY = 10

# A space's own indexes, each with the most dimensions that it can hold.
_INDEXES = {
    "embedding_space_{}": (WIDEST_INDEXED, "USING hnsw ((vector::halfvec({})) halfvec_ip_ops)"),
    # Keeps a shelf's vectors side by side, which makes comparing them all about three times as quick.
    # Row-level security reads the organization, and must not have to visit the table for it.
    "embedding_space_{}_shelves": (960, "(shelf_id) INCLUDE (passage_id, organization_id, vector)"),
}


class Model:
    """A space's embedder in this process. It loads on first use, and is left for a while if it fails."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.embedder: embedders.Embedder | None = None
        self.retry_at = 0.0
        self.lock = threading.Lock()

    def query(self, text: str) -> Vector:
        embedder = self.loaded()
        try:
            return self._fitting(embedder.query(text))
        except ModelUnavailable as error:
            raise self._failed(error) from None

    def passages(self, texts: Sequence[str]) -> Iterator[Vector]:
        embedder = self.loaded()
        try:
            if self.space.url:  # An endpoint can change its model at any time.
                self._require_same(embedder)
            yield from map(self._fitting, embedder.passages(texts))
        except ModelUnavailable as error:
            raise self._failed(error) from None

    def loaded(self) -> embedders.Embedder:
        with self.lock:
            if self.embedder is None:
                if time.monotonic() < self.retry_at:
                    raise ModelUnavailable(f"The embedding model {self.space} is not available.")
                try:
                    embedder = embedders.load(self._source(), download=False)
                    self._require_same(embedder)
                except ModelUnavailable as error:
                    raise self._failed(error) from None
                self.embedder = embedder
            return self.embedder

    def _source(self) -> Source:
        """Whoever writes to the database must not choose where texts are sent, or which file is loaded."""
        source = Source(self.space.model, self.space.url)
        if source != Source.configured() and not constant_time_compare(self.space.seal, source.seal):
            raise ModelUnavailable(f"The settings never named {self.space}. Run `cerebro reindex`.")
        return source

    def _require_same(self, embedder: embedders.Embedder) -> None:
        if not _is_of(self.space, embedder.query(PROBE)):
            raise self._changed()

    def _fitting(self, vector: Vector) -> Vector:
        if len(vector) != self.space.dimension:
            raise self._changed()
        return vector

    def _changed(self) -> ModelUnavailable:
        return ModelUnavailable(f"{self.space} is no longer the model of the index. Run `cerebro reindex`.")

    def _failed(self, error: ModelUnavailable) -> ModelUnavailable:
        if not self.retry_at or self.embedder:
            logger.warning("Searching by keywords only. %s", error)
        self.embedder, self.retry_at = None, time.monotonic() + SECONDS_BEFORE_RETRY
        return error


_models: dict[int, Model] = {}


def model_of(space: Space) -> Model:
    if space.pk not in _models:
        _models.clear()  # Frees the model that was active before.
    return _models.get(space.pk) or _models.setdefault(space.pk, Model(space))


@prepared
def _active() -> QuerySet[Space]:
    return Space.objects.filter(active=True)


def active_if_any() -> Space | None:
    return next(iter(_active()), None)


def active() -> Space:
    if space := active_if_any():
        return space
    raise ModelUnavailable("No embedding model has been set up. `cerebro up` or `cerebro reindex` does it.")


def prepare() -> str | None:
    """At start-up, as the database's owner: fetch the model. Returns advice for the operator, if any."""
    wanted = for_settings()
    if not Embedding.objects.exclude(space=wanted).exists() and not wanted.active:
        activate(wanted)
    if (current := active()) == wanted:
        return None
    return (
        f"The index was made with {current}, not with the model now set. Run `cerebro reindex` to change it."
    )


def for_settings() -> Space:
    """The space of the model that the settings name, created with its index if it is new."""
    source = Source.configured()
    embedder = embedders.load(source, download=True)
    probe = embedder.query(PROBE)
    if not 0 < len(probe) <= WIDEST:
        raise ModelUnavailable(f"Vectors can have 1 to {WIDEST:,} dimensions, and these have {len(probe):,}.")
    for space in Space.objects.filter(**source._asdict()):
        if _is_of(space, probe):
            return space
    floor = _floor(embedder, probe)
    with transaction.atomic():
        space = Space.objects.create(
            **source._asdict(), seal=source.seal, probe=probe.tobytes(), dimension=len(probe), floor=floor
        )
        create_indexes(space)
    return space


def create_indexes(space: Space) -> None:
    with connection.cursor() as cursor:
        for name, (widest, definition) in _INDEXES.items():
            if space.dimension <= widest:
                cursor.execute(
                    f"CREATE INDEX {name.format(space.pk)} ON memories_embedding "
                    f"{definition.format(space.dimension)} WHERE space_id = {space.pk}"
                )


@transaction.atomic
def activate(space: Space) -> None:
    Space.objects.filter(active=True).update(active=False)
    Space.objects.filter(pk=space.pk).update(active=True)


def drop_all_but(kept: Space) -> None:
    for space in Space.objects.exclude(pk=kept.pk):
        with connection.cursor() as cursor:
            for name in _INDEXES:
                cursor.execute(f"DROP INDEX IF EXISTS {name.format(space.pk)}")
        space.delete()
    Embedding.objects.exclude(space=kept).delete()


def _floor(embedder: embedders.Embedder, probe: Vector) -> float:
    cosine = float(np.mean([vector @ probe for vector in embedder.passages(UNRELATED_TO_PROBE)]))
    return min(cosine, HIGHEST_FLOOR) if cosine >= LOWEST_FLOOR else 0


def _is_of(space: Space, probe: Vector) -> bool:
    return len(probe) == space.dimension and bool(
        np.frombuffer(space.probe, np.float32) @ probe >= SAME_MODEL
    )
