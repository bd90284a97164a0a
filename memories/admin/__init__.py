"""The pages of memories, on the base in `domains.admin`. Importing a module registers them."""

from memories.admin import ask, decisions, history, ledger, listing, retiring, types, writing

__all__ = ["ask", "decisions", "history", "ledger", "listing", "retiring", "types", "writing"]
