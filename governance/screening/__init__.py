"""Find duplicates, conflicts and phantoms in the text of memories. Nothing here imports Django."""

from governance.screening.citations import is_saved_answer, superseded_mids
from governance.screening.claims import Text
from governance.screening.comparison import LOWEST_COSINE, NEIGHBOURS, Finding, compare
from governance.screening.entailment import Entailment
from governance.screening.phantoms import phantom_reason

__all__ = [
    "LOWEST_COSINE",
    "NEIGHBOURS",
    "Entailment",
    "Finding",
    "Text",
    "compare",
    "is_saved_answer",
    "phantom_reason",
    "superseded_mids",
]
