"""Times a run of rpca, less the time that it takes to start and the method's own time."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Rows, columns and rank.
Shape = tuple[int, int, int]
MATRICES = [(313, 171, 4), (2311, 701, 13)]


def least(measure: Callable[[], float], repeats: int = 5) -> float:
    """Repeats for no more than about a second."""
    deadline, times = time.perf_counter() + 0.8, [measure()]
    while len(times) < repeats and time.perf_counter() < deadline:
        times.append(measure())
    return min(times)


def size_of(path: Path, pattern: str = "*") -> int:
    return sum(
        file.stat().st_size for file in [path, *path.rglob(pattern)] if file.is_file()
    )


class Program:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self.scratch, self.out = path, scratch, scratch / "out"
        self.start_up = 0.0
        self.start_up = least(lambda: self.once("--version"), 20)

    def once(self, *arguments: object, refusal: str = "") -> float:
        shutil.rmtree(self.out, ignore_errors=True)
        started = time.perf_counter()
        run = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.scratch,
            env={"RPCA_PYTHON": sys.executable, **os.environ},
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - started - self.start_up
        if bool(run.returncode) != bool(refusal) or refusal not in run.stderr:
            raise RuntimeError(f"{arguments}: {run.stderr}")
        return seconds

    def reading(self, path: Path, *options: object) -> float:
        """`decompose` reads its input, checks it, and only then refuses a rank that is too high."""
        arguments = [
            "decompose",
            path,
            *options,
            "--method",
            "pca",
            "--rank",
            10**9,
            "--out",
            self.out,
        ]
        return least(lambda: self.once(*arguments, refusal="is more than"))

    def around_method(self, *arguments: object) -> float:
        def measure() -> float:
            whole = self.once(*arguments, "--threads", 1, "--out", self.out)
            summary = json.loads((self.out / "summary.json").read_text())
            return whole - float(summary["seconds"])

        return least(measure)
