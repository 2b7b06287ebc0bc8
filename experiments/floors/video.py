"""The work of the video methods, on the clips of video.toml.

A row has only the outer iterations. The inner counts below were taken once, with counters in the
methods, on these two clips. Where the clips differ, the smaller count is used.
"""

import json
import math
from collections.abc import Sequence

from work import Row, Work

# The ranks of the last iterations, which the noise drives up; all earlier ones have a rank near 1.
# A rank that is a large share of the frames is given as that share.
TWO_PASS_LAST_RANKS = (0.16, 0.74, 1.0)
DECOLOR_LAST_RANKS = (0.5, 0.5, 0.5, 0.5)
# SVDs in all of DECOLOR's rounds (31 and 39), and iterations of the PCP that 2PRPCA (7 and 8) and
# GOSUS (5 and 6) start with.
DECOLOR_STEPS, FIRST_PASS_STEPS, TRAINING_STEPS = 31, 7, 5
# GOSUS's ADMM steps a frame (13.0 and 9.3).
ADMM_STEPS = 9.3
# The share of frames that SRPCA and MSCL keep (0.66 and 1), by the length of the window.
KEPT_FRAMES = {130: 0.66, 200: 1.0}
# The samples that a pixel reads before it has its matches: 3.3 and 2.7 in LOBSTER, 3.3 in SuBSENSE.
# In PAWCS it is 2.1 words for itself and 1.1 for its neighbours.
SCANNED = {"lobster": 2.7, "subsense": 3.3, "pawcs": 3.2}

GRAPHS = (
    "the graph terms take a second sweep an iteration and the SVD reads its input again; "
    "on a small clip the flow, which warps pixel by pixel, is a fifth of the time"
)
STRIPS = (
    "64 pixels scan together until the last has its matches, which reads 1.6 to 10 times the samples, "
    "and on a large frame each deeper sample is a wait for memory"
)
WHY = {
    "prmf": "half of the time is the loop for the weights, which divides for every entry twice a sweep",
    "2prpca": "half of the time is the SVD, which reads its input again and ends at full rank",
    "3td": "the sweep also reads the confidence map and the SVD's old input",
    "gosus": "the floor counts only memory, but a small frame stays in cache, and the time is the arithmetic "
    "of the ADMM steps and the superpixels",
    "decolor": "half of the time is the SVD, which reads its input again at each step; "
    "the minimum cuts, whose flow the floor does not count, are a tenth to a quarter",
    "srpca": GRAPHS,
    "mscl": GRAPHS,
    "lobster": STRIPS,
    "subsense": STRIPS,
    "pawcs": STRIPS,
}


def total(parts: Sequence[Work]) -> Work:
    return Work(sum(part.flops for part in parts), sum(part.bytes for part in parts))


def passes(entries: float, count: float) -> Work:
    """Reads or writes of a matrix of doubles."""
    return Work(bytes=8 * entries * count)


def thresholdings(n: int, d: int, count: int, last_ranks: Sequence[float] = ()) -> Work:
    """The arithmetic of `count` SVTs. Their reads are shared with the pass that writes their input."""
    # At rank 1: one step of subspace iteration on two vectors, and rebuilding L.
    flops = (count - len(last_ranks)) * 10.0 * n * d
    # At a high rank k: the Gram matrix, its eigenvectors, the left vectors, and rebuilding L.
    flops += sum(n * d * d + 9 * d**3 + 4 * n * d * (k * d) for k in last_ranks)
    return Work(flops)


def pursuit(n: int, d: int, count: int, last_ranks: Sequence[float] = ()) -> Work:
    """An augmented Lagrangian iteration reads M, and reads and writes one matrix."""
    return total([passes(n * d, 3 * count), thresholdings(n, d, count, last_ranks)])


def reduced(n: int) -> int:
    """The pixels of the frames of about 80 × 60 in which motion is measured."""
    return n // max(round(math.sqrt(n / 4800)), 1) ** 2


