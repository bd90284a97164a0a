"""How well the labelled sets are ranked, by nDCG@10."""

import math
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from benchmarks.bench import Bench
from benchmarks.corpus import Corpus
from benchmarks.data import Question, RetrievalSet, retrieval_set
from benchmarks.installation import Installation
from benchmarks.report import Table, at_least, counted, progress
from benchmarks.timing import Timings

SETS = ("covid-faq", "policyqa", "squad2", "scifact")
# Hindsight 1.1.0, measured once on two cores: how many of a set's first queries, nDCG@10, and seconds each.
HINDSIGHT = {"policyqa": (100, 0.475, 1.5), "covid-faq": (30, 0.814, 19)}


def against_peer(bench: Bench, installation: Installation) -> Iterator[Table]:
    table = Table("nDCG@10 of load", ["Set", "Documents", "Queries", "Mem0", "Cerebro", "Target", ""])
    scores = []
    for name in SETS:
        labelled = retrieval_set(bench.data, name)
        corpus = Corpus(installation, name, labelled.documents)
        progress(f"Ranking {name}")
        questions = labelled.questions
        replies = [corpus.ask("load", question)["memories"] for question in questions]
        ours = _mean_ndcg(labelled, questions, [corpus.texts([m["mid"] for m in reply]) for reply in replies])
        with bench.peer(installation, name, labelled.distinct_documents) as peer:
            theirs = _mean_ndcg(labelled, questions, [peer.search(q.query, q.group) for q in questions])
        figures = f"{theirs:.3f}", at_least(ours, theirs - 0.005, ".3f")
        table.add(name, counted(corpus.outcomes), str(len(questions)), *figures)
        scores.append((theirs, ours))
    theirs, ours = map(fmean, zip(*scores, strict=True))
    table.add("Mean", "", "", f"{theirs:.3f}", at_least(ours, 0.72, ".3f"))
    yield table


def reranked(bench: Bench, installation: Installation) -> Iterator[Table]:
    columns = [
        "Set",
        "Queries",
        "Hindsight s",
        "p50 s",
        "p95 s",
        "nDCG@10 of load",
        "Of search",
        "Hindsight",
        "",
    ]
    table = Table("Reranked search, against Hindsight's recorded figures", columns)
    for name, (count, theirs, their_seconds) in HINDSIGHT.items():
        labelled = retrieval_set(bench.data, name)
        corpus = Corpus(installation, name, labelled.documents)
        progress(f"Reranking {name}")
        corpus.ask("search", labelled.questions[-1])  # Loads the reranker.
        questions, timings, plain, deep = labelled.questions[:count], Timings(), [], []
        for question in questions:
            plain.append(corpus.texts([memory["mid"] for memory in corpus.ask("load", question)["memories"]]))
            deep.append(corpus.texts(timings.time(partial(corpus.ask, "search", question))["ranking"]))
        seconds = [f"{value:.2f}" for value in (their_seconds, timings.p50 / 1000, timings.p95 / 1000)]
        before, after = (_mean_ndcg(labelled, questions, rankings) for rankings in (plain, deep))
        table.add(name, str(count), *seconds, f"{before:.3f}", at_least(after, theirs, ".3f"))
    yield table


def _mean_ndcg(labelled: RetrievalSet, questions: list[Question], rankings: list[list[str]]) -> float:
    """Documents are known by their text, so that exact copies count as one for either system."""
    texts = {document.id: document.text for document in labelled.documents}
    return fmean(
        _ndcg(ranking, {texts[key] for key in question.relevant})
        for question, ranking in zip(questions, rankings, strict=True)
    )


def _ndcg(ranking: list[str], relevant: set[str]) -> float:
    discounts = [1 / math.log2(rank + 1) for rank in range(1, 11)]
    gain = sum(d for d, text in zip(discounts, dict.fromkeys(ranking), strict=False) if text in relevant)
    return gain / sum(discounts[: len(relevant)])
