from tests.api.helpers import error, in_days
from tests.cast import draft

TEXT = "The depot is in Lyon."


def test_one_payload_ten_times_is_one_memory(world):
    payload = draft(
        TEXT, tags=["a"], metadata={"a": 1, "b": 2}, expires_at=in_days(1), occurred_at="2020-01-01"
    )
    first = world.writer.call("save", **payload)
    seq = world.ledger.seq
    for _ in range(9):
        response = world.writer.post("save", **payload | {"metadata": {"b": 2, "a": 1}, "reason": "Again"})
        assert response.status_code == 200
        assert response.json() == first | {"duplicate": True, "embedding_status": "unchanged"}
    assert world.ledger.seq == seq
    assert world.colleague.save(TEXT, **payload) == first["mid"]


def test_the_same_text_with_other_fields_is_refused_naming_the_mid(world):
    mid = world.writer.save(TEXT, metadata={"open": 1})
    for change in (
        {"tags": ["a"]},
        {"metadata": {"open": True}},
        {"knowledge_type_id": 3},
        {"authority": "team"},
        {"expires_at": in_days(1)},
        {"occurred_at": in_days(-1)},
        {"references": [{"url": "https://example.org"}]},
        {"parent_mid": mid},
    ):
        response = world.writer.post("save", **draft(TEXT, metadata={"open": 1}) | change)
        assert error(response) == (409, "duplicate", None)
        assert response.json()["error"]["mid"] == mid


def test_only_what_is_live_readable_and_in_the_same_place_counts(world, time_machine):
    def is_new(member, **fields):
        return member.post("save", **draft(TEXT) | fields).status_code == 201

    assert is_new(world.writer, scope="private")
    assert is_new(world.colleague, scope="private")
    assert is_new(world.writer, authority="policy")
    assert not is_new(world.writer, authority="policy")
    assert is_new(world.colleague, expires_at=in_days(1))
    assert is_new(world.writer, domain="south")
    assert is_new(world.writer, title="Another title")
    assert is_new(world.stranger)
    time_machine.move_to(in_days(1))
    world.colleague.call("update", mid=world.colleague.save(TEXT), status="INACTIVE")
    assert is_new(world.colleague)
