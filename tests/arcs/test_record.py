from hypothesis import given, settings
from hypothesis import strategies as st

from arcs import text
from arcs.drafts import Details
from tests.arcs.helpers import record

PIECES = ["## Timeline", "# notes", "## Other", "\\", "\n", "\r\n", "- ", "1. ", " ", "\t", "word", "\u2028"]
AWKWARD = st.lists(st.sampled_from([*PIECES, "2026-03-14T09:00:00Z — "]), max_size=8).map("".join)
FILLED = AWKWARD.map("{}x".format)


@settings(max_examples=200)
@given(AWKWARD, st.lists(FILLED, max_size=3), st.lists(FILLED, max_size=3), AWKWARD, AWKWARD)
def test_any_prose_is_read_back_from_the_content(ignition, timeline, lessons, resolution, notes):
    said = Details(ignition=ignition, timeline=timeline, lessons=lessons, resolution=resolution, notes=notes)
    assert dict(Details.parse(text.sections_of(text.content_of(said)))) == dict(said)


def test_an_arc_grows_under_its_cluster_id(world):
    design = record(world.writer, "design")
    moment = {"at": "2026-03-14T10:00:00Z", "text": "Found the cause."}
    edges = [{"type": "parent", "to": "2026-03-14-design"}]
    first = record(world.writer, "login", timeline=[moment], edges=edges)
    assert record(world.writer, "login", timeline=[moment], edges=edges).entry is None
    second = record(world.writer, "login", timeline=["Shipped."])
    assert first.arc.pk == second.arc.pk != design.arc.pk
    memory = world.reader.memory(first.arc.pk)
    assert memory["version"] == 2
    assert "- 2026-03-14T10:00:00Z — Found the cause.\n- Shipped." in memory["content"]


def test_other_work_under_a_like_title_overwrites_nothing(world):
    said = {"domain": "north", "title": "Port the parser to C++", "ignition": "It is slow."}
    mid = world.writer.call("arcs", **said)["arc"]["mid"]
    assert world.writer.call("arcs", **said, lessons=["Measure."])["arc"]["mid"] == mid
    for other in ({"title": "Port the parser to C#"}, {"ignition": "The other parser is slow too."}):
        assert world.writer.refused("arcs", **said | other) == (409, "cluster_id_taken")
