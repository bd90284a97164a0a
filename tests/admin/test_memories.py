from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from domains.actions.organizations import change_organization
from governance.actions.erasure import erase_as_operator
from ledger.models import Access
from memories.admin.showing import rendered
from memories.models import Memory
from tests.admin.pages import done, errors_of, listed, mids_on, submit, text_of, url
from tests.cast import DECISION, RULE, draft


def page(name, mid, **query):
    return url(f"memories_memory_{name}", mid, **query)


def later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def test_a_new_memory_is_saved_as_the_api_saves_it(world):
    entered = {
        "title": "Depot",
        "content": "  In Lyon.\r\n",
        "domain": "north",
        "knowledge_type_id": DECISION,
    }
    shown = done(
        world.steward,
        url("memories_memory_add"),
        **entered,
        tags="fleet, sites",
        references="https://example.org/a The lease",
    )
    memory = world.writer.memory(shown.context["row"].mid)
    assert (memory["content"], memory["tags"]) == ("  In Lyon.\n", ["fleet", "sites"])
    assert memory["references"] == [{"url": "https://example.org/a", "title": "The lease"}]
    entry = world.entries.get(subject=memory["mid"])
    assert (entry.event, entry.channel, entry.user_id) == ("memory.saved", "admin", world.steward.user.pk)

    assert (
        "Correct that one"
        in errors_of(submit(world.steward, url("memories_memory_add"), **entered))["__all__"]
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("content", " \r\n "),
        ("content", "Use postgres://app:s3cr3tPassw0rd@db.internal/main"),
        ("references", "javascript:alert(1)"),
        ("parent_mid", "mid_unknown"),
        ("domain", "nowhere"),
        ("expires_at", "0001-01-01T00:00"),
    ],
)
def test_a_refusal_shows_at_its_field_and_keeps_what_was_typed(world, field, value):
    entered = draft("Depot is in Lyon.") | {field: value}
    response = submit(world.steward, url("memories_memory_add"), **entered)
    assert list(errors_of(response)) == [field]
    assert 'value="Depot is in Lyon."' in text_of(response)
    assert not Memory.objects.filter(organization=world.organization).exists()


@pytest.mark.parametrize("way", ["correct", "replace"])
def test_what_was_not_edited_stays_character_for_character(world, way):
    fields = {
        "title": " Two\nlines ",
        "tags": ["a, b"],
        "references": [{"url": "https://example.org/", "role": "lease"}],
        "metadata": {"b": 1, "a": 2},
        "parent_mid": world.writer.save("Sites."),
        "expires_at": "2999-01-01T10:20:30Z",
        "authority": "team",
    }
    mid = world.writer.save("\nDepot\r\nis in\nLyon.\r", **fields)
    before = world.writer.memory(mid)
    after = world.writer.memory(done(world.steward, page(way, mid), knowledge_type_id=3).context["row"].mid)
    assert after["knowledge_type_id"] == 3
    assert after["supersedes"] == (mid if way == "replace" else None)
    assert all(after[name] == before[name] for name in (*fields, "content"))


def test_a_correction_keeps_a_parent_that_the_editor_cannot_see(world):
    parent = world.writer.save("Sites.", domain="south")
    mid = world.writer.save("Depot is in Lyon.", parent_mid=parent)
    done(world.add("editor", north="read_write"), page("correct", mid), content="Depot is in Porto.")
    assert world.writer.memory(mid)["parent_mid"] == parent


@pytest.mark.parametrize("change", [{"content": "Depot is in Nice."}, {"title": "Depots"}])
def test_a_correction_does_not_overwrite_one_made_meanwhile(world, change):
    mid = world.writer.save("Depot is in Lyon.")
    form = world.steward.admin.get(page("correct", mid))
    world.writer.call("update", mid=mid, **change)
    response = submit(world.steward, form, content="Depot is in Porto.")
    assert response.status_code == 409
    assert "Depot is in Porto." in text_of(response)
    assert world.writer.memory(mid)["version"] == 2


