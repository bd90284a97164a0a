"""Whether search knows when it has no answer, and quotes one when it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from benchmarks.bench import Bench
from benchmarks.corpus import Corpus
from benchmarks.data import RetrievalSet, retrieval_set
from benchmarks.installation import Installation
from benchmarks.report import Table, at_least, at_most, progress

SET = "squad2"
THIRDS = range(3)


@dataclass(frozen=True)
class Answer:
    is_stored: bool
    found: bool
    is_right: bool
    characters: int
    misquotations: int


def with_articles_left_out(bench: Bench, installation: Installation) -> Iterator[Table]:
    labelled = retrieval_set(bench.data, SET)
    thirds = [list(_answers(installation, labelled, third)) for third in THIRDS]
    figures = [_figures(answers) for answers in thirds]
    together = _figures([answer for answers in thirds for answer in answers])
    columns = ["Figure", "First third", "Second", "Last", "Together", "Target", ""]
    table = Table(f"Answers on {SET}, with each third of its articles left out in turn", columns)
    rows = [
        ("Not found, on absent articles", at_least, 0.9, ".1%"),
        ("Found, on the others", at_least, 0.95, ".1%"),
        ("Of those found, quoting an answer", at_least, 0.8, ".1%"),
        ("The same, counting those wrongly found", at_least, 0.8, ".1%"),
        ("Mean characters quoted, where found", at_most, 600, ".0f"),
        ("Quotations that differ from their slice", at_most, 0, ".0f"),
    ]
    for (name, check, limit, style), whole, *parts in zip(rows, together, *figures, strict=True):
        table.add(name, *(f"{part:{style}}" for part in parts), check(whole, limit, style))
    yield table


def corpus_without(installation: Installation, labelled: RetrievalSet, third: int) -> Corpus:
    absent = sorted({document.title for document in labelled.documents})[third :: len(THIRDS)]
    documents = [document for document in labelled.documents if document.title not in absent]
    return Corpus(installation, f"{SET}-without-{third}", documents)


def _answers(installation: Installation, labelled: RetrievalSet, third: int) -> Iterator[Answer]:
    corpus = corpus_without(installation, labelled, third)
    progress(f"Answering {SET} without third {third + 1}")
    stored = {document.id for document in corpus.documents}
    for question in labelled.questions:
        reply = corpus.ask("search", question)
        quotes = [citation["quote"] for citation in reply["citations"]]
        slices = [corpus.by_mid[c["mid"]].content[c["start"] : c["end"]] for c in reply["citations"]]
        yield Answer(
            is_stored=not stored.isdisjoint(question.relevant),
            found=reply["found"],
            is_right=any(answer in quote for answer in question.answers or () for quote in quotes),
            characters=sum(map(len, quotes)),
            misquotations=sum(quote != source for quote, source in zip(quotes, slices, strict=True)),
        )


def _figures(answers: list[Answer]) -> list[float]:
    found = [answer for answer in answers if answer.found]
    return [
        fmean(not answer.found for answer in answers if not answer.is_stored),
        fmean(answer.found for answer in answers if answer.is_stored),
        fmean(answer.is_right for answer in found if answer.is_stored),
        fmean(answer.is_right for answer in found),
        fmean(answer.characters for answer in found),
        sum(answer.misquotations for answer in answers),
    ]
