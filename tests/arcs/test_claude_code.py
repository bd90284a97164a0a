"""Reading Claude Code's transcripts: what counts, what is quoted, and what may be wrong with a file."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcs.transcripts import candidates, claude_code, jsonl
from arcs.transcripts.folder import threads_in
from sources.report import Report
from tests.arcs.sessions import Session, threads

TASK = "Make the nightly backup job resumable."
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def said(thread, speaker):
    return [each.text for each in thread.timeline if each.speaker == speaker]


def test_only_what_a_person_typed_is_a_turn(tmp_path):
    session = Session(tmp_path, "s")
    session.raw('{"type": "summary", "summary": "Of another session"}\n').record("some-future-type", data=[1])
    session.user("Caveat: ignore these", isMeta=True).user("<command-name>/model</command-name>")
    session.user("<local-command-stdout>Set</local-command-stdout>").user("<bash-input>ls</bash-input>")
    session.user("<bash-stdout>a</bash-stdout> and more output</bash-stdout>")
    opened = {"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}
    session.user([opened, {"type": "text", "text": f"{TASK}<system-reminder>Be brief</system-reminder>"}])
    session.agent({"type": "thinking", "thinking": "Hm"}, "I will look at the job.")
    session.tool("Read").tool("Bash", "No such file", is_error=True)
    session.record("attachment", attachment={"type": "queued_command", "prompt": "<my-lock> must stay"})
    session.tool("Edit", f"{REFUSED}Keep the old format", is_error=True)
    session.user([{"type": "text", "text": "[Request interrupted by user for tool use]"}])
    session.record("system", subtype="compact_boundary").record("system", subtype="microcompact_boundary")
    session.user("So far the user wanted", isCompactSummary=True)
    session.user("<task-notification>Done</task-notification>\nRead the output file")
    session.user("Please review this", origin={"kind": "peer"})
    session.user("Search the code", isSidechain=True).agent({"type": "tool_use"}, isSidechain=True)
    session.agent("API Error: 529 overloaded", isApiErrorMessage=True)

    [thread] = threads(tmp_path)

    assert said(thread, "Person") == [TASK, "<my-lock> must stay", "Keep the old format"]
    assert said(thread, "Agent") == ["I will look at the job."]
    assert candidates.cadence(thread.tally) | {"length_h": 0} == {
        **{"turns": 2, "agent_messages": 4, "tool_calls": 3, "delegated_tool_calls": 1, "errors": 1},
        **{"corrections": 1, "interruptions": 1, "compactions": 1, "friction": 1, "tool_churn": 1.5},
        "length_h": 0,
    }


def test_a_subagents_file_belongs_to_its_session(tmp_path):
    Session(tmp_path, "s").user(TASK).tool("Agent").agent("The job now resumes.")
    helper = Session(tmp_path / "s" / "subagents", "agent-1", hours=0.01)
    helper.common |= {"sessionId": "s", "isSidechain": True}
    helper.turn("Rewrite the uploader in chunks", "It is rewritten.", "upload.py")

    [thread] = threads(tmp_path)

    assert threads(helper.path.parent) == []
    assert (list(thread.strands), list(thread.edited), thread.tally["turns"]) == (["s"], ["upload.py"], 1)


def test_records_that_a_fork_repeats_count_once(tmp_path):
    first = Session(tmp_path, "first").turn(TASK, "It saves its place.", "backup.py")
    copy = first.path.read_text().replace('"first"', '"fork"')
    Session(tmp_path, "fork", hours=1).raw(copy * 2).turn("Try it with S3", "S3 works too.", "backup.py")

    [thread] = threads(tmp_path)

    assert (set(thread.strands), thread.tally["turns"], thread.tally["tool_calls"]) == (
        {"first", "fork"},
        2,
        2,
    )


def test_an_approved_plan_carries_on_from_its_session(tmp_path):
    Session(tmp_path, "planning").user(TASK).tool("ExitPlanMode")
    Session(tmp_path, "doing", hours=0.1).turn(
        "Implement the following plan:\n\n# Checkpoints in a manifest\n\nWrite one per chunk.\n\nIf you need "
        "specific details from before exiting plan mode, read the full transcript at: /home/a/planning.jsonl",
        "The manifest is written.",
    )

    [thread] = threads(tmp_path)

    assert said(thread, "Person") == [TASK, "Checkpoints in a manifest"]


def test_a_command_that_sets_the_agent_to_work_is_an_ignition(tmp_path):
    session = Session(tmp_path, "s").raw('{"type": "ai-title", "aiTitle": "Fix the cart total"}\n')
    session.user("<command-name>/fix-issue</command-name>\n<command-args>#412</command-args>").tool("Bash")

    [thread] = threads(tmp_path)

    assert (candidates.ignition(thread), candidates.title(thread)) == (
        "/fix-issue #412",
        "Fix the cart total",
    )


def test_damage_is_reported_and_the_rest_is_read(tmp_path):
    Session(tmp_path, "empty")
    Session(tmp_path, "cut").turn(TASK, "It is resumable.").raw('{"type": "user", "mess')
    Session(tmp_path, "holed", hours=1).raw("\0\0{\n[1]\n\n").turn(
        "Rename the staging bucket \ud83d\0", "Done."
    )
    (tmp_path / "wide.jsonl").write_text('{"type": "user"}\n', encoding="utf-16")

    found = threads_in([(path.stem, path) for path in sorted(tmp_path.iterdir())], {}, report := Report())
    notes = list(report.lines())

    assert list(map(candidates.ignition, found)) == [TASK, "Rename the staging bucket"]
    assert [note[:2] for note in notes] == [
        ("empty", "1 skipped"),
        ("holed", "1 read in part"),
        ("wide", "1 failed"),
    ]
    assert "2, the first at line 1" in notes[1].remarks[0]


def test_memory_does_not_grow_with_a_transcript_or_a_line(tmp_path):
    def peak(turns, image):
        session = Session(tmp_path / str(turns), "s")
        session.user([{"type": "image", "source": {"data": "A" * image}}, {"type": "text", "text": TASK}])
        for _ in range(turns):
            session.user("Go on").tool("Bash", "line\n" * 8000)
        tracemalloc.start()
        [thread] = threads(session.path.parent)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert (candidates.ignition(thread), thread.tally["tool_calls"]) == (TASK, turns)
        return most

    assert peak(200, 20_000_000) < 1.2 * peak(10, 2_000_000)


@settings(max_examples=150)
@given(st.lists(st.text('a"\\\né😀', max_size=40), min_size=1, max_size=4), st.integers(2, 30))
def test_a_long_line_keeps_its_structure_and_the_start_of_each_string(strings, chunk):
    line = json.dumps({"strings": strings, "last": True}) + "\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonl, "CHUNK", chunk)
        patch.setattr(jsonl, "LONGEST_STRING", 25)
        first, second = jsonl.records(io.StringIO(line * 2))

    assert first == second
    assert first["last"] is True
    for whole, cut in zip(strings, first["strings"], strict=True):
        assert whole.startswith(cut.rstrip("\ud83d"))
        assert cut[:2] == whole[:2]


KEYS = st.sampled_from(["type", "message", "content", "text", "attachment", "prompt", "origin", "timestamp"])
JSON = st.recursive(
    st.sampled_from([None, True, 1, "", "user", "assistant", "tool_use", "tool_result", "queued_command"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(max_examples=150)
@given(st.sampled_from(["user", "assistant", "attachment"]), st.dictionaries(KEYS, JSON))
def test_a_record_of_any_shape_gives_only_text(kind, record):
    events = claude_code.events(io.StringIO(json.dumps({"type": kind} | record)))

    assert all(isinstance(event.text, str) for event in events)
