import pytest
from django.core.management import CommandError

from tests.arcs.helpers import edge, edges_of, listed, read, record
from tests.arcs.sessions import Session
from tests.cast import World
from tests.privacy.helpers import erase
from tests.proof.helpers import run
from tests.stewardship.helpers import carry_out, merge

TYPED = """\
---
cluster_id: 2026-03-14-Typed
region: left-hemisphere
status: Completed
heat: 8
started_at: 14 March 2026 09:00
tags: auth, 2026
source_sessions: 0123
edges: [2026-03-14-design, 2026-03-14-absent]
parent: [[2026-03-14-design]]
lessons:
  - Cookies: check their domain
mood: {calm: true}
---
# No: not that way

Some words first.

## Ignition
The login
failed.

## Timeline
1. Looked.
   And again.
* Fixed it.

## Open questions
Why?
"""


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


def export(member, vault, *more):
    run("arcs", "export", vault, "--user", member.name, *more)
    return {str(path.relative_to(vault)): path.read_text() for path in vault.rglob("*.md")}


def bring(member, path, *more):
    return run("arcs", "import", path, "--user", member.name, *more)[1]


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_vault_comes_back_without_loss(world, vault, tmp_path):
    record(world.writer, "design", region="right", status="complete", heat=9, extra={"Title": 1, "n": [None]})
    record(world.writer, "design", region="bridge", domain="south", title="null")
    awkward = {
        "title": 'Über 🎉: "[[x]]" | #1\u2028',
        "timeline": [{"at": "2026-03-14T10:00:00.5Z", "text": "One\n\n## Lessons\n---"}, "Two"],
        "notes": "parent:: [[2026-03-14-idea]]\n## More",
        "tags": ["007", "a, b", "#x"],
        "cadence": {"friction": 0.125, "compactions": 2},
        "extra": {"when": "2026-03-14", "big": 1e20, "yes": "yes"},
        "ended_at": "2026-03-15T10:00:00.25Z",
    }
    record(world.writer, "login", heat=8.5, edges=[edge("parent", "design")], **awkward)
    record(world.writer, "idea", region="pineal", edges=[edge("unblocks", "login")])
    record(world.writer, "outage", region="amygdala", heat=7)
    record(world.writer, "scrap", region="raw", ignition="", notes="Unclear.", source_sessions=[])
    read(world.writer, "login")
    first = export(world.writer, vault)
    assert first.keys() == {
        "left/clusters/2026-03/2026-03-14-login.md",
        "right/clusters/2026-03/2026-03-14-design.md",
        "bridge/2026-03/2026-03-14-design--2.md",
        "pineal/2026-03/2026-03-14-idea.md",
        "amygdala/2026-03-14-outage.md",
        "raw/2026-03-14-scrap.md",
        "frontal-lobe/conscious/focus-2026-03-14-login.md",
        "frontal-lobe/unconscious/focus-2026-03-14-outage.md",
        "frontal-lobe/_dashboard.md",
    }
    assert "\nchild:: [[2026-03-14-login]]\n" in first["right/clusters/2026-03/2026-03-14-design.md"]
    assert bring(world.writer, vault) == "In all: 6 unchanged.\n"
    other = World().writer
    assert "In all: 6 added." in bring(other, vault, "--dry-run")
    assert listed(other) == []
    bring(other, vault)
    again = export(other, tmp_path / "again")
    for files in (first, again):
        del files["frontal-lobe/_dashboard.md"]
    assert again == first


def test_plain_import_takes_typed_arcs_beside_documents(world, vault):
    record(world.writer, "design")
    vault.mkdir()
    (vault / "typed.md").write_bytes(b"\xef\xbb\xbf" + TYPED.replace("\n", "\r\n").encode())
    (vault / "leave.md").write_text("Everyone has 25 days of leave.")
    (vault / "2026-03-14-bare.md").write_text("---\nregion: right-hemisphere\n---\nAn idea.")
    arguments = ("import", vault, "--domain", "north", "--user", world.writer.name)
    output = run(*arguments)[1]
    assert "In all: 3 added." in output
    assert "The edge to 2026-03-14-absent was not drawn" in output
    assert "It has no ignition and no source_sessions, so it stays in raw." in output
    [arc] = world.reader.get("arcs", region="left", status="complete").json()["results"]
    assert arc == arc | {
        "title": "No: not that way",
        "heat": 8,
        "started_at": "2026-03-14T09:00:00Z",
        "tags": ["auth", "2026"],
        "source_sessions": ["0123"],
        "ignition": "The login failed.",
        "lessons": ["Cookies: check their domain"],
        "timeline": [{"at": None, "text": "Looked.\n And again."}, {"at": None, "text": "Fixed it."}],
        "notes": "Some words first.\n\n## Open questions\nWhy?",
        "extra": {"mood": {"calm": True}, "unlinked": ["related: 2026-03-14-absent"]},
    }
    assert edges_of(world.reader, "typed") == {("related", "design"), ("parent", "design")}
    world.writer.call("arcs", cluster_id="2026-03-14-typed", timeline=["Came back."], status="active")
    assert "In all: 3 unchanged." in run(*arguments)[1]


