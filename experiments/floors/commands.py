"""Readers, writers, `decompose`, `segment`, `score`, the generators and the Python plug-in path.

Each job is a run of the program, less the time that it takes to start and the method's own time.
The inputs are synthetic. Where another tool does the same job, it is timed too and named in `why`.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from csv import DictReader
from dataclasses import replace
from pathlib import Path

import numpy as np
from work import Work, fastest

Timing = tuple[str, str, float, Work]
# Rows, columns and rank.
Shape = tuple[int, int, int]

MATRICES = [(313, 171, 4), (2311, 701, 13)]
# The width, height and length of each of the six clips, which are then joined into one.
CLIPS = [(94, 70, 23), (430, 242, 123)]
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
PAGE = (
    "the page's spectrum, medians and PNG pictures take about half of the time, and the kernel's pages and files a fifth; "
    "the pictures cost about as much for a small matrix"
)
DIGITS = (
    "60% of the time is writing each number in the fewest digits that read back exactly"
)
FRESH_PAGES = "over half of the time is the kernel's, in handing out fresh pages and copying the file into them"
NOISE = "over a quarter of the time is drawing each pixel's Gaussian noise in the seed's order, and a fifth is PNG compression"
SEGMENT = "a third of the time is JPEG decoding, and a fifth is the kernel's, in fresh pages and a file for each mask"
SCORE = "over half of the time is in the PNG library's inflating and unfiltering"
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


def least(measure: Callable[[], float], repeats: int = 5) -> float:
    """Repeats for no more than about a second."""
    deadline, times = time.perf_counter() + 0.8, [measure()]
    while len(times) < repeats and time.perf_counter() < deadline:
        times.append(measure())
    return min(times)


def size_of(path: Path) -> int:
    return sum(
        file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file()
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

    def around_trial(self, kind: str, shape: Shape, method: str, trials: int) -> float:
        """Of one trial, less that of a trial of 4 × 4, which is the runner's and the report's."""

        def measure(rows: int, cols: int, rank: int) -> float:
            text = f"trials = {trials}\nthreads = 1\njobs = 1\n[[method]]\n{method}\n"
            text += f"[data]\nkind = '{kind}'\nrows = {rows}\ncols = {cols}\n"
            text += "" if kind == "video-like" else f"rank = {rank}\n"
            if kind == "changing-subspace":
                text += f"training = 0\nfirst_change = {cols // 3}\nchange_every = {cols // 3}\n"
            (self.scratch / "trials.toml").write_text(text)
            whole = self.once("run", "trials.toml", "--out", self.out)
            with (self.out / "trials.csv").open(encoding="utf-8") as file:
                done = list(DictReader(file))
            if {row["status"] for row in done} != {
                "skipped" if method == DECLINES else "ok"
            }:
                raise RuntimeError(done[0]["message"])
            return whole - sum(float(row["seconds"] or 0) for row in done)

        return (
            least(lambda: measure(*shape)) - least(lambda: measure(4, 4, 1))
        ) / trials


def matrices(rpca: Program, shape: Shape) -> Iterator[Timing]:
    rows, cols, rank = shape
    size, entries, random = f"{rows} × {cols}", rows * cols, np.random.default_rng(1)
    matrix = random.normal(size=(rows, rank)) @ random.normal(size=(rank, cols))
    matrix += (random.random(matrix.shape) < 0.1) * random.uniform(
        -40, 40, matrix.shape
    )
    npy, csv, commas, mat = (
        rpca.scratch / name for name in ["m.npy", "m.csv", "commas.csv", "m.mat"]
    )
    np.save(npy, matrix)
    np.savetxt(csv, matrix, "%.8g", ",")
    commas.write_text(csv.read_text().replace(",", ";").replace(".", ","))

    for form, why in [("npy", PAGE), ("csv", DIGITS), ("mat", PAGE)]:
        seconds = rpca.around_method(
            "decompose", npy, "--method", "pca", "--rank", rank, "--format", form
        )
        # Read M (16 bytes an entry), form L and S (24), draw all three (24), and write L and S (16 and the files).
        # L is a product of this rank, and the spectrum takes a Gram matrix or 12 products with 32 vectors.
        flops = entries * (2 * rank + min(cols, 12 * 2 * 32))
        yield (
            f"decompose, writing {form.upper()}",
            size,
            seconds,
            Work(flops, 80 * entries + size_of(rpca.out), why),
        )
    (rpca.out / "decomposition.mat").rename(mat)

    loadtxt = fastest(lambda: np.loadtxt(csv, delimiter=","), 2)
    parsing = f"digits are parsed one by one, and the first lines several times, to find the layout; NumPy's loadtxt takes {loadtxt:.2g} s on the larger file, with decimal points"
    for job, path, why in [
        ("read CSV", csv, parsing),
        ("read CSV with decimal commas", commas, parsing),
        ("read NPY", npy, f"{FRESH_PAGES}, and a quarter is transposing from C order"),
    ]:
        # The file is read and the matrix is written.
        yield job, size, rpca.reading(path), Work(0, size_of(path) + 8 * entries, why)
    yield (
        "read MAT",
        size,
        rpca.reading(mat, "--variable", "L"),
        Work(0, 16 * entries, FRESH_PAGES),
    )


def footage(rpca: Program, width: int, height: int, length: int) -> Iterator[Timing]:
    size, pixels = (
        f"{6 * length} frames of {width} × {height}",
        6 * length * width * height,
    )
    folder = rpca.scratch / f"footage-{width}"
    options = ["--width", width, "--height", height, "--frames", length]
    seconds = least(lambda: rpca.once("data", "generate", *options, "--out", rpca.out))
    # Each pixel's three levels and its truth are drawn, and then read to be compressed.
    yield (
        "generate clips as PNG",
        size,
        seconds,
        Work(0, 8 * pixels + size_of(rpca.out), NOISE),
    )

    for part, start in [("input", "in"), ("groundtruth", "gt")]:
        (folder / part).mkdir(parents=True)
        for number, file in enumerate(sorted(rpca.out.glob(f"*/*/{part}/*")), 1):
            file.rename(folder / part / f"{start}{number:06}.png")
    png, jpeg, video = folder / "input", folder / "jpeg", folder / "clip.mp4"
    jpeg.mkdir()
    ffmpeg(
        "-i",
        png / "in%06d.png",
        "-q:v",
        3,
        jpeg / "in%06d.jpg",
        "-preset",
        "ultrafast",
        "-pix_fmt",
        "yuv420p",
        video,
    )

    for job, path, source, cause in [
        (
            "read PNG frames",
            png,
            png / "in%06d.png",
            "most of the time is in the PNG library's inflating and unfiltering",
        ),
        (
            "read JPEG frames",
            jpeg,
            jpeg / "in%06d.jpg",
            "most of the time is in the JPEG library's decoding",
        ),
        (
            "read H.264 video",
            video,
            video,
            "ffmpeg starts and decodes it twice, first to count frames and find damage, and sends the frames through a pipe",
        ),
    ]:
        why = f"{cause}; one decoding by ffmpeg takes {ffmpeg('-i', source, '-pix_fmt', 'rgb24', '-f', 'null', '-'):.2g} s on the larger input"
        # The files are read, RGB is written and read (6 bytes a pixel), and the matrix is written (8).
        yield job, size, rpca.reading(path), Work(0, size_of(path) + 14 * pixels, why)

    seconds = rpca.around_method("segment", jpeg, "--method", "pca")
    working = (
        pixels
        // json.loads((rpca.out / "summary.json").read_text())["video"]["downscale"]
        ** 2
    )
    # RGB is written and read (6 bytes a pixel), and the mask is written, filtered and compressed (4).
    # M and L are written, and read once for the threshold and once for the masks (48 an entry).
    yield (
        "segment JPEG frames",
        size,
        seconds,
        Work(0, size_of(jpeg) + 10 * pixels + 48 * working, SEGMENT),
    )

    masks = rpca.out.rename(folder / "masks")
    # The mask and the truth are each written by the decoder and read once.
    work = Work(0, size_of(masks) + size_of(folder / "groundtruth") + 4 * pixels, SCORE)
    yield "score", size, least(lambda: rpca.once("score", folder, masks)), work
    shutil.rmtree(folder)


def ffmpeg(*arguments: object) -> float:
    command = [
        "ffmpeg",
        "-nostdin",
        "-v",
        "error",
        "-threads",
        "1",
        *map(str, arguments),
    ]
    return fastest(lambda: subprocess.run(command, check=True), 1)


def generators(rpca: Program) -> Iterator[Timing]:
    for kind, shapes in GENERATORS.items():
        for shape in shapes:
            rows, cols, rank = shape
            size, entries = f"{rows} × {cols}, rank {rank}", rows * cols
            trials = min(200, 2 + 5_000_000 // entries)
            generating = rpca.around_trial(kind, shape, DECLINES, trials)
            # L is a product of this rank, and M, L and S are written.
            yield (
                f"generate {kind}",
                size,
                generating,
                Work(2 * rank * entries, 24 * entries, DRAWS),
            )
            if kind in ("low-rank-sparse", "changing-subspace"):
                seconds = (
                    rpca.around_trial(kind, shape, "name = 'pca'", trials) - generating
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
            seconds = rpca.around_trial(
                kind, shape, f"name = 'idle'\npython = 'idle.py:{target}'", trials
            )
            seconds -= rpca.around_trial(kind, shape, DECLINES, trials)
            # M, L and S are each copied once (48 bytes an entry), and L and S are read with their truths (32).
            yield job, f"{rows} × {cols}", seconds, Work(0, 80 * rows * cols, why)


def timings(rpca: Path, scratch: Path) -> Iterator[Timing]:
    program = Program(rpca, scratch)
    timed = [timing for shape in MATRICES for timing in matrices(program, shape)]
    timed += [timing for clip in CLIPS for timing in footage(program, *clip)]
    timed += [*generators(program), *plugins(program)]
    # A job is explained once, with the other tool's time on its last and larger input.
    whys = {job: work.why for job, _, _, work in timed}
    for job, size, seconds, work in timed:
        yield job, size, seconds, replace(work, why=whys[job])