@pytest.mark.parametrize(("decision", "outcome"), [("approve", ""), ("reject", "rejected")])
def test_a_decision_is_tied_to_the_version_shown(world, decision, outcome):
    mid = world.writer.save("Refunds need one signature.", authority="policy")
    form = world.steward.admin.get(page(decision, mid))
    world.writer.call("update", mid=mid, content="Refunds need no signature.")
    assert submit(world.steward, form, reason="Read it").status_code == 409
    assert world.writer.memory(mid)["status"] == "PENDING"

    done(world.steward, page(decision, mid), reason="Read it again")
    assert world.writer.memory(mid)["status_reason"] == outcome


def test_approving_a_replacement_shows_the_difference_and_retires_the_old(world):
    old = world.steward.save("Refund window is 14 days.", knowledge_type_id=RULE)
    new = world.writer.save("Refund window is 30 days.", knowledge_type_id=RULE, supersedes=old)
    form = world.steward.admin.get(page("approve", new))
    assert "<del>14</del>" in text_of(form)
    done(world.steward, form)
    assert listed(world.reader, "memories_memory", q="refund window") == [new]
    assert old in mids_on(world.reader.admin.get(page("change", new)))
    assert "Superseded" in text_of(world.reader.admin.get(page("history", old)))


def test_search_finds_by_meaning_within_the_filters_and_nothing_retired(world):
    lyon = world.writer.save("Depot is in Lyon.")
    porto = world.writer.save("Depot is in Porto.", domain="south", authority="team")
    locker = world.writer.save("The locker word is quillfern.")
    world.settle()

    def found(q, **filters):
        return listed(world.steward, "memories_memory", q=q, **filters)

    assert found("warehouse location in Portugal")[0] == porto
    assert set(found("depot", domain=world.north.pk)) - {locker} == {lyon}
    assert found("depot", authority="team") == [porto]
    assert found("depot", domain="nowhere") == []

    done(world.steward, page("retire", locker), reason="Changed")
    assert locker not in found("quillfern") + found("password for the lockers")
    assert found("quillfern", status="retired") == found(locker) == [locker]


def test_expiry_shows_at_once_without_the_worker(world):
    change_organization(world.operator, name="Acme", time_zone="Asia/Kolkata", edit_window_days=15)
    with time_machine.travel("2031-03-01T04:29:00Z", tick=False) as clock:
        mid = world.writer.save("The offer runs today.")
        done(world.steward, page("expiry", mid), expires_at="2031-03-01T10:00", reason="It ends")
        assert listed(world.steward, "memories_memory") == [mid]
        clock.shift(60)
        assert listed(world.steward, "memories_memory") == []
        assert listed(world.steward, "memories_memory", status="expired") == [mid]
        html = text_of(world.steward.admin.get(page("change", mid)))
        assert "Expired." in html
        assert "1 Mar 2031, 10:00" in html
        done(world.steward, page("restore", mid), reason="Extended")
        assert listed(world.steward, "memories_memory") == [mid]


def test_the_preview_of_retiring_shows_children_and_readers_and_changes_nothing(world):
    mid = world.writer.save("Depot is in Lyon.")
    child = world.writer.save("Dock 4 is closed.", parent_mid=mid)
    world.writer.save("Dock 5 is mine.", parent_mid=mid, scope="private")
    world.reader.memory(mid)
    with later(40):
        successor = world.writer.save("Depot is in Porto.")
        world.colleague.memory(mid)
        address = "http://localhost" + page("change", successor)
        preview = submit(world.steward, page("retire", mid), "preview", reason="Moved", replacement=address)
        assert mids_on(preview) == {mid, child, successor}
        assert preview.context["child_count"] == 1
        assert preview.context["readers"] == [world.colleague.user]
        assert world.writer.memory(mid)["status"] == "APPROVED"

        assert "Retired 1 memory." in text_of(done(world.steward, preview))
        assert world.writer.memory(mid)["superseded_by"] == successor


def everything(member, name, **filters):
    return member.admin.post(url(f"memories_memory_{name}", **filters), {"_everything": 1})


