from django.urls import reverse

from tests.derived.helpers import GATEWAY, PROMISE, derive, derived, id_of, retired_texts, save_note


def url(slug, *args, **query):
    return reverse(f"admin:memories_{slug}", args=args, query=query)


def text(member, address):
    response = member.admin.get(address)
    assert response.status_code == 200
    return response.text


def test_the_list_shows_and_filters_by_kind(world):
    save_note(world.writer)
    world.writer.save("Invoices go to Lyon.")
    for search in ({}, {"q": "invoices"}):
        page = text(world.reader, url("memory_changelist", kind="Raw", **search))
        assert '<span class="badge info">Raw</span>' in page
        assert ("Release note" in page, "Lyon" in page) == (True, False)


def test_a_steward_retires_restores_and_replaces_a_statement(world):
    mid, steward = save_note(world.writer), world.steward
    statement_id = id_of(steward, mid)
    retire, restore, replace = (
        url(f"memory_{verb}_statement", mid, id=statement_id) for verb in ("retire", "restore", "replace")
    )
    assert retire in text(steward, url("memory_change", mid))
    assert retire not in text(world.reader, url("memory_change", mid))
    assert world.reader.admin.post(retire, {"reason": "Mine"}).status_code == 403
    assert steward.admin.get(url("memory_retire_statement", mid, id="x")).status_code == 404

    assert GATEWAY in text(steward, retire)
    steward.admin.post(retire, {"reason": "Out of date"})
    assert retired_texts(steward, mid) == [GATEWAY]
    assert world.writer.refused("update", mid=statement_id, status="APPROVED") == (403, "needs_person")
    assert "quillfern" not in text(steward, url("memory_replace", mid))
    assert "Retired statements" in text(steward, url("memory_history", mid))
    steward.admin.post(restore, {"reason": "It holds"})
    assert retired_texts(steward, mid) == []

    saved = steward.admin.post(replace, {"title": "<b>Gateway</b>", "content": "It stays open."}, follow=True)
    assert "Replaces a statement of" in saved.text
    page = text(world.reader, url("memory_change", mid))
    assert f'<del class="quiet">{GATEWAY}</del>' in page
    assert "&lt;b&gt;Gateway" in page


def test_patterns_and_commitments_are_shown_to_readers_of_their_sources(world):
    mid = world.writer.save(PROMISE, title="Complaints")
    derive(world)
    listing, page = (
        url("derivation_changelist"),
        url("derivation_change", derived(world.reader, "Intention")[0]["mid"]),
    )
    for member in (world.reader, world.auditor):
        assert "Commitment: Complaints" in text(member, listing)
        assert PROMISE in text(member, page)
        assert url("memory_change", mid) in text(member, page)
    assert "Complaints" not in text(world.reader, f"{listing}?kind=Schema")
    for member in (world.outsider, world.administrator, world.stranger):
        assert "Complaints" not in text(member, listing)
        assert member.admin.get(page).status_code == 404
