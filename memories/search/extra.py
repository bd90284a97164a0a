"""The models of the optional extra `deep`. The work goes on without one that cannot be had."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from django.conf import settings

from memories.search.embedders import ModelUnavailable

logger = logging.getLogger(__name__)


def cross_encoder(name: str, folder: Path, *, download: bool, longest_input: int) -> Any:
    """The model from the cache in `folder`, after fetching it if it may `download`."""
    try:
        from sentence_transformers import CrossEncoder
    except ImportError as error:
        raise ModelUnavailable("CEREBRO_DEEP needs the extra: pip install 'cerebro[deep]'.") from error
    try:
        return CrossEncoder(
            name, cache_folder=str(folder), local_files_only=not download, max_length=longest_input
        )
    except Exception as error:  # The library passes on whatever the network, a file or PyTorch raised.
        raise ModelUnavailable(
            f"The model {name} cannot be had. Start Cerebro once with a network, "
            f"or copy the model's Hugging Face cache into {folder}. ({error})"
        ) from error


@dataclass
class Extra[Model]:
    load: Callable[..., Model]
    # Tells the operator what happens without it.
    otherwise: str

    def fetch(self) -> Iterator[str]:
        """At start-up, download it if it is wanted and missing. Yields a warning for the operator."""
        try:
            if settings.DEEP:
                self.load(settings.MODEL_FOLDER, download=True)
        except ModelUnavailable as error:
            yield f"{error}\n{self.otherwise} The next start tries again."

    def get(self) -> Model | None:
        return self._loaded if settings.DEEP else None

    @cached_property
    def _loaded(self) -> Model | None:
        try:
            return self.load(settings.MODEL_FOLDER, download=False)
        except ModelUnavailable as error:
            logger.warning("%s %s", self.otherwise, error)
            return None
