"""What a job must do at the least, and the time that this takes on one core."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Row = dict[str, str]


@dataclass(frozen=True)
class Work:
    """The algorithm's arithmetic, and the bytes that its passes over the data move."""

    flops: float = 0
    bytes: float = 0
    # Why a job that is over the limit cannot come closer to its floor.
    why: str = ""


# The job, its input, the seconds that it took, and its work.
Timing = tuple[str, str, float, Work]


@dataclass(frozen=True)
class Machine:
    flops_per_second: float
    bytes_per_second: float

    def floor(self, work: Work) -> float:
        return max(
            work.flops / self.flops_per_second, work.bytes / self.bytes_per_second
        )


def fastest(job: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def measure_machine() -> Machine:
    """The rates of a large matrix product and of reading 400 MB. BLAS must be held to one thread."""
    square, long = np.ones((1500, 1500)), np.ones(50_000_000)
    return Machine(
        2 * 1500**3 / fastest(lambda: square @ square),
        long.nbytes / fastest(lambda: long @ long),
    )
