"""The parts that can be run. Each starts what it needs, and fills it if it is not yet full."""

from collections.abc import Callable, Generator

from benchmarks import answers, evidence, pages, ranking, reads, recall, writes
from benchmarks.bench import Bench
from benchmarks.corpus import Corpus
from benchmarks.data import retrieval_set
from benchmarks.features.table import ranked
from benchmarks.report import Table, counted, progress

type Tables = Generator[Table]


def load(bench: Bench) -> Tables:
    table = Table("Loading", ["Store", "Memories", "Seconds", "A second", "MB (PSS)"])
    with bench.stores() as stores:
        for store in (stores.small, stores.large):
            loading = store.loading
            figures = (f"{value:,.0f}" for value in (loading.seconds, loading.rate, loading.megabytes))
            table.add(str(store), counted(loading.outcomes), *figures)
    with bench.quality_installation().running() as installation:
        for name in ranking.SETS:
            labelled = retrieval_set(bench.data, name)
            with bench.peer(installation, name, labelled.distinct_documents):
                table.add(name, counted(Corpus(installation, name, labelled.documents).outcomes))
        for third in answers.THIRDS:
            answers.corpus_without(installation, retrieval_set(bench.data, answers.SET), third)
    yield table


def quality(bench: Bench) -> Tables:
    with bench.quality_installation().running() as installation:
        yield from ranking.against_peer(bench, installation)
        yield from answers.with_articles_left_out(bench, installation)


def deep(bench: Bench) -> Tables:
    installation = bench.quality_installation(deep=True)
    if installation.is_running():
        raise SystemExit(f"Stop the Cerebro that runs from {installation.home}: it may not be reranking.")
    with installation.running():
        yield from ranking.reranked(bench, installation)


def queries(bench: Bench) -> Tables:
    with bench.stores() as stores:
        yield from reads.against_peer(bench, stores)


def scale(bench: Bench) -> Tables:
    with bench.stores() as stores:
        for step in (
            reads.against_peer,
            reads.growth,
            writes.single,
            writes.batch_rate,
            writes.while_embedding,
        ):
            yield from step(bench, stores)
        progress("Retiring what this run saved")
        stores.small.retire_spares()
        stores.large.retire_spares()


def admin(bench: Bench) -> Tables:
    with bench.stores() as stores:
        yield from pages.growth(bench, stores)


def audit(bench: Bench) -> Tables:
    with bench.stores() as stores:
        yield from evidence.growth(bench, stores)


def features(bench: Bench) -> Tables:
    yield from ranked(bench)


def exactness(bench: Bench) -> Tables:
    with bench.store(bench.size) as store:
        yield from recall.against_exact(bench, store)


PARTS: dict[str, Callable[[Bench], Tables]] = {
    "load": load,
    "quality": quality,
    "scale": scale,
    "queries": queries,
    "recall": exactness,
    "deep": deep,
    "admin": admin,
    "audit": audit,
    "features": features,
}
