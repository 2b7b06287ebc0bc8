"""The work of the trackers, on d samples of length n from a subspace of rank r.

A row does not report the passes on a sample. Those below are means, counted once on data like that
of streams.toml; where its sizes differ, the smaller is taken. The start on the training samples is
counted as if they were tracked.
"""

from work import Row, Work

THIN = (
    "A sample allows only products with a vector, at a third of a large product's"
    " rate, or with r columns, at half; when it is short, its few microseconds go"
    " to the fixed costs of dozens of calls"
)
SENSING = (
    "A sample allows only products with a vector, at a third of a large product's"
    " rate; when it is short, the start by AltProj is a fifth of the time, and "
    "fixed costs of calls much of the rest"
)
WHY = {
    "orpca": THIN,
    "omw-rpca": THIN,
    "roseta": THIN,
    "apsm": THIN,
    "incremental-skocaj": THIN,
    "grasta": (
        "Each of the 20 passes on a short sample takes 0.2 µs, in five calls on "
        "vectors too short to reach a product's rate"
    ),
    "tf-orpca": (
        "Entry by entry, its descents divide and take roots, and a short sample "
        "spends a sixth of its time on an r × r eigenproblem"
    ),
    "prost": (
        "The weights, with three square roots and a division an entry, take 15% to "
        "40% of the time, and products with a vector most of the rest"
    ),
    "incpcp": (
        "Six small eigenproblems a sample take a fifth to a half of the time, and "
        "products with a vector much of the rest"
    ),
    "incremental-li": (
        "On short samples the start by AltProj is a quarter of the time, and a small "
        "eigenproblem for each sample a sixth"
    ),
    "reprocs": SENSING,
    "modified-reprocs": SENSING,
    "simple-reprocs": SENSING,
    "norst": SENSING,
    "norst-offline": SENSING,
    "norst-miss": SENSING,
}


def sample_flops(method: str, n: int, r: int) -> float:
    """The arithmetic on one sample."""
    # The basis times a vector, or a change of rank one to it.
    product = 2 * n * r
    # The basis times an r × r matrix, and its own Gram matrix.
    rotation, gram = 2 * n * r**2, n * r**2
    # Least squares without the tenth of the rows that are outliers: their Gram matrix, its factor, and
    # two products.
    row_fit = gram / 10 + r**3 / 3 + 2 * product
    # The sample less its projection, then the turn of the basis.
    incremental_pca = 2 * product + rotation
    # 9 passes of two products and a threshold, after factoring the Gram matrix.
    huber = 9 * (2 * product + 3 * n) + gram + r**3 / 3
    # A projection, 2.1 passes of ADMM, and a fit. Each sample is in one block, which is projected again.
    sensing = 2 * product + 2.1 * (2 * product + 10 * n) + row_fit + 2 * product
    return {
        # 20 passes of ADMM, then a projection and a turn.
        "grasta": 20 * (2 * product + 10 * n) + 3 * product,
        # The fit, the sum B, and a sweep over the columns.
        "orpca": huber + product + rotation,
        # The same, and the oldest sample leaves B.
        "omw-rpca": huber + 2 * product + rotation,
        "roseta": huber + product,
        # 5.8 alternations, each with an exponential an entry, taken as 20 operations. Then the Gram matrix,
        # three products for L, and 7.3 strides of 40 operations a row.
        "tf-orpca": 5.8 * (2 * product + 25 * n) + gram + 3 * product + 7.3 * 40 * n,
        # The projection and 6.2 steps, each with two products and the weights. Then a projection and a turn.
        "prost": 7.2 * (2 * product + 15 * n) + 3 * product,
        # A projection, a fit, the sum B and the gradient. On 70% of the samples the basis moves, and its
        # Gram matrix is formed again.
        "apsm": 3 * product + row_fit + rotation + 0.7 * (product + gram),
        # 5 passes of three products, then the turns of the basis and of the window's 500 coordinates.
        "incpcp": 5 * 3 * product + rotation + 2 * 500 * r**2,
        # The projection and the entries' scales.
        "incremental-li": 3 * product + incremental_pca,
        # A projection and a fit.
        "incremental-skocaj": 2 * product + row_fit + incremental_pca,
        "reprocs": sensing,
        "modified-reprocs": sensing,
        "simple-reprocs": sensing,
        "norst": sensing,
        "norst-miss": sensing,
        # Every sample is fitted again.
        "norst-offline": sensing + row_fit,
    }[method]


def work(row: Row) -> Work:
    n, d, r = (int(row[key]) for key in ("rows", "cols", "rank"))
    method = row["method"]
    # Each sample is read once, and its two parts are written.
    return Work(d * sample_flops(method, n, r), 3 * 8 * n * d, WHY.get(method, ""))
