"""What a trial does around its method: generating, scoring, and the exchange with a Python plug-in."""

from collections.abc import Iterator
from csv import DictReader
from pathlib import Path

from program import MATRICES, Program, Shape, least
from work import Timing, Work

GENERATORS = {
    "low-rank-sparse": MATRICES,
    "changing-subspace": [(131, 907, 3), (601, 9973, 7)],
    "gaussian-stream": [(61, 173, 7), (211, 757, 13)],
    "haystack": [(37, 311, 4), (137, 1471, 7)],
    "video-like": [(1201, 43, 2), (12007, 347, 2)],
}
# Without the rank it declines, but only once its problem has been generated.
DECLINES = "name = 'pca'\nhints.rank = false"

# Why jobs are over the limit. The shares are from `perf record` on the larger input.
DRAWS = "a third to two thirds of the time is drawing random numbers one at a time, in the order that the seed fixes"
FILES = "M, L and S each pass through a file and a transposition, which is three copies where the floor has one"
EXCHANGE = "each sample is a round trip between two processes, and half of the time is the kernel's"
SCORING = "forming L and S, checking them and comparing them are separate passes, and the subspace error takes small SVDs"

IDLE_PLUGIN = """
import numpy as np

def decompose(M):
    return (np.broadcast_to(0.0, M.shape),) * 2

class Tracker:
    def update(self, m):
        self.basis = m[:, None]
        return m, m
"""


def around_trial(
    rpca: Program, kind: str, shape: Shape, method: str, trials: int
) -> float:
    """Of one trial, less that of a trial of 4 × 4, which is the runner's and the report's."""

    def measure(rows: int, cols: int, rank: int) -> float:
        text = f"trials = {trials}\nthreads = 1\njobs = 1\n[[method]]\n{method}\n"
        text += f"[data]\nkind = '{kind}'\nrows = {rows}\ncols = {cols}\n"
        text += "" if kind == "video-like" else f"rank = {rank}\n"
        if kind == "changing-subspace":
            text += f"training = 0\nfirst_change = {cols // 3}\nchange_every = {cols // 3}\n"
        (rpca.scratch / "trials.toml").write_text(text)
        whole = rpca.once("run", "trials.toml", "--out", rpca.out)
        with (rpca.out / "trials.csv").open(encoding="utf-8") as file:
            done = list(DictReader(file))
        if {row["status"] for row in done} != {
            "skipped" if method == DECLINES else "ok"
        }:
            raise RuntimeError(done[0]["message"])
        return whole - sum(float(row["seconds"] or 0) for row in done)

    return (least(lambda: measure(*shape)) - least(lambda: measure(4, 4, 1))) / trials


def generators(rpca: Program) -> Iterator[Timing]:
    for kind, shapes in GENERATORS.items():
        for shape in shapes:
            rows, cols, rank = shape
            size, entries = f"{rows} × {cols}, rank {rank}", rows * cols
            trials = min(200, 2 + 5_000_000 // entries)
            generating = around_trial(rpca, kind, shape, DECLINES, trials)
            # L is a product of this rank, and M, L and S are written.
            yield (
                f"generate {kind}",
                size,
                generating,
                Work(2 * rank * entries, 24 * entries, DRAWS),
            )
            if kind in ("low-rank-sparse", "changing-subspace"):
                seconds = (
                    around_trial(rpca, kind, shape, "name = 'pca'", trials) - generating
                )
                # L is formed from its factors and S from M (24 bytes an entry), and both are read with their truths (32).
                yield (
                    f"score a trial of {kind}",
                    size,
                    seconds,
                    Work(2 * rank * entries, 56 * entries, SCORING),
                )


def plugins(rpca: Program) -> Iterator[Timing]:
    """A trial with its scoring, less one generation of its data. A tracker's trial generates them twice more."""
    (rpca.scratch / "idle.py").write_text(IDLE_PLUGIN)
    for job, target, kind, why in [
        ("Python function", "decompose", "low-rank-sparse", FILES),
        ("Python tracker", "Tracker", "changing-subspace", EXCHANGE),
    ]:
        for shape in GENERATORS[kind]:
            rows, cols, _ = shape
            trials = 1 if target == "Tracker" else 2 + 5_000_000 // (rows * cols)
            seconds = around_trial(
                rpca, kind, shape, f"name = 'idle'\npython = 'idle.py:{target}'", trials
            )
            seconds -= around_trial(rpca, kind, shape, DECLINES, trials)
            # M, L and S are each copied once (48 bytes an entry), and L and S are read with their truths (32).
            yield job, f"{rows} × {cols}", seconds, Work(0, 80 * rows * cols, why)


def timings(rpca: Path, scratch: Path) -> Iterator[Timing]:
    program = Program(rpca, scratch)
    yield from generators(program)
    yield from plugins(program)
