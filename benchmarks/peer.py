"""Mem0 in this process: pgvector with HNSW, spaCy lemmas, Cerebro's default model and no LLM."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import psycopg
from psycopg import sql

from benchmarks.data import ONE_GROUP, Document
from benchmarks.report import progress

# Mem0 reads this as it is imported.
os.environ["MEM0_TELEMETRY"] = "False"

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from mem0.utils.lemmatization import lemmatize_for_bm25
from spacy.util import is_package

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
ROWS_PER_FILE = 1000

TextEmbedding.add_custom_model(
    MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS, "onnx/model_quantized.onnx"
)


class Peer:
    """One Mem0 collection. A document's group is Mem0's user."""

    def __init__(self, dsn: str, collection: str, work: Path) -> None:
        if not is_package("en_core_web_sm"):
            raise SystemExit("Mem0 needs spaCy's en_core_web_sm to rank at its best: see benchmarks/README.md.")
        self.dsn = dsn
        self.table = sql.Identifier(collection)
        self.cache = work / "mem0-rows"
        store = {"connection_string": dsn, "collection_name": collection, "embedding_model_dims": DIMENSIONS}
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "pgvector", "config": store},
                "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
                # Mem0 insists on an LLM's settings, though infer=False calls none.
                "llm": {"provider": "openai", "config": {"api_key": "none"}},
                "history_db_path": str(work / "mem0-history.db"),
            }
        )

    def add(self, document: Document) -> str:
        reply = self.memory.add(document.text, user_id=document.group, infer=False)
        return str(reply["results"][0]["id"])

    def search(self, query: str, group: str = ONE_GROUP) -> list[str]:
        reply = self.memory.search(query, filters={"user_id": group}, top_k=10)
        return [result["id"] for result in reply["results"]]

    def empty(self) -> None:
        self.memory.vector_store.reset()

    def fill(self, passages: list[Document]) -> None:
        """Write the rows that `add` would, and let Mem0 index them. Does nothing to a full table."""
        self.memory.vector_store.create_col()
        with psycopg.connect(self.dsn) as database:
            last = sql.SQL("SELECT FROM {} OFFSET %s LIMIT 1").format(self.table)
            if database.execute(last, [len(passages) - 1]).rowcount:
                return
            # One transaction, so that an interrupted fill leaves no table without its indexes.
            indexes = database.execute(
                "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index"
                " WHERE indrelid = %s::regclass AND NOT indisprimary",
                [self.table.as_string()],
            ).fetchall()
            for name, _ in indexes:
                database.execute(f"DROP INDEX {name}")
            database.execute(sql.SQL("TRUNCATE {}").format(self.table))
            with database.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(self.table)) as copy:
                for passage, (vector, lemmas) in zip(passages, self._derived(passages), strict=False):
                    copy.write_row([uuid.uuid4(), str(vector), json.dumps(_payload(passage, lemmas))])
            progress("Indexing Mem0's table")
            database.execute("SET maintenance_work_mem = '1GB'")
            for _, definition in indexes:
                database.execute(definition)
            # Without these, the planner thinks that few rows are this user's and may pass over the
            # HNSW index, which makes Mem0's search ten times slower.
            statistics = "CREATE STATISTICS IF NOT EXISTS {0} ON (payload->>'user_id') FROM {0}"
            database.execute(sql.SQL(statistics).format(self.table))
            database.commit()
            database.autocommit = True
            database.execute(sql.SQL("VACUUM ANALYZE {}").format(self.table))

    def _derived(self, passages: list[Document]) -> Iterator[tuple[list[float], str]]:
        """Each passage's vector and lemmas, by Mem0's own functions, kept on disk between runs."""
        self.cache.mkdir(exist_ok=True)
        for start in range(0, len(passages), ROWS_PER_FILE):
            vectors, lemmas = self.cache / f"{start:06}.npy", self.cache / f"{start:06}.json"
            if not lemmas.exists():
                progress(f"Embedding for Mem0: {start:,} of {len(passages):,}")
                texts = [passage.text for passage in passages[start : start + ROWS_PER_FILE]]
                np.save(vectors, np.array([self.memory.embedding_model.embed(t) for t in texts], "float32"))
                lemmas.write_text(json.dumps([lemmatize_for_bm25(text) for text in texts]))
            yield from zip(np.load(vectors).tolist(), json.loads(lemmas.read_text()), strict=True)


def _payload(passage: Document, lemmas: str) -> dict[str, str]:
    now = datetime.now(UTC).isoformat()
    return {
        "data": passage.text,
        "hash": hashlib.md5(passage.text.encode()).hexdigest(),
        "text_lemmatized": lemmas,
        "user_id": passage.group,
        "role": "user",
        "created_at": now,
        "updated_at": now,
    }
