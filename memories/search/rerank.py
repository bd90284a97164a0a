"""The cross-encoder of the `deep` extra, which reads the query and a passage together."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np

from memories.search.embedders import ModelUnavailable
from memories.search.passages import embedding_text
from memories.search.quotations import Hit

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Reranking more than these few takes longer and ranks no better.
CANDIDATES = 5
LONGEST_INPUT = 384
# The model's share of the new score.
SAY = 0.5
# Its logits lie within about ±11. Unscaled, the sigmoid would make all but the doubtful ones 0 or 1.
LOGIT_SCALE = 5


class Reranker:
    """Loads the model from the cache in `folder`, after fetching it if it may `download`."""

    def __init__(self, folder: Path, *, download: bool) -> None:
        try:
            from sentence_transformers import CrossEncoder
        except ImportError as error:
            raise ModelUnavailable("Reranking needs the extra: pip install 'cerebro[deep]'.") from error
        try:
            self._model = CrossEncoder(
                MODEL, cache_folder=str(folder), local_files_only=not download, max_length=LONGEST_INPUT
            )
        except Exception as error:  # The library passes on whatever the network, a file or PyTorch raised.
            raise ModelUnavailable(
                f"The reranking model {MODEL} cannot be had. Start Cerebro once with a network, "
                f"or copy the model's Hugging Face cache into {folder}. ({error})"
            ) from error
        # The tokenizer cannot be shared between threads, and one prediction already uses every core.
        self._lock = Lock()

    def rescore(self, query: str, hits: Sequence[Hit]) -> list[float]:
        """Return each hit's new score, from 0 to 1: the model's opinion, blended with the score it had."""
        pairs = [(query, embedding_text(hit.title, hit.content, hit.start, hit.end)) for hit in hits]
        with self._lock:
            # In a batch, short passages would be padded to the longest.
            logits = self._model.predict(pairs, batch_size=1, show_progress_bar=False)
        opinions = 1 / (1 + np.exp(-np.asarray(logits) / LOGIT_SCALE))
        return [
            SAY * float(opinion) + (1 - SAY) * hit.score for opinion, hit in zip(opinions, hits, strict=True)
        ]
