""".tflite files, run by TensorFlow Lite's interpreter with its default delegate."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from .model import Array, Input, Model, Problem, Signature


@contextlib.contextmanager
def _as_problem() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        raise Problem(" ".join(str(error).split())[:400]) from error


def _input(detail: Mapping[str, Any]) -> Input:
    dtype = np.dtype(detail["dtype"])
    shape = tuple(None if size < 0 else int(size) for size in detail["shape_signature"])
    return Input(np.dtype(object) if dtype.kind == "S" else dtype, shape)


def _stored(value: Array) -> Array:
    return value.astype(np.bytes_) if value.dtype == object else value


def _signature(runner: Any) -> Signature:
    def run(values: Mapping[str, Array]) -> Mapping[str, Array]:
        with _as_problem():
            return dict(runner(**{name: _stored(value) for name, value in values.items()}))

    return Signature({name: _input(d) for name, d in runner.get_input_details().items()}, run)


def _by_name(details: Sequence[Any], side: str) -> dict[str, Any]:
    names = [detail["name"] for detail in details]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{side}_{index}" for index in range(len(names))]
    return dict(zip(names, details))


def _first_subgraph(interpreter: Any) -> Signature:
    inputs = _by_name(interpreter.get_input_details(), "input")
    outputs = _by_name(interpreter.get_output_details(), "output")

    def run(values: Mapping[str, Array]) -> Mapping[str, Array]:
        with _as_problem():
            for name, detail in inputs.items():
                interpreter.resize_tensor_input(detail["index"], values[name].shape)
            interpreter.allocate_tensors()
            for name, detail in inputs.items():
                interpreter.set_tensor(detail["index"], _stored(values[name]))
            interpreter.invoke()
            return {name: interpreter.get_tensor(d["index"]) for name, d in outputs.items()}

    return Signature({name: _input(detail) for name, detail in inputs.items()}, run)


def load(path: Path) -> Model:
    """A file without signatures has one, `main`."""
    with _as_problem(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of the interpreter's move to a package of its own.
        interpreter = tf.lite.Interpreter(str(path))
        keys = interpreter.get_signature_list()
        return ({key: _signature(interpreter.get_signature_runner(key)) for key in keys}
                or {"main": _first_subgraph(interpreter)})
