"""The readers and writers of matrices, and what `decompose` does around its method."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from program import MATRICES, Program, Shape, size_of
from work import Timing, Work, fastest

# Why jobs are over the limit. The shares are from `perf record` on the larger input.
PAGE = (
    "the page's spectrum, medians and PNG pictures take about half of the time, and the kernel's pages and files a fifth; "
    "the pictures cost about as much for a small matrix"
)
DIGITS = (
    "60% of the time is writing each number in the fewest digits that read back exactly"
)
FRESH_PAGES = "over half of the time is the kernel's, in handing out fresh pages and copying the file into them"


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


def timings(rpca: Path, scratch: Path) -> Iterator[Timing]:
    program = Program(rpca, scratch)
    for shape in MATRICES:
        yield from matrices(program, shape)
