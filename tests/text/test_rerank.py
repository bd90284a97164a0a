import sys

import pytest

from memories.search.embedders import ModelUnavailable
from memories.search.quotations import Hit
from memories.search.rerank import Reranker

QUERY = "How long does a refund take?"
ANSWER, BESIDE_THE_POINT = "Refunds are paid within 30 days.", "The refund desk has a long queue."


def hit(content, score):
    return Hit("Shop", content, 0, len(content), score, score, 0)


@pytest.fixture
def deep():
    pytest.importorskip("sentence_transformers", reason="needs the extra `deep`")


@pytest.fixture
def reranker(deep, settings):
    return Reranker(settings.MODEL_FOLDER, download=True)


def test_the_model_and_the_earlier_score_both_count(reranker):
    hits = [hit(ANSWER, 0.6), hit(ANSWER, 0.5), hit(BESIDE_THE_POINT, 0.55)]
    first, second, third = reranker.rescore(QUERY, hits)
    assert 1 > first > second > third > 0


def test_no_hits_and_overlong_text_are_no_trouble(reranker):
    assert reranker.rescore(QUERY, []) == []
    assert 0 < reranker.rescore("why " * 500, [hit(ANSWER * 100, 0.5)])[0] < 1


def test_a_missing_model_says_where_it_belongs(deep, tmp_path):
    with pytest.raises(ModelUnavailable, match=tmp_path.name):
        Reranker(tmp_path, download=False)


def test_a_missing_extra_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelUnavailable, match=r"pip install 'cerebro\[deep\]'"):
        Reranker(tmp_path, download=False)