def test_all_257_memories_of_a_domain_are_retired_across_pages(world):
    world.writer.call("memories/batch", memories=[draft(f"Shelf {n} holds bolts.") for n in range(257)])
    elsewhere = world.writer.save("Depot is in Porto.", domain="south")
    pages = [listed(world.steward, "memories_memory", domain=world.north.pk, p=n) for n in range(1, 7)]
    assert [len(each) for each in pages] == [50] * 5 + [7]
    assert len({mid for each in pages for mid in each}) == 257

    form = everything(world.steward, "retire_many", domain=world.north.pk)
    preview = submit(world.steward, form, "preview", reason="Closed")
    assert "257 memories will be retired" in text_of(preview)
    assert "Retired 257 memories." in text_of(done(world.steward, preview))
    assert world.writer.mids(mode="list") == [elsewhere]
    assert world.entries.filter(event="memory.retired").count() == 257


def test_a_bulk_action_never_reaches_beyond_what_was_previewed(world):
    first = world.writer.save("Depot is in Lyon.")
    preview = submit(world.steward, everything(world.steward, "retire_many"), "preview", reason="Closed")
    second = world.writer.save("Depot is in Porto.")
    refused = submit(world.steward, preview)
    assert refused.status_code == 409
    assert set(world.writer.mids(mode="list")) == {first, second}

    done(world.steward, refused)
    done(world.steward, everything(world.steward, "restore_many", status="retired"), reason="A mistake")
    assert set(world.writer.mids(mode="list")) == {first, second}


def test_a_bulk_action_is_all_or_nothing_and_skips_what_is_hidden(world):
    editor = world.add("editor", north="read_write")
    own, hidden = (
        world.writer.save("Depot is in Lyon."),
        world.writer.save("Depot is in Porto.", domain="south"),
    )
    rule = world.steward.save("Never ship on Friday.", knowledge_type_id=RULE)

    def ticked(*mids):
        return editor.admin.post(url("memories_memory_retire_many"), {"_selected_action": mids})

    assert submit(editor, ticked(own, rule), reason="Closed").status_code == 403
    assert ticked(hidden).status_code == 400
    assert "Retired 1 memory." in text_of(done(editor, ticked(own, hidden), reason="Closed"))
    assert set(world.writer.mids(mode="list")) == {hidden, rule}


@pytest.mark.parametrize("age", [0, 20])
def test_an_old_wording_comes_back_as_a_new_version_or_once_frozen_a_replacement(world, age):
    mid = world.writer.save("Refund window is 14 days.", tags=["sales"])
    world.writer.call("update", mid=mid, content="Refund window is 30 days.", tags=[], reason="Board")
    with later(age):
        history = text_of(world.steward.admin.get(page("history", mid)))
        assert "is <del>14</del><ins>30</ins> days" in history
        assert history.count("Restore this wording") == 1
        shown = done(world.steward, page("restore_version", mid, version=1), reason="Reversed")
        now = world.writer.memory(shown.context["row"].mid)
    assert (now["content"], now["tags"]) == ("Refund window is 14 days.", ["sales"])
    assert (now["version"], now["supersedes"]) == ((1, mid) if age else (3, None))


def test_a_version_from_a_hidden_domain_cannot_be_restored(world):
    mid = world.writer.save("Salaries rise.", domain="south")
    world.writer.call("update", mid=mid, domain="north", title="Pay", content="Ask HR.")
    editor, address = world.add("editor", north="read_write"), page("restore_version", mid, version=1)
    assert editor.admin.get(address).status_code == 404
    assert editor.admin.post(address, {"reason": "Curious", "latest": 2}).status_code == 404


def test_an_erased_memory_has_pages_but_no_text_and_no_way_back(world):
    mid = world.writer.save("The word is zintrovak.")
    world.writer.call("update", mid=mid, content="It is still zintrovak.", reason="About zintrovak")
    erase_as_operator(world.operator, mid, "Asked for")
    for address in (page("change", mid), page("history", mid), url("memories_memory_changelist", q=mid)):
        html = text_of(world.steward.admin.get(address))
        assert "Erased" in html
        assert "zintrovak" not in html
    for address in (page("restore", mid), page("correct", mid), page("restore_version", mid, version=1)):
        assert world.steward.admin.get(address).status_code == 403


def test_a_memory_about_someone_without_consent_is_saved_and_withheld(world):
    shown = done(world.steward, url("memories_memory_add"), **draft("She prefers mornings."), subject="Ines")
    assert "withheld" in text_of(shown)
    assert listed(world.steward, "memories_memory", status="all") == []


