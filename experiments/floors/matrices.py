"""The work of the matrix methods, on an n × d matrix of rank r.

A product of the matrix with k vectors is 2ndk flops, and so is rebuilding L from factors of width k.
"""

import json
import math

from work import Row, Work

# Steps of block Lanczos for eight digits, at the gaps of these problems: with their outliers, and without.
STEPS_WITH_OUTLIERS, STEPS_WITHOUT = 8, 4

SELECTION = (
    "A third of the time finds the cutoff of every row and column, and a third is thin products, "
    "at under half of a large one's rate."
)
WHY = {
    "pca": "The exact SVD goes through the Gram matrix and all its eigenvectors, not by Lanczos.",
    "altproj": "Two thirds of the time is thin products, which carry 8 spare vectors to find σ_{k+1}.",
    "rpca-gd": SELECTION,
    "scaledgd": SELECTION,
    "ircur": "Each step copies both blocks out of M, and takes an exact SVD of their crossing from a cold start.",
    "no-rmc": "The sample holds over half of the entries, so the products, 60% of the time, use the whole matrix.",
    "godec": "Half of the time is passes that store M − L, select from it and turn it into M − S.",
    "proximal": "Half of the time is eigenproblems, which run far below a product's rate at this size.",
    "unfolded": "The last layers keep many directions, so they take a Gram matrix and all its eigenvectors.",
    "lrpca": "Two thirds of the time is thin products, which copy their large operand for only r columns.",
    "auto": "The cold start of the SVD and the repeated passes for the line variances are spread over few iterations.",
}


def work(row: Row) -> Work:
    method, steps = row["method"], int(row["iterations"] or 0)
    n, d, r = (int(row[key]) for key in ("rows", "cols", "rank"))
    entries = n * d
    product, read = 2 * entries * r, 8 * entries
    # Rebuild L, and multiply from each side: one step of subspace iteration, or the two gradients.
    step = 3 * product

    def total(flops: float, passes: float, lanczos: int = 0) -> Work:
        """So much an iteration, after a start whose steps are two products in one pass."""
        return Work(
            steps * flops + lanczos * 2 * product,
            (steps * passes + lanczos) * read,
            WHY.get(method, ""),
        )

    match method:
        case "pca":
            return total(0, 0, STEPS_WITH_OUTLIERS)
        case "altproj":
            # One pass for the SVD and one for the threshold, which depends on it.
            return total(step, 2)
        case "rpca-gd" | "scaledgd":
            # Read M and write the residual; read that again once its cutoffs are known.
            return total(step, 3, STEPS_WITHOUT)
        case "godec":
            # The SVD, the selection and the threshold each wait for the one before.
            return total(step, 3)
        case "lrpca":
            return total(step, 1, STEPS_WITHOUT)
        case "no-rmc":
            # AltProj's step on the sample, whose entries take 12 bytes each in a list.
            share = json.loads(row["used"])["sample_fraction"]
            return total(share * step, 2 * min(1, 1.5 * share))
        case "ircur":
            # The shares of rows and of columns that 4r·ln(size) draws hit.
            rows, cols = (1 - math.exp(-4 * r * math.log(k) / k) for k in (n, d))
            # Two products with each block, and the SVD of their crossing.
            products = 2 * (rows + cols) + 2 * STEPS_WITHOUT * rows * cols
            # A row brings in the cache lines that it shares with seven others.
            return total(products * product, cols + 1 - (1 - rows) ** 8)
        case "rsl":
            # Six times, rebuild L with its mean and weigh each entry (6 flops). Four gradients have
            # r columns and two have one.
            flops = 6 * (product + 8 * entries) + 4 * product + 4 * entries
            return total(flops, 6, STEPS_WITH_OUTLIERS)
        case "proximal":
            # Every other step keeps nearly all directions until the outliers have left L, which is
            # over a third of all steps. That takes a Gram matrix, its eigenvectors and a product.
            short = min(n, d)
            whole = 3 * entries * short + 4 * short**3
            # Read M, read and write S, and write and read the matrix that is thresholded.
            return total(whole / 3 + 2 * step / 3, 5)
        case "unfolded":
            # Proximal's steps at rank r, but for the last, whose rank the row gives.
            last = step * int(row["estimated_rank"]) / r
            return total(step + (last - step) / steps, 5)
        case "auto":
            # Twice an iteration, read M and read and write the working matrix, and weigh each entry.
            return total(step + 2 * 16 * entries, 6)
    raise ValueError(f"no count of the work of {method}")
