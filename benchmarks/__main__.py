"""The command: `python -m benchmarks --help`."""

import argparse
import signal
import sys
from contextlib import closing
from pathlib import Path

from benchmarks.bench import FULL_SIZE, Bench
from benchmarks.parts import PARTS

USUAL_PARTS = ["quality", "scale", "recall"]
# A run's saves, batch and further batches must not use one of the 10,000 spare passages twice.
LARGEST_BATCH = 5000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measures Cerebro beside Mem0.")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: {' '.join(USUAL_PARTS)})")
    add("--data", type=Path, required=True, help="the folder that holds retrieval/ and scale/")
    add("--work", type=Path, required=True, help="where the loaded stores are kept between runs")
    add("--size", type=int, default=FULL_SIZE, help="memories in the larger store (default: %(default)s)")
    add("--batch", type=int, default=1000, help="memories in the timed batch (default: %(default)s)")
    add("--deep", action="store_true", help="run the part `deep` as well")
    add("--empty", action="store_true", help="first empty the Cerebro stores that these parts use")
    given = parser.parse_intermixed_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    if not all((given.data / name).is_dir() for name in ("retrieval", "scale")):
        parser.error(f"{given.data} must hold the folders retrieval and scale")
    if not (1000 <= given.size <= FULL_SIZE and 1 <= given.batch <= LARGEST_BATCH):
        parser.error(f"--size must be from 1000 to {FULL_SIZE}, and --batch from 1 to {LARGEST_BATCH}")
    return given


def main() -> None:
    given = arguments()
    # Unwind on this signal too, so that the servers are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(given.data, given.work.resolve(), given.size, given.batch, given.empty)
    checks = []
    for name in dict.fromkeys((given.parts or USUAL_PARTS) + (["deep"] if given.deep else [])):
        with closing(PARTS[name](bench)) as tables:
            for table in tables:
                print(table, flush=True)
                checks += table.checks
    if checks:
        print(f"{sum(check.met for check in checks)} of {len(checks)} targets met.")
    sys.exit(not all(check.met for check in checks))


main()