def test_compliance_moves_a_frozen_memory(world):
    mid = world.writer.save("Depot is in Lyon.")
    with later(20):
        assert world.steward.admin.get(page("correct", mid)).status_code == 403
        done(world.compliance, page("move", mid), domain="south", reason="Misfiled")
    assert world.writer.memory(mid)["domain"] == "south"


def test_ask_gives_the_quotations_that_an_agent_gets(world):
    world.writer.save("Refunds are paid within 14 days. Vouchers are never refunded. The desk is in Lyon.")
    world.writer.save("Refunds over 500 euros need a second signature.")
    world.settle()
    question = "How quickly are refunds paid?"
    sources = world.reader.admin.get(url("ask", q=question)).context["sources"]
    citations = world.reader.call("search", query=question)["citations"]
    assert citations
    assert [(m.mid, q) for m, _, quotes, _ in sources for q in quotes] == [
        (c["mid"], c["quote"]) for c in citations
    ]
    assert "Nothing is stored" in text_of(world.reader.admin.get(url("ask", q="Who won the chess final?")))


def test_views_go_in_the_access_log(world):
    mid = world.writer.save("Depot is in Lyon.")
    log = Access.objects.filter(user_id=world.reader.user.pk, channel="admin")
    for address, with_content in [
        (url("memories_memory_changelist"), False),
        (page("change", mid), True),
        (page("history", mid), True),
        (url("ask", q="Where is the depot?"), True),
    ]:
        before = list(log.values_list("pk", flat=True))
        world.reader.admin.get(address)
        logged = log.exclude(pk__in=before).values_list("subject", "version", "with_content")
        assert list(logged) == [(mid, 1, with_content)], address
    assert world.steward.admin.get(page("change", mid)).context["readers"] == [world.reader.user]
    assert world.reader.admin.get(page("change", mid)).context["readers"] is None


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("**Bold** <b onclick=x>", "<strong>Bold</strong> &lt;b onclick=x&gt;"),
        ("![map](https://example.org/a.png)", '!<a href="https://example.org/a.png">map</a>'),
        ("[go](javascript:alert(1))", "[go](javascript:alert(1))"),
        ("[go](data:image/png;base64,AA)", "[go](data:image/png;base64,AA)"),
    ],
)
def test_markdown_runs_and_fetches_nothing(markdown, html):
    assert rendered(markdown) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(
    "text", ["[<" * 20_000, "<|" * 300 + "\n" + "-|" * 300 + "\nx" * 300], ids=["long", "wide"]
)
def test_markdown_too_costly_to_render_is_shown_as_text(text):
    assert rendered(text) == f'<p class="source">{text.replace("<", "&lt;")}</p>'


def test_pages_take_the_same_few_queries_however_much_they_show(world):
    def counts():
        found = {}
        for name, address in addresses.items():
            with CaptureQueriesContext(connection) as queries:
                assert world.compliance.admin.get(address).status_code == 200
            found[name] = len(queries)
            totals = [sql for query in queries if (sql := str(query["sql"])).startswith("SELECT COUNT(*)")]
            assert all("LIMIT" in sql for sql in totals)
        return found

    def grow(n):
        world.writer.call(
            "memories/batch", memories=[draft(f"Bay {n}.{k}.", parent_mid=mid) for k in range(50)]
        )
        world.writer.call("update", mid=mid, content=f"Depot {n} is in Lyon.")
        world.add(f"clerk{n}", north="read_only").memory(mid)

    mid = world.writer.save("Depot is in Lyon.")
    lists = ["memories_memory", "domains_user", "domains_domain", "domains_grant", "domains_roleassignment"]
    addresses = {name: url(f"{name}_changelist") for name in lists}
    addresses |= {"ledger": url("ledger"), "memory": page("change", mid), "history": page("history", mid)}
    world.compliance.admin.get(url("ask"))  # Signs in.
    grow(0)
    few = counts()
    grow(1)
    grow(2)
    assert counts() == few
    assert few == dict.fromkeys(addresses, 13) | {"memories_memory": 16, "ledger": 18, "memory": 18}
