from itertools import pairwise

from hypothesis import given

from memories.search.passages import cut, embedding_text
from memories.statements import split
from tests.text.texts import texts


def test_a_short_memory_is_one_passage_in_which_the_title_counts_double():
    assert cut("Depot", " The depot is in Lyon.\n") == [(1, 22, {"depot": 3, "lyon": 1})]


def test_a_long_memory_is_cut_evenly_between_sentences():
    content = " ".join(f"Shelf {number} holds spare parts for the pumps." for number in range(100))
    passages = cut("Stock", content)
    lengths = [each.end - each.start for each in passages]
    assert len(passages) > 3
    assert max(lengths) < 2 * min(lengths)
    assert {each.end for each in passages} <= {each.end for each in split(content)}
    assert all(each.terms["stock"] for each in passages)


def test_text_without_spaces_or_stops_is_still_cut():
    assert max(each.end - each.start for each in cut("", "退" * 3000)) < 256


def test_a_long_title_leaves_the_model_room_for_the_passage():
    heading, passage = embedding_text("word " * 100, "One. Two.", 5, 9).split("\n")
    assert len(heading.split()) < 50
    assert passage == "Two."


@given(texts)
def test_passages_are_in_order_and_leave_out_no_word(content):
    spans = [each[:2] for each in cut("Title", content)]
    assert spans
    assert all(start < end for start, end in spans)
    for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(content), len(content))]):
        assert end <= start
        assert not any(map(str.isalnum, content[end:start]))
