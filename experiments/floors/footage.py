"""The generator of clips, the readers of frames and video, `segment` and `score`."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from program import Program, least, size_of
from work import Timing, Work, fastest

# The width, height and length of each of the six clips, which are then joined into one.
CLIPS = [(94, 70, 23), (430, 242, 123)]

# Why jobs are over the limit. The shares are from `perf record` on the larger input.
NOISE = "over a quarter of the time is drawing each pixel's Gaussian noise in the seed's order, and a fifth is PNG compression"
SEGMENT = "a third of the time is JPEG decoding, and a fifth is the kernel's, in fresh pages and a file for each mask"
SCORE = "over half of the time is in the PNG library's inflating and unfiltering"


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


def timings(rpca: Path, scratch: Path) -> Iterator[Timing]:
    program = Program(rpca, scratch)
    for clip in CLIPS:
        yield from footage(program, *clip)
