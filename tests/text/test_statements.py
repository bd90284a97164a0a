from itertools import pairwise

import pytest
from hypothesis import given

from memories.statements import LONGEST_STATEMENT, split, split_around
from tests.text.texts import texts


def pieces(text):
    return [text[each.start : each.end] for each in split(text)]


@pytest.mark.parametrize(
    ("separator", "expected"),
    [
        (" ", ["Refunds take 30 days.", "Can it be faster?", "No!"]),
        (" ", ['She said "stop."', "We stopped.[3]", "It cost $4.50."]),
        (" ", ["Ask Dr. Ruiz, e.g. Monday.", "Acme Inc. Europe pays.", "See No. 5 in v1.30."]),
        (" ", ["We sell in the U.S.", "The rest comes later."]),
        ("", ["退款需要三十天。", "特价商品除外！", "「はい。」と答えた。"]),
        ("\n", ["Tom: lunch?", "Ana: not today", "Tom: ok"]),
        ("\n", ["Depot in Lyon", "Office in Porto"]),
        ("\r\n", ["Steps:", "1. Drain the node.", "2. Reboot it"]),
        ("\n>\n", ["> Guests are welcome.", "> Dogs are not."]),
    ],
)
def test_text_is_split_where_a_reader_would(separator, expected):
    assert pieces(separator.join(expected)) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Every expense that is above the daily limit must be approved by your manager\nDana Ruiz.",
        "Send it to the\nFinance team.",
        "See\n[the emergency guide](https://example.com/handbook/emergencies/evacuation) first.",
        "Ask the [Service\nDesk](https://example.com/desk).",
        "Before you can sign in you must register for an account, using your work\nemail address: ask Dana.",
        "> Guests may stay\n> until six.",
    ],
)
def test_a_wrapped_sentence_stays_whole(sentence):
    assert pieces(sentence) == [sentence]


def test_markdown_blocks_have_their_kind():
    text = "# Plans\n\nPrices\n---\nPick one.\n\n- Free\n\n| a | b |\n|---|---|\n\n```\nx = 1. Y\n\n# z\n```"
    assert [(each.kind, text[each.start : each.end]) for each in split(text)] == [
        ("heading", "# Plans"),
        ("heading", "Prices"),
        ("sentence", "Pick one."),
        ("item", "- Free"),
        ("row", "| a | b |"),
        ("code", "```\nx = 1. Y\n\n# z\n```"),
    ]


def test_text_without_a_stop_is_broken_between_words():
    found = pieces("word " * 1000)
    assert max(map(len, found)) <= LONGEST_STATEMENT
    assert " ".join(found).split() == ["word"] * 1000


def test_a_window_holds_only_whole_statements():
    text = " ".join(f"Rule {number} holds on weekdays." for number in range(200))
    every = [each[:2] for each in split(text)]
    window = [each[:2] for each in split_around(text, *every[100], margin=70)]
    assert window == every[98:103]


@given(texts)
def test_statements_are_in_order_and_leave_out_no_word(text):
    spans = [each[:2] for each in split(text)]
    for start, end in spans:
        assert 0 < end - start <= LONGEST_STATEMENT
        assert text[start:end] == text[start:end].strip()
    for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), len(text))]):
        assert end <= start
        assert not any(map(str.isalnum, text[end:start]))