def motion(n: int, d: int) -> Work:
    """Reads the frames. The flow then takes about 140 single-precision operations a pixel, on a
    pyramid of 4/3 the pixels: a warp, gradients, five blurred products and a 2 × 2 solve."""
    return Work(140 / 2 * 4 / 3 * reduced(n) * d, 8 * n * d)


def batch(method: str, n: int, d: int, iterations: int) -> list[Work]:
    if method == "prmf":
        # One read to standardise, one for the first V, and one a sweep.
        # Each half-sweep takes about 10 operations an entry at rank 1.
        return [passes(n * d, 2 + iterations), Work(20 * n * d * iterations)]
    if method == "2prpca":
        return [
            motion(n, d),
            pursuit(reduced(n), d, FIRST_PASS_STEPS),
            pursuit(n, d, iterations, TWO_PASS_LAST_RANKS),
        ]
    if method == "3td":
        # An iteration reads M, reads and writes E, and writes the SVD's input.
        return [
            motion(n, d),
            passes(n * d, 4 * iterations),
            thresholdings(n, d, iterations),
        ]
    if method == "decolor":
        # One read to look for jitter, a copy to fill in, and S. A step reads the copy, and a round's
        # cut reads M; the flow that it pushes is not counted.
        return [
            passes(n * d, 4 + DECOLOR_STEPS + iterations),
            thresholdings(n, d, DECOLOR_STEPS, DECOLOR_LAST_RANKS),
        ]
    # SRPCA and MSCL write the still pixels, and read them for their medians and for each graph.
    # The graph over the frames is a Gram matrix. MSCL reads them for the noise, reads M and writes S.
    kept = round(d * KEPT_FRAMES[d])
    return [
        motion(n, d),
        passes(n * kept, 4 + (3 if method == "mscl" else 0)),
        Work(n * kept * kept),
        pursuit(n, kept, iterations),
    ]


def gosus(n: int, frames: int, training: int, rank: int) -> list[Work]:
    # An ADMM step reads U and the frame, and reads and writes x and four duals. Turning U reads and
    # writes it. Each of three rounds of SLIC, at four sizes, reads a level and writes a label.
    a_frame = ADMM_STEPS * (rank + 11) + 2 * rank + 3 * 4
    return [pursuit(n, training, TRAINING_STEPS), passes(n * frames, a_frame)]


def bytes_a_pixel(method: str) -> float:
    """What a segmenter moves for each pixel of an RGB frame."""
    if method == "auto-video":
        # Planes of floats, read or written: the frame (3), the prediction (3 × 5), the cues (16), the
        # evidence (3), four smoothings (4 × 5), and learning the subspaces (3 × 11), noise (13) and
        # unrest (4). Some stay in the last-level cache, so the time can be under this floor.
        return 4 * (3 + 15 + 16 + 3 + 20 + 33 + 13 + 4)
    # The frame and the mask; the features, written and read by a neighbour; the samples, of 9 bytes.
    moved = 4 + 2 * 9 + 9 * SCANNED[method]
    # The feedback is nine floats, read and written. PAWCS's sort reads two floats of all 50 words.
    return moved + {"lobster": 0, "subsense": 72, "pawcs": 72 + 50 * 8}[method]


def work(row: Row) -> Work:
    method, used = row["method"], json.loads(row["used"])
    frames, side = int(row["frames"]), used["video.downscale"]
    n = math.ceil(int(row["width"]) / side) * math.ceil(int(row["height"]) / side)
    if method == "gosus":
        training = json.loads(row["hints"])["training"]
        parts = gosus(n, frames, training, used["video.rank"])
    elif row["iterations"]:
        # The scored half of each clip fits in one window.
        parts = batch(method, n, used["video.window"], int(row["iterations"]))
    else:
        parts = [Work(bytes=n * frames * bytes_a_pixel(method))]
    whole = total(parts)
    return Work(whole.flops, whole.bytes, WHY.get(method, ""))
