"""This app's own pages. Importing a module registers them."""

from domains.admin.screens import (
    account,
    domains,
    grants,
    history,
    organization,
    people,
    roles,
    teams,
    tokens,
)

__all__ = ["account", "domains", "grants", "history", "organization", "people", "roles", "teams", "tokens"]
