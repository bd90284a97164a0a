import pytest
from hypothesis import given

from memories.search.terms import identifier_terms, query_terms, terms
from tests.text.texts import texts


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("refunded customer", "Customers get refunds."),
        ("cafe muller", "Café Müller's"),
        ("Besanc\u0327on", "BESANÇON"),
        ("strasse lodz", "Straße, Łódź"),
        ("abc", "ＡＢＣ"),
        ("5000", "It costs $5,000."),
        ("2041", "See INC-2041."),
        ("nginx.conf", "Edit /etc/nginx/nginx.conf."),
        ("max size", "Set maxSize."),
        ("max size", "Set MAX_SIZE."),
        ("covid 19", "COVID19"),
        ("退款是多少？", "客户可以申请退款。"),
        ("朝会はいつですか", "朝会は九時です。"),
        ("おにぎり", "昼はおにぎりです。"),
        ("INC-2041", "障害INC-2041は解決した"),
        ("IT", "Ask IT for a laptop."),
        ('"refund" & (window | !days):*', "The refund window is 30 days."),
    ],
)
def test_a_text_holds_every_term_of_the_query(query, text):
    assert set() < set(query_terms(query)) <= set(terms(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [("INC-2041", "INC-2014"), ("v1.30", "v1.3"), ("C++", "C#"), ("a/b/c", "c/b/a"), ("ガス", "カス")],
)
def test_lookalikes_are_told_apart(one, other):
    assert set(terms(one)) - set(terms(other))


def test_a_version_is_found_without_its_v_and_by_its_release():
    assert {"v1.30.2", "1.30.2", "1.30"} <= set(terms("We run v1.30.2 now."))


def test_stop_words_count_only_as_names_or_alone():
    assert query_terms("What is the price of it?") == ["price"]
    assert query_terms("What Is The Price?") == ["price"]
    assert query_terms("price in May") == ["price", "may"]
    assert query_terms("to be or not to be") == ["to", "be", "or", "not"]
    assert query_terms("的") == ["的"]


def test_identifiers_are_known_from_hyphenated_words():
    query = query_terms("on-call notes for INC-2041 in app.yaml")
    assert identifier_terms(query) == {"inc-2041", "2041", "app.yaml"}


@given(texts)
def test_any_text_gives_terms_that_can_be_stored(text):
    assert all(term.encode() and term == term.strip() for term in terms(text))
    assert len(query_terms(text)) == len(set(query_terms(text)))
