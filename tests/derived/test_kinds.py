from django.utils import timezone

from tests.cast import RULE, draft
from tests.derived.helpers import NOTE


def test_each_memory_has_one_kind_which_filters_every_read(world):
    save, reader = world.steward.save, world.reader
    kinds = {
        "Fact": {save("The depot is in Lyon.\n")},
        "Raw": {save(f"{NOTE}The depot agrees."), save("The depot is large. " * 30)},
        "Summary": {save("The depot had a calm week.", title="Weekly RECAP")},
        "Identity": {save("Kite Ltd collects from the depot.", knowledge_type_id="Customer Context")},
        "Knowledge": {save("Ring twice at the depot.", knowledge_type_id="Procedure")},
        "Basic": {
            save("Lock the depot.", knowledge_type_id=RULE),
            save("Insure the depot.", authority="policy"),
        },
    }
    for kind, mids in kinds.items():
        assert {reader.memory(mid)["kind"] for mid in mids} == {kind}
        assert set(reader.mids(mode="list", kind=kind.lower())) == mids
        assert set(reader.mids(mode="list", kind=kind, as_of=timezone.now().isoformat())) == mids
        assert set(reader.call("search", query="depot", kind=kind)["ranking"]) == mids


def test_the_kind_follows_an_edit_and_is_never_chosen(world):
    mid = world.writer.save("The depot is in Lyon.")
    world.writer.call("update", mid=mid, content=NOTE)
    versions = world.writer.get(f"memories/{mid}/history").json()["results"]
    assert [version["kind"] for version in versions] == ["Fact", "Raw"]
    assert world.writer.refused("save", **draft("It recurs.", kind="Schema")) == (400, "unknown_key")
    assert world.writer.refused("update", mid=mid, kind="Fact") == (400, "unknown_key")
    assert world.writer.refused("load", kind="Facts") == (400, "invalid")
