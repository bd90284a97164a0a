"""Embedding models: one of fastembed's, an ONNX model in a folder, or an OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from typing import NamedTuple, Protocol

import httpx2
import numpy as np
from django.conf import settings
from django.core.signing import Signer
from numpy.typing import ArrayLike, NDArray

type Vector = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# Where a model's folder keeps its network, in order of preference.
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "*.onnx")
TEXTS_PER_REQUEST = 32
SECONDS_FOR_QUERY, SECONDS_FOR_PASSAGES = 5, 120


class ModelUnavailable(Exception):
    """Search goes on by keywords alone, and vectors are made once the model is back."""


class Source(NamedTuple):
    model: str
    url: str = ""

    @classmethod
    def configured(cls) -> Source:
        model = settings.EMBEDDING_MODEL or DEFAULT_MODEL
        if not settings.EMBEDDING_URL and (folder := Path(model).expanduser()).is_dir():
            model = str(folder.resolve())
        return cls(model, settings.EMBEDDING_URL.rstrip("/"))

    @property
    def seal(self) -> str:
        return Signer(salt="embedding source").signature(json.dumps(self))


class Embedder(Protocol):
    """Gives vectors of length 1, so that their inner product is their cosine."""

    def query(self, text: str) -> Vector: ...
    def passages(self, texts: Sequence[str]) -> Iterator[Vector]: ...


def load(source: Source, *, download: bool) -> Embedder:
    return _Endpoint(source) if source.url else _Local(source.model, download)


def _unit(values: ArrayLike) -> Vector:
    vector = np.asarray(values, np.float32)
    if vector.ndim != 1 or not np.isfinite(vector).all():
        raise ModelUnavailable("The embedding model gave something that is no vector.")
    return vector / np.float32(np.linalg.norm(vector) or 1)


class _Local:
    def __init__(self, name: str, download: bool) -> None:
        from fastembed import TextEmbedding  # Slow to import, and its threads must start after any fork.

        folder = Path(name) if Path(name).is_absolute() else None
        try:
            _describe(name, folder)
            if download and not folder:
                # Left to itself it sleeps 12 seconds between tries, at every start without a network.
                described = TextEmbedding._get_model_description(name)
                TextEmbedding.download_model(described, str(settings.MODEL_FOLDER), retries=1)
            self.model = TextEmbedding(
                name,
                cache_dir=str(settings.MODEL_FOLDER),
                threads=1,
                local_files_only=not download,
                specific_model_path=str(folder) if folder else None,
            )
        except Exception as error:  # fastembed passes on whatever the network, a file or ONNX raised.
            raise ModelUnavailable(f"The embedding model {name} cannot be had: {error}") from error

    def query(self, text: str) -> Vector:
        return _unit(next(iter(self.model.query_embed([text]))))

    def passages(self, texts: Sequence[str]) -> Iterator[Vector]:
        # One text at a time on each core. Batches waste work on padding, and make a quantized model's
        # vector depend on the text's neighbours.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
            yield from threads.map(lambda text: _unit(next(iter(self.model.passage_embed([text])))), texts)


def _describe(name: str, folder: Path | None) -> None:
    """Tell fastembed of the models that it does not list: the default, and one in a folder."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    known = any(model["model"] == name for model in TextEmbedding.list_supported_models())
    if known or not (folder or name == DEFAULT_MODEL):
        return
    pooling, file = PoolingType.MEAN, MODEL_FILES[0]
    if folder:
        files = [path for pattern in MODEL_FILES for path in sorted(folder.glob(pattern))]
        if not files:
            raise FileNotFoundError("the folder holds no .onnx file.")
        file = str(files[0].relative_to(folder))
        described = folder / "1_Pooling" / "config.json"
        if described.exists() and json.loads(described.read_text()).get("pooling_mode_cls_token"):
            pooling = PoolingType.CLS
    # The dimension is only a label to fastembed. A space takes its own from a vector.
    TextEmbedding.add_custom_model(name, pooling, True, ModelSource(hf=name), dim=0, model_file=file)


class _Endpoint:
    def __init__(self, source: Source) -> None:
        self.model = source.model
        self.url = source.url.removesuffix("/embeddings") + "/embeddings"
        # While an index still uses an earlier endpoint, that one must not be sent the new one's key.
        key = settings.EMBEDDING_KEY if source.url == Source.configured().url else ""
        self.client = httpx2.Client(headers={"Authorization": f"Bearer {key}"} if key else {})

    def query(self, text: str) -> Vector:
        return self._request([text], SECONDS_FOR_QUERY)[0]

    def passages(self, texts: Sequence[str]) -> Iterator[Vector]:
        for some in batched(texts, TEXTS_PER_REQUEST, strict=False):
            yield from self._request(some, SECONDS_FOR_PASSAGES)

    def _request(self, texts: Sequence[str], seconds: int) -> list[Vector]:
        try:
            reply = self.client.post(self.url, json={"model": self.model, "input": texts}, timeout=seconds)
            rows = {row["index"]: row["embedding"] for row in reply.raise_for_status().json()["data"]}
            return [_unit(rows[index]) for index in range(len(texts))]
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise ModelUnavailable(f"The embedding endpoint failed: {error}") from error
        except (LookupError, TypeError, ValueError) as error:
            raise ModelUnavailable("The embedding endpoint's reply is not in OpenAI's format.") from error
