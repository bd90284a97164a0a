"""The verbs that agents call on every turn make a fixed number of queries, however much they return."""

import pytest

from tests.cast import RULE, draft


@pytest.mark.parametrize("stored", [1, 30])
@pytest.mark.parametrize(
    ("verb", "payload", "queries"),
    [
        ("init", {}, 12),
        ("load", {"query": "depot"}, 12),
        ("load", {"mode": "list"}, 8),
        ("search", {"query": "Where is the depot?"}, 12),
        ("save", draft("The archive is in Ghent."), 18),
    ],
)
def test_the_number_of_queries(world, django_assert_num_queries, stored, verb, payload, queries):
    world.steward.save("Never share a customer's address.", domain="global", knowledge_type_id=RULE)
    world.writer.call("memories/batch", memories=[draft(f"Depot {n} is in Lyon.") for n in range(stored)])
    world.settle()

    with django_assert_num_queries(queries):
        world.writer.call(verb, **payload)