def test_an_edge_to_an_unknown_arc_survives_exports_until_it_can_be_drawn(world, vault, tmp_path):
    writer = world.writer
    record(writer, "idea", region="pineal")
    export(writer, vault)
    [file] = vault.rglob("2026-03-14-idea.md")
    edit(file, "edges: {}", "edges: {parent: 2026-03-14-later}")
    with pytest.raises(CommandError, match="Import the folder first"):
        export(writer, vault)
    assert "no such arc yet" in bring(writer, vault)

    for folder in (vault, tmp_path / "fresh"):
        assert "parent:: [[2026-03-14-later]]" in export(writer, folder)[str(file.relative_to(vault))]
    assert "In all: 1 unchanged." in bring(writer, vault)
    record(writer, "later")
    bring(writer, tmp_path / "fresh")
    assert edges_of(writer, "idea") == {("parent", "later")}
    assert read(writer, "idea")["arc"]["extra"] == {}
    assert "unlinked" not in export(writer, vault)[str(file.relative_to(vault))]


def test_a_broken_file_fails_alone(world, vault, capsys):
    vault.mkdir()
    broken = {"a": "ignition: a: b", "b": "heat: hot", "c": "x: &a [1]\ny: *a", "d": "edges: {boss: x}"}
    broken["deep"] = "x: " + "[" * 1000 + "]" * 1000
    for name, line in (broken | {"e": "status: active"}).items():
        (vault / f"{name}.md").write_text(f"---\ncluster_id: 2026-03-14-{name}\n{line}\n---\nText.")
    with pytest.raises(CommandError, match="5 failed"):
        bring(world.writer, vault, "--domain", "north")
    assert listed(world.writer) == ["e"]


def test_neither_side_loses_what_the_other_lacks(world, vault):
    record(world.writer, "login", lessons=["Frist."])
    export(world.writer, vault)
    file = vault / "left/clusters/2026-03/2026-03-14-login.md"
    edit(file, "Frist.", "First.")
    with pytest.raises(CommandError, match="Import the folder first"):
        export(world.writer, vault)
    bring(world.writer, vault)
    export(world.writer, vault)

    record(world.writer, "login", lessons=["Second."], status="complete")
    assert bring(world.writer, vault) == "In all: 1 unchanged.\n"
    edit(file, "- First.", "- First.\n- Third.")
    bring(world.writer, vault)
    arc = read(world.writer, "login")["arc"]
    assert (arc["lessons"], arc["status"]) == (["First.", "Second.", "Third."], "complete")


def test_an_edge_that_was_typed_is_kept_and_one_that_was_removed_stays_out(world, vault):
    record(world.writer, "design")
    record(world.writer, "login", edges=[edge("parent", "design")])
    export(world.writer, vault)
    record(world.writer, "login", edges=[edge("parent", "design", remove=True)])
    edit(
        vault / "left/clusters/2026-03/2026-03-14-login.md", "edges:", "edges:\n  sibling: 2026-03-14-design"
    )
    with pytest.raises(CommandError, match="2026-03-14-login"):
        export(world.writer, vault)
    bring(world.writer, vault)
    assert edges_of(world.reader, "login") == {("sibling", "design")}
    assert "parent" not in str(export(world.writer, vault))


def test_an_export_has_only_what_is_readable_and_tidies_up(world, vault, tmp_path):
    record(world.writer, "secret", domain="south", heat=9)
    gone = record(world.writer, "gone", heat=9).arc.pk
    record(world.writer, "login", edges=[edge("parent", "secret")])
    assert "secret" not in str(export(world.reader, vault))
    run("arcs", "export", tmp_path / "all", "--organization", world.organization.slug)
    (vault / "mine.md").write_text("My own note.")
    record(world.writer, "login", region="right")
    erase(world, gone)
    assert export(world.reader, vault).keys() == {
        "mine.md",
        "right/clusters/2026-03/2026-03-14-login.md",
        "frontal-lobe/_dashboard.md",
    }
    assert "In all: 2 unchanged, 1 withheld." in bring(world.writer, tmp_path / "all")


def test_an_edit_is_made_once_and_keeps_what_a_transcript_has_added(world, vault, tmp_path):
    session = Session(tmp_path, "s").turn("Cache the shipping rates in Redis.", "They are cached.")
    extracting = ("arcs", "extract", session.path, "--domain", "north", "--user", world.writer.name)
    run(*extracting)
    [file] = (vault / name for name in export(world.writer, vault) if name.startswith("left"))
    session.turn("And expire them hourly", "They expire each hour.")
    run(*extracting)
    edit(file, "region: left", "region: right")
    bring(world.writer, vault)
    [arc] = world.reader.get("arcs").json()["results"]
    assert (arc["region"], arc["timeline"][-1]["text"]) == ("right", "Agent: They expire each hour.")

    world.writer.call("arcs", mid=arc["mid"], region="bridge")
    assert bring(world.writer, vault) == "In all: 1 unchanged.\n"
    export(world.writer, vault)
    assert not file.exists()


def test_each_file_finds_its_own_of_two_arcs_with_one_cluster_id(world, vault):
    mids = [record(world.writer, "login", domain=slug, lessons=[slug]).arc.pk for slug in ("north", "south")]
    carry_out(world.steward, merge(world.steward, world.south, world.north))
    grow = {"cluster_id": "2026-03-14-login", "domain": "north", "lessons": ["Which?"]}
    assert world.writer.refused("arcs", **grow) == (409, "ambiguous")
    export(world.writer, vault)
    assert bring(world.writer, vault) == "In all: 2 unchanged.\n"
    edit(file := vault / "left/clusters/2026-03/2026-03-14-login--2.md", "- south", "")
    with pytest.raises(CommandError, match="login--2"):
        export(world.writer, vault)
    bring(world.writer, file)
    assert [world.writer.call("arcs", mid=mid)["arc"]["lessons"] for mid in mids] == [["north"], []]
    erase(world, mids[1])
    assert "In all: 1 unchanged, 1 withheld." in bring(world.writer, vault)
