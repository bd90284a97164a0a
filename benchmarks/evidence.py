"""How the auditor's commands grow with the store."""

import json
import os
import subprocess
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.bench import Bench, Stores
from benchmarks.installation import COMMAND
from benchmarks.report import Table, at_most, progress
from benchmarks.store import ORGANIZATION, Store

REPORTS = ("changes", "knowledge", "readers", "access", "grants", "reviews", "erasures")
# Ten times the memories may take this many times as long, and this many times the memory.
LINEAR, FLAT = 12, 1.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def growth(bench: Bench, stores: Stores) -> Iterator[Table]:
    with TemporaryDirectory(dir=bench.work) as folder:
        small, _ = _costs(stores.small, Path(folder, "small"))
        large, export = _costs(stores.large, Path(folder, "large"))
        parsing = _seconds_to_parse(export)

    sizes = [f"at {stores.small}", f"at {stores.large}", "Ratio", "Target", ""]
    table = Table(
        "Evidence as the store grows", ["Command", f"Seconds {sizes[0]}", *sizes[1:], "MB", *sizes[1:]]
    )
    for name in small:
        (seconds, megabytes), (more_seconds, more_megabytes) = small[name], large[name]
        times = f"{seconds:.1f}", f"{more_seconds:.1f}", at_most(more_seconds / seconds, LINEAR, ".1f")
        memory = f"{megabytes:.0f}", f"{more_megabytes:.0f}", at_most(more_megabytes / megabytes, FLAT)
        table.add(name, *times, *memory)
    yield table

    table = Table(f"Verifying an export of {stores.large}", ["Step", "Seconds", "Ratio", "Target", ""])
    table.add("Unzipping and parsing", f"{parsing:.1f}")
    table.add("verify", f"{large['verify'].seconds:.1f}", at_most(large["verify"].seconds / parsing, 5))
    yield table


def _costs(store: Store, folder: Path) -> tuple[dict[str, Cost], Path]:
    progress(f"Timing the auditor's commands at {store}")
    folder.mkdir()
    export, whose = folder / "export.zip", f"--organization={ORGANIZATION}"
    commands: dict[str, list[str | Path]] = {
        "doctor": ["doctor", whose],
        "export": ["export", export, whose],
        "verify": ["verify", export],
        **{f"report {name}, CSV": ["report", name, folder / f"{name}.csv", whose] for name in REPORTS},
        "report changes, XLSX": ["report", "changes", folder / "changes.xlsx", whose],
    }
    return {name: _cost(store, arguments) for name, arguments in commands.items()}, export


def _cost(store: Store, arguments: list[str | Path]) -> Cost:
    """From the command's start to its end. Its peak is sampled, since a child inherits ours in `rusage`."""
    environment, started, peak = os.environ | store.installation.settings, time.perf_counter(), 0
    with subprocess.Popen([COMMAND, *arguments], env=environment, stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            status = Path(f"/proc/{command.pid}/status").read_text().partition("VmHWM:")[2]
            peak = int(status.split()[0]) if status else peak
            time.sleep(0.02)
    if command.returncode:
        raise SystemExit(f"`cerebro {arguments[0]}` failed at {store}.")
    return Cost(time.perf_counter() - started, peak * 1024 / 1e6)


def _seconds_to_parse(export: Path) -> float:
    started = time.perf_counter()
    with zipfile.ZipFile(export) as archive:
        for name in archive.namelist():
            if name.endswith(".jsonl"):
                with archive.open(name) as lines:
                    for line in lines:
                        json.loads(line)
    return time.perf_counter() - started
