"""The commands that read a results folder: report, site, merge, diff and publish."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from program import size_of
from work import Timing, Work, fastest

# The problems are tiny, because only the rows matter. Each trial number adds 7 × 13 × 3 = 273 rows.
EXPERIMENT = """
threads = 1
jobs = 1
data = { kind = "low-rank-sparse", rows = 9, cols = 11, rank = [1, 2, 3, 4, 5, 6, 7], outlier_fraction = { from = 0.05, to = 0.35, steps = 13 } }
method = [
    { name = "pca" },
    { name = "pcp", params.max_iterations = 2 },
    { name = "accaltproj", params.max_iterations = 2 },
]
table = [{ measures = ["l_error", "seconds", "peak_bytes"] }]
plot = [
    { kind = "phase", x = "rank", y = "outlier_fraction" },
    { x = "outlier_fraction", facet = "rank" },
]
claim = [{ source = "None", order = ["pcp", "pca"] }]
"""
TRIALS = [3, 367]
WHY = (
    "the floor only copies the files, but each row is parsed into maps; "
    "on many rows, their memory and lookups take most of the time"
)


def timings(rpca: Path, scratch: Path) -> Iterator[Timing]:
    for trials in TRIALS:
        folder = scratch / str(trials)
        folder.mkdir()
        yield from time_commands(rpca, folder, trials)


def time_commands(rpca: Path, scratch: Path, trials: int) -> Iterator[Timing]:
    def run(*arguments: str | Path) -> None:
        subprocess.run([rpca, *arguments], check=True, capture_output=True, cwd=scratch)

    (scratch / "sweep.toml").write_text(f"trials = {trials}{EXPERIMENT}")
    shards = [scratch / "shard-1", scratch / "shard-2"]
    for number, shard in enumerate(shards, 1):
        run("run", "sweep.toml", "--shard", f"{number}/2", "--out", shard)

    def measure(out: Path, *arguments: str | Path) -> float:
        """Each repeat has a new folder, so that none resumes from the last."""
        outs = iter([out.with_suffix(".first"), out])
        return fastest(lambda: run(*arguments, "--out", next(outs)), repeats=2)

    merged, site, diff = scratch / "merged", scratch / "site", scratch / "diff"
    published = scratch / "results" / "sweep"
    seconds = {
        "merge": measure(merged, "merge", *shards),
        "publish": measure(scratch / "copy", "publish", merged),
    }
    published.parent.mkdir()
    (scratch / "copy").rename(published)
    seconds["report"] = fastest(lambda: run("report", published), repeats=2)
    seconds["site"] = measure(site, "site", published.parent)
    seconds["diff"] = measure(diff, "diff", merged, published)

    # Each command must read the rows of its folders once, and write its files once.
    rows = size_of(published, pattern="trials.csv")
    moved = {
        "report": size_of(published),
        "site": rows + size_of(site),
        "merge": rows + size_of(merged),
        "diff": 2 * rows + size_of(diff),
        "publish": rows + size_of(published),
    }
    for command, count in moved.items():
        work = Work(bytes=count, why=WHY)
        yield f"rpca {command}", f"{273 * trials} rows", seconds[command], work
