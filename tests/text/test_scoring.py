from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.search.scoring import blend, idf, is_related, is_relevant, saturation
from memories.search.terms import query_terms, terms

PARAGRAPH = "The depot in Lyon stores pumps, valves, hoses, seals and spare motors for every southern region."


def scores(query, cosines, keywords):
    return blend(np.array(cosines), np.array(keywords, float), dict.fromkeys(query_terms(query), 3.0))


def relevant(query, text, cosine, weight=3.0):
    weights, passage = dict.fromkeys(query_terms(query), weight), terms(text)
    return is_relevant(cosine, len(weights.keys() & passage) / len(weights), weights, passage)


def test_rare_terms_weigh_more_and_none_weighs_nothing():
    assert idf(1000, 1) > idf(1000, 100) > idf(1000, 1000) > 0


def test_repeats_count_less_and_less_and_length_dilutes_them():
    once, twice, thrice, diluted = saturation(np.array([1, 2, 3, 1]), np.array([50, 50, 50, 200]), 50)
    assert 0 < thrice - twice < twice - once
    assert diluted < once


def test_words_decide_between_close_meanings_but_not_distant_ones():
    best, close, distant = scores("refund window", [0.6, 0.55, 0.1], [0, 6, 6])
    assert close > best > distant


def test_the_exact_identifier_beats_a_closer_meaning():
    exact, lookalike = scores("INC-2041", [0.4, 0.9], [9, 3])
    assert exact > lookalike


def test_a_passage_without_a_vector_is_ranked_by_its_words():
    embedded, fresh = scores("refund window", [0.5, nan], [3, 6])
    assert fresh > embedded


@given(
    st.sampled_from(["", "refund window", "INC-2041", "退款 v1.30"]),
    st.lists(st.tuples(st.floats(-1, 1.001) | st.just(nan), st.floats(0, 50)), min_size=1),
)
def test_scores_lie_between_0_and_1(query, candidates):
    assert all(0 <= score <= 1 for score in scores(query, *zip(*candidates, strict=True)))


def test_a_passage_is_related_by_a_word_or_by_meaning():
    assert is_related(nan, 0.1)
    assert is_related(0.3, 0)
    assert not is_related(0.05, 0)
    assert not is_related(nan, 0)


def test_missing_rare_words_takes_a_closer_meaning():
    assert relevant("warehouse location", PARAGRAPH, 0.4, weight=1)
    assert not relevant("warehouse location", PARAGRAPH, 0.4, weight=9)
    assert relevant("warehouse location", PARAGRAPH, 0.7, weight=9)


def test_a_short_fact_is_forgiven_more_missing_words():
    assert relevant("warehouse location", "The depot is in Lyon.", 0.4, weight=9)


def test_without_a_vector_words_alone_decide():
    assert relevant("depot Lyon", PARAGRAPH, nan)
    assert not relevant("Lyon football club history", PARAGRAPH, nan)


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("INC-2041", "The outage had no number.", False),
        ("What caused the long checkout outage INC-2041?", "INC-2014: a long checkout outage.", False),
        ("Compare the outages INC-2041 and INC-2014", "INC-2014: an outage.", True),
        ("When did the cluster get v1.31?", "The cluster got v1.30 in March.", False),
        ("When did the cluster get v1.30?", "The cluster went from v1.29 to 1.30 in March.", True),
        ("明天北京的天气怎么样", "员工每年有二十八天的年假。", False),
        ("退款期限是多少", "客户可以申请退款。", True),
        ("退款期限是多少", "Refunds take 30 days.", True),
    ],
)
def test_a_high_cosine_is_not_trusted_where_models_are_blind(query, text, expected):
    assert relevant(query, text, 0.8) == expected
