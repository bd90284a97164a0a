"""The pages of memories, on the base in `domains.admin`. Importing a module registers them."""

from memories.admin import (
    ask,
    decisions,
    derived,
    history,
    ledger,
    listing,
    retiring,
    statements,
    types,
    writing,
)

__all__ = [
    "ask",
    "decisions",
    "derived",
    "history",
    "ledger",
    "listing",
    "retiring",
    "statements",
    "types",
    "writing",
]
