"""Times every method and command on one thread, and prints each beside its floor as a Markdown table.

Usage: floors.py PATH_TO_RPCA [GROUP ...]

A group of methods is an experiment, GROUP.toml, and a module, GROUP.py, whose `work` counts what a row
of its trials.csv had to do. A group of commands is a module whose `timings` runs them and counts.
"""

import csv
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"

from work import Machine, Timing, Work, measure_machine

GROUPS = [
    "matrices",
    "pursuit",
    "streams",
    "points",
    "video",
    "files",
    "footage",
    "trials",
    "reports",
]
LIMIT = 4


def timings(rpca: Path, group: str, scratch: Path) -> Iterator[Timing]:
    module, experiment = (
        importlib.import_module(group),
        Path(__file__).with_name(f"{group}.toml"),
    )
    if not experiment.exists():
        yield from module.timings(rpca, scratch)
        return
    subprocess.run(
        [rpca, "run", experiment, "--out", scratch],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    with (scratch / "trials.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if not row["seconds"]:
                sys.exit(f"{row['label']} failed on {row['data']}: {row['message']}")
            yield row["label"], row["data"], float(row["seconds"]), module.work(row)


def print_table(timed: Iterator[Timing], machine: Machine) -> None:
    trials: dict[str, dict[str, list[tuple[float, Work]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for job, size, seconds, work in timed:
        trials[job][size].append((seconds, work))
    print(
        "| job | input | seconds | floor | ratio | why it is over |\n|---|---|---|---|---|---|"
    )
    for job, sizes in trials.items():
        # The last input is the larger, whose reason may quote another tool's time on it.
        explained, reason = False, list(sizes.values())[-1][0][1].why
        for size, runs in sizes.items():
            seconds = statistics.median(seconds for seconds, _ in runs)
            floor = statistics.median(machine.floor(work) for _, work in runs)
            over = seconds > LIMIT * floor
            why = (
                ("the same" if explained else reason or "**unexplained**")
                if over
                else ""
            )
            explained |= over
            print(
                f"| {job} | {size} | {seconds:.3g} | {floor:.2g} | {seconds / floor:.1f} | {why} |"
            )


machine = measure_machine()
print(
    "# Floors\n\nWritten by `just floors`. [Speed](speed.md#every-method-and-command) has the method.\n"
)
print(
    f"One core: {machine.flops_per_second / 1e9:.0f} GFLOP/s and {machine.bytes_per_second / 1e9:.0f} GB/s."
)
for group in sys.argv[2:] or GROUPS:
    print(f"\n## {group.capitalize()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(timings(Path(sys.argv[1]).resolve(), group, Path(scratch)), machine)
