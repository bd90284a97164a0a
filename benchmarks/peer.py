"""Mem0 in this process: pgvector with HNSW, spaCy lemmas, Cerebro's default model and no LLM."""

import hashlib
import json
import os
import tempfile
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import LiteralString

import numpy as np
import psycopg
from psycopg import sql

from benchmarks.data import ONE_GROUP, Document
from benchmarks.report import progress

# Mem0 reads these as it is imported.
os.environ.setdefault("MEM0_DIR", str(Path(tempfile.gettempdir()) / "cerebro-benchmarks-mem0"))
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
            raise SystemExit(
                "Mem0 needs spaCy's en_core_web_sm to rank at its best: see benchmarks/README.md."
            )
        self.dsn = dsn
        self.name = collection.replace("-", "_")
        self.cache = work / "mem0-rows"
        store = {"connection_string": dsn, "collection_name": self.name, "embedding_model_dims": DIMENSIONS}
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "pgvector", "config": store},
                "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
                # Mem0 insists on an LLM's settings, though infer=False calls none.
                "llm": {"provider": "openai", "config": {"api_key": "none"}},
                "history_db_path": str(work / "mem0-history.db"),
            }
        )

    def add(self, document: Document) -> None:
        self.memory.add(document.text, user_id=document.group, infer=False)

    def search(self, query: str, group: str = ONE_GROUP) -> list[str]:
        """The texts of the best ten."""
        reply = self.memory.search(query, filters={"user_id": group}, top_k=10)
        return [result["memory"] for result in reply["results"]]

    def close(self) -> None:
        self.memory.vector_store.connection_pool.close()
        self.memory.entity_store.connection_pool.close()

    def fill(self, documents: list[Document]) -> None:
        """Make the table hold these documents, and nothing that an earlier run added."""
        self.memory.vector_store.create_col()
        with psycopg.connect(self.dsn, autocommit=True) as database:
            last = _id(len(documents) - 1)
            if database.execute(self._sql("SELECT FROM {0} WHERE id = %s"), [last]).rowcount:
                database.execute(self._sql("DELETE FROM {0} WHERE id > %s"), [last])
                # Every keyword search reads the whole of this list.
                database.execute("SELECT gin_clean_pending_list(%s)", [f"{self.name}_text_lemmatized_idx"])
            else:
                # One transaction, so that an interrupted fill leaves no table without its indexes.
                with database.transaction():
                    self._write(database, documents)
                database.execute(self._sql("VACUUM {0}"))

    def _write(self, database: psycopg.Connection, documents: list[Document]) -> None:
        """Write the rows that `add` would, and build Mem0's indexes over them."""
        indexes = database.execute(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index"
            " WHERE indrelid = %s::regclass AND NOT indisprimary",
            [self.name],
        ).fetchall()
        for name, _ in indexes:
            database.execute(f"DROP INDEX {name}")
        with database.cursor().copy(self._sql("COPY {0} FROM STDIN")) as copy:
            for number, (vector, lemmas) in enumerate(self._derived(documents)):
                copy.write_row([_id(number), str(vector), json.dumps(_payload(documents[number], lemmas))])
        progress(f"Indexing Mem0's table {self.name}")
        database.execute("SET maintenance_work_mem = '1GB'")
        for _, definition in indexes:
            database.execute(definition)
        # Without these, the planner thinks that few rows are this user's and may pass over the
        # HNSW index, which makes Mem0's search ten times slower.
        database.execute(self._sql("CREATE STATISTICS {0} ON (payload->>'user_id') FROM {0}"))
        database.execute(self._sql("ANALYZE {0}"))

    def _derived(self, documents: list[Document]) -> Iterator[tuple[list[float], str]]:
        """Each document's vector and lemmas, by Mem0's own functions, kept on disk between runs."""
        self.cache.mkdir(exist_ok=True)
        for start in range(0, len(documents), ROWS_PER_FILE):
            texts = [document.text for document in documents[start : start + ROWS_PER_FILE]]
            name = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
            vectors, lemmas = self.cache / f"{name}.npy", self.cache / f"{name}.json"
            if not lemmas.exists():
                progress(f"Embedding for Mem0: {start:,} of {len(documents):,}")
                np.save(vectors, np.array([self.memory.embedding_model.embed(t) for t in texts], "float32"))
                lemmas.write_text(json.dumps([lemmatize_for_bm25(text) for text in texts]))
            yield from zip(np.load(vectors).tolist(), json.loads(lemmas.read_text()), strict=True)

    def _sql(self, statement: LiteralString) -> sql.Composed:
        return sql.SQL(statement).format(sql.Identifier(self.name))


def _id(number: int) -> uuid.UUID:
    """Lower than any of the random ids that `add` gives, which have a version bit set."""
    return uuid.UUID(int=number)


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
