"""A pytest plugin that shares the tests out among pytest-xdist's workers, a folder at a time."""

import pytest

# The slowest start first, so that the workers end together.
FIRST = [
    "runtime",
    "admin",
    "privacy",
    "api",
    "proof",
    "stewardship",
    "reviews",
    "reports",
    "arcs",
    "memories",
    "safety",
    "signin",
]


def pytest_itemcollected(item):
    """A folder's servers and models are then started once."""
    item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """After pytest-django, whose order would split each file in two and build its fixtures twice."""
    rank = {folder: place for place, folder in enumerate(FIRST)}
    items.sort(key=lambda item: (rank.get(item.path.parent.name, len(FIRST)), item.path))
