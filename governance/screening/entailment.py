"""The entailment model of the `deep` extra."""

from pathlib import Path
from typing import NamedTuple

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
LONGEST_INPUT = 256


class Verdict(NamedTuple):
    """The probabilities that one statement follows from another, and that it contradicts it."""

    follows: float
    contradicts: float


class Entailment:
    """Loads the model from the cache in `folder`, after fetching it if it may `download`.

    Raises ImportError without the extra, and OSError without the model.
    """

    def __init__(self, folder: Path, *, download: bool) -> None:
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(
            MODEL, cache_folder=str(folder), local_files_only=not download, max_length=LONGEST_INPUT
        )
        labels = self._model.config.label2id
        self._columns = labels["entailment"], labels["contradiction"]

    def both_ways(self, x: str, y: str) -> list[Verdict]:
        """Return the verdicts on `y` given `x`, and on `x` given `y`."""
        rows = self._model.predict([(x, y), (y, x)], apply_softmax=True, show_progress_bar=False)
        return [Verdict(*(float(row[column]) for column in self._columns)) for row in rows]
