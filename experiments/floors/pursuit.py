"""The work of the convex solvers and AccAltProj."""

from work import Row, Work

# A stream's row has no count of iterations. PCP takes at least this many on the matrices of results/peers.
BLOCK_ITERATIONS = 16
WHY = {
    "accaltproj": "A product with four vectors also pays for copying its large operand, and small factorisations add the rest.",
    "pcp, fixed penalty": "Two thirds of the time is products, with spare vectors and at each iterate's rank, where the floor counts the true rank.",
    "modified-pcp": "On short samples a block is small: thin products take about half of the time, and copies and small factorisations much of the rest.",
    "stable-pcp": "On a small matrix, the factorisations of the SVD's block take about a quarter of the time.",
}


def work(row: Row) -> Work:
    entries, rank = int(row["rows"]) * int(row["cols"]), float(row["rank"])
    iterations = int(row["iterations"] or BLOCK_ITERATIONS)
    if row["method"] == "stable-pcp":
        # L's rank grows from the true one to the last, as μ falls to the noise.
        rank = (rank + int(row["estimated_rank"])) / 2
    # An iteration reads M, and reads and writes each matrix that it stores.
    stored = {"accaltproj": 0, "pcp, fixed penalty": 2}.get(row["label"], 1)
    # It rebuilds L, and multiplies by a block of vectors from each side.
    return Work(
        flops=iterations * 6 * entries * rank,
        bytes=iterations * 8 * entries * (1 + 2 * stored),
        why=WHY.get(row["label"], ""),
    )
