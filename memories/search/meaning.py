from concurrent.futures import ThreadPoolExecutor

from memories.search import spaces
from memories.search.embedders import ModelUnavailable, Vector

_embedding = ThreadPoolExecutor(8, "embedding")


class Meaning:
    """A query's vector. The model works without the interpreter's lock, so the request goes on meanwhile."""

    def __init__(self, text: str) -> None:
        self.space = spaces.active_if_any()
        self._made = _embedding.submit(self._embed, text)

    def vector(self) -> Vector | None:
        """Waits for it. None if the model cannot be had."""
        return self._made.result()

    def _embed(self, text: str) -> Vector | None:
        try:
            return spaces.model_of(self.space).query(text) if self.space else None
        except ModelUnavailable:
            return None
