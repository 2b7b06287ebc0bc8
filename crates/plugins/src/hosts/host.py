"""Speaks rpca's plug-in protocol for one Python function or class."""

from __future__ import annotations

import ctypes
import importlib.util
import inspect
import json
import modulefinder
import os
import random
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

HINTS = ("rank", "outlier_fraction", "noise", "training")
WRITE_BYTES = 1 << 18
SCRIPT = Path(os.environ["RPCA_SCRIPT"])
SCRATCH = Path(os.environ["RPCA_SCRATCH"])
DATA = str(SCRATCH / "data")

Message = dict[str, Any]


class Host:
    def __init__(self) -> None:
        self.target: Any = None
        self.instance: Any = None
        self.seconds = 0.0
        self.files: dict[str, BinaryIO] = {}

    def answer(self, request: Message) -> Message:
        self.seconds = 0.0
        if "seed" in request:
            random.seed(request["seed"])
            np.random.seed(request["seed"])
        reply: Message = getattr(self, request["op"])(request)
        return {**reply, "seconds": self.seconds}

    def describe(self, _: Message) -> Message:
        self.target = target = load(os.environ["RPCA_FUNCTION"])
        parameters = list(inspect.signature(target).parameters.values())
        if not inspect.isclass(target):
            kind, parameters = "decompose", parameters[1:]
        elif hasattr(target, "segment"):
            kind = "segment"
        elif hasattr(target, "update"):
            kind = "track"
        else:
            raise TypeError("a class needs a method `update` or `segment`")
        names = [parameter.name for parameter in parameters]
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        return {
            "kind": kind,
            "hints": [name for name in names if name in HINTS],
            "params": None if takes_any else names,
            "needs_rank": kind != "segment"
            and any(p.name == "rank" and p.default is p.empty for p in parameters),
            "missing": bool(getattr(target, "missing", False)),
            "warm_up": int(getattr(target, "warm_up", 0)),
            "files": source_files(),
        }

    def decompose(self, request: Message) -> Message:
        data = self.read(request)
        result = self.timed(self.target, data, **keywords(request))
        self.write_parts(result, (request["rows"], request["cols"]))
        info = result[2] if len(result) == 3 else {}
        kinds = {"iterations": int, "converged": bool}
        return {key: kind(info[key]) for key, kind in kinds.items() if key in info}

    def start(self, request: Message) -> Message:
        self.instance = self.timed(self.target, **keywords(request))
        if hasattr(self.instance, "segment"):
            return {}
        data = self.read(request)
        if data.size == 0:
            self.write_parts((data, data), data.shape)
            self.write("basis", data)
            return {"rank": 0}
        self.write_parts(self.timed(self.instance.start, data), data.shape)
        return self.write_basis(request["rows"])

    def update(self, request: Message) -> Message:
        sample = self.read(request)[:, 0]
        self.write_parts(self.timed(self.instance.update, sample), sample.shape)
        return self.write_basis(request["rows"])

    def segment(self, request: Message) -> Message:
        shape = (request["rows"], request["cols"])
        frame = np.empty((*shape, request["channels"]), np.uint8)
        with open(DATA, "rb") as file:
            file.readinto(frame.data)
        mask = checked("the mask", self.timed(self.instance.segment, frame), shape)
        self.overwrite("mask", [np.ascontiguousarray(mask, bool)])
        return {}

    def timed(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        started = time.perf_counter()
        result = call(*args, **kwargs)
        self.seconds += time.perf_counter() - started
        return result

    def read(self, request: Message) -> np.ndarray:
        """In C order, which NumPy's own results have: mixing orders is slow."""
        data = np.empty((request["rows"], request["cols"]))
        with open(DATA, "rb") as file:
            for block in column_blocks(data):
                block[:] = np.frombuffer(file.read(block.nbytes)).reshape(block.shape)
        return data

    def overwrite(self, name: str, blocks: Iterable[np.ndarray]) -> None:
        """Making a file for every frame would cost far more than filling it."""
        if name not in self.files:
            self.files[name] = (SCRATCH / name).open("wb")
        file = self.files[name]
        file.seek(0)
        file.writelines(block.data for block in blocks)
        file.truncate()

    def write(self, name: str, array: np.ndarray) -> None:
        blocks = column_blocks(array if array.ndim == 2 else array[:, None])
        self.overwrite(name, (np.ascontiguousarray(b, np.float64) for b in blocks))

    def write_parts(self, result: Any, shape: tuple[int, ...]) -> None:
        if not isinstance(result, (tuple, list)) or len(result) not in (2, 3):
            raise TypeError(f"it must return L, S, not {type(result).__name__}")
        self.write("low_rank", checked("L", result[0], shape))
        self.write("sparse", checked("S", result[1], shape))

    def write_basis(self, rows: int) -> Message:
        basis = np.asarray(self.instance.basis)
        self.write("basis", checked("basis", basis, (rows, basis.size // rows)))
        return {"rank": basis.shape[1]}


def load(name: str) -> Any:
    sys.path[0] = str(SCRIPT.parent)
    spec = importlib.util.spec_from_file_location(SCRIPT.stem, SCRIPT)
    if spec is None or spec.loader is None:
        raise ImportError(f"{SCRIPT.name} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(SCRIPT.stem, module)
    spec.loader.exec_module(module)
    return getattr(module, name)


def source_files() -> list[str]:
    """Modules beside the script, wherever it imports them, and loaded packages."""
    finder = modulefinder.ModuleFinder([str(SCRIPT.parent)])
    finder.run_script(str(SCRIPT))
    modules = [*finder.modules.values(), *sys.modules.values()]
    files = {vars(m).get("__file__") for m in modules if hasattr(m, "__dict__")}
    standard = sysconfig.get_path("stdlib")
    return [
        file
        for file in files
        if isinstance(file, str)
        and (not file.startswith(standard) or "-packages" in file)
    ]


def keywords(request: Message) -> Message:
    return {**request["hints"], **request["params"]}


def column_blocks(array: np.ndarray) -> list[np.ndarray]:
    """Transposed views of a few columns each, so that no whole copy counts as memory."""
    width = max(1, WRITE_BYTES // (8 * array.shape[0]))
    return [array.T[j : j + width] for j in range(0, array.shape[1], width)]


def checked(name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    if array.dtype.kind not in "buif":
        raise TypeError(f"{name} holds {array.dtype}, not real numbers")
    return array


def explained(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename) == SCRIPT]
    place = f" ({SCRIPT.name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def main() -> None:
    # The script gets neither stream, so it cannot read a request or spoil a reply.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    host, release = Host(), getattr(ctypes.CDLL(None), "malloc_trim", lambda _: 0)
    for line in requests:
        request = json.loads(line)
        try:
            reply = host.answer(request)
        except BaseException as error:  # noqa: BLE001 - sys.exit() is a failure too
            reply = {"error": explained(error)}
        if request["op"] in ("describe", "decompose"):
            # Memory kept from one trial would hide the next one's.
            release(0)
        print("\n@rpca", json.dumps(reply), file=replies, flush=True)


main()
