import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.search.passages import cut
from memories.search.quotations import Hit, answer, excerpt
from memories.search.terms import query_terms
from memories.statements import split
from tests.text.texts import texts

FILLER = "Lunch is served at noon.\n\n" * 30


def weights(query):
    return dict.fromkeys(query_terms(query), 3.0)


def hit(content, score=0.8, cosine=0.8):
    return Hit("Handbook", content, 0, len(content), score, cosine, 0)


def quoted(query, text, length=1):
    """What is quoted from the middle of a long memory: by default, as little as may be."""
    content = f"{FILLER}{text}\n\n{FILLER}"
    return [content[start:end] for start, end in excerpt(weights(query), hit(content), length)]


def test_the_statement_with_the_querys_words_is_quoted():
    text = "Orders ship daily. Refunds take 30 days. Gifts are wrapped."
    assert quoted("refund", text) == ["Refunds take 30 days."]


@pytest.mark.parametrize(
    "text",
    [
        "Refunds take 30 days. However, sale items are final.",
        "Refunds take 30 days. Ask at the desk. This does not apply to sale items.",
        "Refunds take 30 days.\n\nExceptions are made for faulty goods.",
        "Some parcels arrive broken. In that case a refund is due.",
        "The following applies only to resellers. Orders ship daily. Refunds take 30 days.",
        "If the parcel is lost:\n\nRefund the order.",
        "## Resellers\n\nRefunds take 30 days.",
        "Do I get a refund?\n\nNo.",
        "Refunds need:\n\n- a receipt\n- the box",
        "Never do these:\n\n- Refund in cash. Ask first.",
        "客户可以refund。但特价商品除外。",
    ],
)
def test_a_quotation_keeps_what_belongs_to_it(text):
    assert quoted("refund", text) == [text]


def test_an_item_comes_with_its_lead_in_its_parent_and_the_closing_exception():
    text = "Staff may:\n\n- Wrap gifts\n- In Lyon\n  - Ship\n  - Refund\n\nBut never on Sundays."
    assert quoted("refund", text) == ["Staff may:", "- In Lyon", "- Refund\n\nBut never on Sundays."]


def test_the_last_paragraph_is_not_padded_with_unrelated_ones_before_it():
    last = "Keep the receipt. Refunds take 30 days."
    [(start, end)] = excerpt(weights("refund days"), hit(FILLER + last), 500)
    assert (FILLER + last)[start:end] == last


def test_a_row_comes_with_its_header():
    text = "| Task | Days |\n|---|---|\n| Ship | 2 |\n| Refund | 30 |"
    assert quoted("refund", text) == ["| Task | Days |", "| Refund | 30 |"]


def test_a_paragraph_that_fits_stays_whole_though_its_exception_is_unmarked():
    paragraph = "The refund window is 30 days. Sale items are final."
    assert quoted("refund window", f"{paragraph}\n\nRefunds go by card.", length=55) == [paragraph]


def test_a_sentence_longer_than_a_passage_is_quoted_whole_with_its_condition():
    sentence = f"Unless it is Sunday, {'for any good and valid reason, ' * 50}we refund."
    content = f"{FILLER}{sentence}\n\n{FILLER}"
    start, end, _ = next(each for each in cut("", content) if each.terms["refund"])
    [(first, last)] = excerpt(weights("refund"), hit(content)._replace(start=start, end=end), 500)
    assert content[first:last].endswith(sentence)


def test_nothing_is_quoted_when_nothing_is_relevant():
    assert answer("refund", weights("refund"), [], 1000) == []
    assert answer("refund", weights("refund"), [hit("Lunch is at noon.", cosine=0.1)], 1000) == []


def test_further_memories_are_quoted_if_they_are_nearly_as_good_and_fit():
    hits = [hit("Refunds take 30 days.", score) for score in (0.8, 0.78, 0.5)]
    assert answer("refund", weights("refund"), hits, 1000) == [(0, 0, 21), (1, 0, 21)]
    assert answer("refund", weights("refund"), hits, 30) == [(0, 0, 21)]


@pytest.mark.parametrize(
    ("query", "text", "cosine", "expected"),
    [
        ("When does the Porto depot open?", "The Lyon depot opens at six.", 0.8, False),
        ("What does Team Falcon own?", "Team Kite owns billing.", 0.8, False),
        ("Where does Brackenfold Mills take deliveries?", "Depots accept deliveries at six.", 0.37, False),
        ("When does the Marsielle depot open?", "The Marseille depot opens at six.", 0.5, True),
        ("What do customers in the UK pay?", "Customers in the United Kingdom pay in pounds.", 0.7, True),
        ("What do customers in the United Kingdom pay?", "Customers in the UK pay in pounds.", 0.7, True),
        ("What do customers in the EU pay?", "Customers in the United Kingdom pay in pounds.", 0.7, False),
        ("Can I work from Portugal?", "Employees may work abroad.", 0.5, True),
        ("When Does The Main Depot Open?", "The Lyon depot opens at six.", 0.5, True),
    ],
)
def test_a_memory_about_someone_else_is_no_answer(query, text, cosine, expected):
    assert bool(answer(query, weights(query), [hit(text, cosine=cosine)], 1000)) == expected


def test_an_irrelevant_first_hit_hides_no_answer():
    hits = [hit("Lunch is at noon.", cosine=0.1), hit("Refunds take 30 days.", score=0.4)]
    assert answer("refund", weights("refund"), hits, 1000) == [(1, 0, 21)]


@given(texts, st.integers(0, 20), st.integers(1, 600))
def test_quotations_are_whole_statements_in_order(content, position, max_chars):
    passages = cut("", content)
    start, end, _ = passages[position % len(passages)]
    found = answer(
        "refund days", weights("refund days"), [Hit("", content, start, end, 0.9, 0.9, 1)], max_chars
    )
    statements = split(content)
    starts = {each.start for each in statements} | {len(content) - len(content.lstrip())}
    ends = {each.end for each in statements} | {len(content.rstrip())}
    assert found or not any(map(str.isalnum, content[start:end]))
    assert all(each.start in starts and each.end in ends for each in found)
    offsets = [offset for each in found for offset in each[1:]]
    assert offsets == sorted(offsets)
