"""What an operator types. Each time includes the command's start-up."""

import secrets
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import transcripts
from benchmarks.bench import Bench
from benchmarks.features.jobs import Job, Need
from benchmarks.installation import COMMAND, Installation
from benchmarks.store import DOMAINS, ORGANIZATION, Store, spare_payloads

NOTES = 100
ACCESS, ARCS = "adduser, login, token, grant", "arcs extract (1 MB), arcs export"
# The one store that is restored, since the large one would take minutes.
RESTORED = "1k"


def jobs(bench: Bench, store: Store) -> Iterator[Job]:
    installation = store.installation

    def job(feature: str, *arguments: str | Path, need: Need = Need.COMMAND) -> Job:
        return Job(
            "command", feature, need, [partial(installation.run, COMMAND, *arguments)], str(arguments[0])
        )

    name, whose = f"newcomer{secrets.token_hex(4)}", f"--organization={ORGANIZATION}"
    connection = f"--url={installation.url}", f"--token={store.agent.token}"
    yield job("ask, hook", "ask", store.passages[1].content[:100], *connection)
    yield job("ask, hook", "hook", *connection)
    yield job(ACCESS, "adduser", name, whose)
    yield job(ACCESS, "login", name)
    yield job(ACCESS, "token", name)
    yield job(ACCESS, "grant", name, DOMAINS[0], "read_write")
    [saved] = store.agent.save_all(spare_payloads(bench.spares(store, 1)))
    yield job("erase", "erase", saved["mid"], "--reason=To time it.")
    yield job("checkpoint", "checkpoint")

    with TemporaryDirectory(dir=bench.work) as scratch:
        folder = Path(scratch)
        into = f"--domain={DOMAINS[0]}", "--user=reads_all"
        notes, export, backup = _notes(bench, store, folder / name), folder / "export.zip", folder / "backup"
        yield job(f"import {NOTES} notes", "import", notes, *into, need=Need.PASS)
        yield job("import them again", "import", notes, *into)
        store.agent.settle()
        with (folder / "transcript.jsonl").open("w") as file:
            transcripts.write(file, *transcripts.SHAPES["1 MB"])
        yield job(ARCS, "arcs", "extract", file.name, *into, "--dry-run")
        yield job(ARCS, "arcs", "export", folder / "vault")
        yield job("report", "report", "changes", folder / "changes.xlsx", whose, need=Need.PASS)
        yield job("doctor", "doctor", whose, need=Need.PASS)
        yield job("export", "export", export, whose, need=Need.PASS)
        yield job("verify", "verify", export, need=Need.PASS)
        yield job("backup", "backup", backup, need=Need.PASS)
        if installation.home.name == RESTORED:
            yield from _restore(bench, backup)


def _restore(bench: Bench, backup: Path) -> Iterator[Job]:
    """On a new machine, so the time includes making its database."""
    new = Installation(bench.work, "restored")
    try:
        yield Job("command", "restore", Need.PASS, [partial(new.run, COMMAND, "restore", backup)])
    finally:
        shutil.rmtree(new.home)


def _notes(bench: Bench, store: Store, folder: Path) -> Path:
    folder.mkdir()
    for number, passage in enumerate(bench.spares(store, NOTES)):
        (folder / f"{number}.md").write_text(f"---\ntags: [spare]\n---\n{passage.content}\n")
    return folder
