"""The work of subspace recovery, on d points of length n < d whose inliers have rank r."""

import math

from work import Row, Work

EIGEN = (
    "Eigenproblems of order n run at a small fraction of a product's rate, and "
    "take from a third to three quarters of the time on the small input"
)
POINTWISE = (
    "Each point changes the basis for the next, so the work is products with one "
    "short vector, at a third of a large product's rate or less"
)
WHY = {
    "spherical-pca": EIGEN,
    "online-pca": EIGEN,
    "reaper": EIGEN,
    "xu-yuille": POINTWISE,
    "r-sgd": POINTWISE,
    "coherence-pursuit": (
        "The small input takes 0.15 ms in all, spread over copies, a sort and small "
        "factorisations"
    ),
    "fms": (
        "On the small input, factorisations of small matrices take a third of the "
        "time, and the products are too small to reach their rate"
    ),
    "outlier-pursuit": (
        "On the small input an iteration takes 50 µs, half of it in vectorised passes"
        " over columns only 37 long"
    ),
    "hr-pca": (
        "On the small input nearly half the time is the small SVD and QR "
        "factorisations of each round"
    ),
    "r-inc": (
        "A small eigenproblem for each point takes up to half the time, and the rest "
        "is products with one vector or r columns"
    ),
    "r-md": (
        "Two thirds of the time or more is an eigenproblem of order about 2r for each"
        " point, far too small to run at a product's rate"
    ),
}


def flops(method: str, n: int, d: int, r: int, iterations: int) -> float:
    # The points times a basis, and their scatter matrix.
    product, scatter = 2 * n * d * r, n**2 * d
    # Each point's distance from a subspace: its coefficients, then its residual.
    distances = 2 * product + 3 * n * d
    # Leading eigenvectors need the reduction to tridiagonal form, at the least.
    eigen = 4 * n**3 / 3
    pca = scatter + eigen
    # One step of subspace iteration from the last iterate's vectors.
    warm_pca = 2 * product
    # The columns of the factor in MDR's relaxation.
    width = min(math.isqrt(2 * d) + 1, n)
    # The eigenvectors that R-MD must hold. Counted once, their mean was 2.1r and 2.4r on the two sizes.
    held = 2.1 * r
    own = {
        "spherical-pca": pca,
        # The scatter matrix, and its quadratic form at every point.
        "coherence-pursuit": 2 * scatter,
        # One batch: the start, the fits, and PCA of the inliers, three quarters of the points.
        "online-pca": pca + product + 0.75 * scatter + eigen,
        "fms": warm_pca + iterations * (distances + warm_pca),
        # A Cholesky factor, a triangular solve for every point, and the scatter matrix.
        "tyler": iterations * (n**3 / 3 + 2 * scatter) + eigen,
        # An inverse, its product with every point, and the scatter matrix.
        "gms": iterations * (n**3 + 3 * scatter) + eigen,
        "reaper": iterations * (pca + distances),
        # Thresholding, L from its factors, and 18 operations an entry.
        "outlier-pursuit": iterations * (warm_pca + product + 18 * n * d),
        # Two products with the factor, then for each direction three with its 94 candidates.
        "mdr": iterations * 4 * n * d * width + r * 2 * 94 * d * (width + 2 * n),
        # A round takes a point from the scatter matrix, steps on that, and scores every point.
        "hr-pca": scatter + iterations * (n**2 + 2 * n**2 * r + product + 3 * d * r),
        # The start. A pass finds every residual, and the inliers change the basis.
        "xu-yuille": pca + iterations * (distances + 0.75 * product),
        # A residual and a change of rank one for each point.
        "r-sgd": iterations * (distances + product),
        # A residual and a turn of the basis for each point.
        "r-inc": iterations * (distances + 2 * n * d * r**2),
        # The same with more vectors, and all the eigenvectors of a matrix of that order.
        "r-md": iterations * d * (4 * n * held + 2 * n * held**2 + 9 * held**3),
    }[method]
    # The answer holds each point's coefficients and its score.
    return own + distances


def work(row: Row) -> Work:
    n, d, r = (int(row[key]) for key in ("rows", "cols", "rank"))
    method, iterations = row["method"], int(row["iterations"] or 1)
    # The points fit in the cache, so they are read from memory once.
    return Work(flops(method, n, d, r, iterations), 8 * n * d, WHY.get(method, ""))
