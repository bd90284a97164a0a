"""The optional entailment model, with which screening settles what its rules cannot."""

import logging
from collections.abc import Iterator
from functools import cache

from django.conf import settings

from governance.screening import Entailment

logger = logging.getLogger(__name__)


def fetch_model() -> Iterator[str]:
    """At start-up, download it if it is wanted and missing. Yields a warning for the operator."""
    try:
        if settings.DEEP:
            Entailment(settings.MODEL_FOLDER, download=True)
    except (ImportError, OSError) as error:
        yield f"{error}\nScreening will use its rules only. The next start tries again."


@cache
def entailment() -> Entailment | None:
    try:
        return Entailment(settings.MODEL_FOLDER, download=False) if settings.DEEP else None
    except (ImportError, OSError) as error:
        logger.warning("Screening without the entailment model. %s", error)
        return None
