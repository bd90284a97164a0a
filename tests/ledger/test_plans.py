"""Under a policy, PostgreSQL looks no condition up in an index unless its operators are leakproof."""

import pytest
from django.db import connection

from governance.models import Review
from ledger.tenancy import tenant
from memories.models import Memory
from memories.search import vectors
from tests.cast import draft
from tests.walls import restricted

# These are meant to answer without their table, so they must hold the organization too.
COVERING = ("_shelves", "access_by_subject")


def ways_in(node):
    """How a plan reaches each index: by which conditions and order, and whether without the table."""
    if name := node.get("Index Name"):
        conditions = len(node["Index Cond"].split(" AND ")) if "Index Cond" in node else 0
        yield name, conditions, "Order By" in node, node["Node Type"] if name.endswith(COVERING) else ""
    for child in node.get("Plans", ()):
        yield from ways_in(child)


def plan_of(statement, params):
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (FORMAT JSON) {statement}", params)
        return sorted(ways_in(cursor.fetchone()[0][0]["Plan"]))


def forget_every_table():
    """Until the rollback. A close choice of plan would otherwise turn on what earlier tests left behind."""
    connection.check_constraints()  # A table with checks pending cannot be emptied.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    with connection.cursor() as cursor:
        # In this role the ledger's guards do not fire.
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(f"TRUNCATE {tables}; DELETE FROM pg_statistic")


@pytest.mark.parametrize("scanned_exactly", [0, 1000])
def test_the_policies_cost_the_verbs_no_index(world, monkeypatch, scanned_exactly):
    monkeypatch.setattr(vectors, "SCANNED_EXACTLY", scanned_exactly)
    world.writer.call("memories/batch", memories=[draft(f"Depot {n} is in Lyon.") for n in range(3)])
    world.settle()
    asked = {}

    def note(execute, statement, params, many, context):
        # The worker's poll reads every ledger by one of several plans, and runs outside any organization.
        is_poll = "ledger_ledger AS ledger CROSS JOIN" in statement
        if statement.split()[0] in ("SELECT", "(SELECT", "WITH", "UPDATE", "DELETE") and not is_poll:
            asked[statement] = params
        return execute(statement, params, many, context)

    with connection.execute_wrapper(note):
        mid = world.writer.save("The archive is in Ghent.", tags=["paper"])
        world.writer.call("update", mid=mid, content="The archive is in Bruges.")
        world.writer.call("init")
        world.writer.call("search", query="Where is the depot?")
        for payload in ({"mid": mid}, {"mode": "list"}, {"tags": ["paper"]}):
            world.writer.call("load", **payload)
        world.settle()

    forget_every_table()
    ordered_by_an_index = False
    with tenant(world.organization.pk):
        # Tables this small would be read whole.
        connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
        for statement, params in asked.items():
            without = plan_of(statement, params)
            with restricted():
                assert plan_of(statement, params) == without, statement
            ordered_by_an_index |= any(ordered for _, _, ordered, _ in without)
    assert ordered_by_an_index == (scanned_exactly == 0)


@pytest.mark.parametrize(
    ("rows", "index"),
    [
        (Memory.objects.filter(tags__contains=["paper"]), "memory_tags"),
        (Review.objects.filter(mids__overlap=["mid_1"]), "review_sides"),
    ],
    ids=["contains", "overlaps"],
)
def test_an_array_is_looked_up_in_its_index(world, rows, index):
    with tenant(world.organization.pk), restricted():
        connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
        assert plan_of(*rows.query.sql_with_params()) == [(index, 1, False, "")]
