"""Runs straight-line functions of tf ops on numpy, and checks each value against its type."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Kernel = Callable[[str, str, list[Array]], list[Array]]

ELEMENTS: dict[str, Any] = {
    "f32": np.float32, "f64": np.float64, "i8": np.int8, "i32": np.int32, "i64": np.int64,
    "complex<f32>": np.complex64, "ui8": np.uint8, "ui16": np.uint16, "ui32": np.uint32,
    "ui64": np.uint64,
}
TENSOR = re.compile(r"tensor<((?:[\d?*]+x)*)(complex<f32>|\w+)>")
OP = re.compile(r'(%\w+)(:\d+)? = "?([\w.]+)"?(?:\((.*?)\))?(.*)')


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", text)]


def constant(text: str) -> Array:
    dims, element = TENSOR.findall(text)[0]
    literal = text.split("dense<")[1].split(">")[0]
    return np.resize(np.array(numbers(literal), ELEMENTS[element]), numbers(dims))


def matmul(text: str, x: Array, y: Array) -> Any:
    if "transpose_a = true" in text:
        x = x.T
    if "transpose_b = true" in text:
        y = y.T
    # What TensorFlow's CPU kernels take.
    assert 2 <= x.ndim <= 12 and 2 <= y.ndim <= 12 and x.dtype != np.int8 and x.dtype.kind != "u"
    return x @ y


def segment_products(_: str, sizes: Array, ids: Array, count: Array) -> Array:
    return np.array([math.prod(sizes[ids == i]) for i in range(count)], sizes.dtype)


def diagonal_part(_: str, x: Array) -> Array:
    assert x.shape[-1] == x.shape[-2]
    return x.diagonal(0, -2, -1)


# Each takes the text of the op and its operands. numpy rejects a size of -1 beside a size of 0.
KERNELS: dict[str, Callable[..., Any]] = {
    "tf.BatchMatMulV2": matmul,
    "tf.Cast": lambda text, x: x.astype(ELEMENTS[TENSOR.findall(text)[-1][1]]),
    "tf.Concat": lambda _, axis, *parts: np.concatenate(parts, axis),
    "tf.Conj": lambda _, x: x.conj(),
    "tf.ExpandDims": lambda _, x, axis: np.expand_dims(x, int(axis)),
    "tf.Gather": lambda _, x, indices: x[indices],
    "tf.Identity": lambda _, x: x,
    "tf.MatMul": matmul,
    "tf.MatrixDiag": lambda _, x: x[..., None] * np.eye(x.shape[-1], dtype=x.dtype),
    "tf.MatrixDiagPart": diagonal_part,
    "tf.Mul": lambda _, x, y: x * y,
    "tf.Pack": lambda _, *parts: np.stack(parts),
    "tf.Reshape": lambda _, x, shape: x.reshape(shape),
    "tf.Shape": lambda _, x: np.array(x.shape, np.int32),
    "tf.Squeeze": lambda text, x: x.squeeze(numbers(text)[0]),
    "tf.Sum": lambda _, x, axes: x.sum(tuple(axes), x.dtype),
    "tf.Transpose": lambda _, x, axes: x.transpose(axes),
    "tf.UnsortedSegmentProd": segment_products,
}


def numpy_kernel(name: str, text: str, operands: list[Array]) -> list[Array]:
    if name == "tf.Split":
        count = len(TENSOR.findall(text)) - len(operands)
        return list(np.split(operands[1], count, int(operands[0])))
    return [np.asarray(KERNELS[name](text, *operands))]


def has_type(value: Array, dims: str, element: str) -> bool:
    shape = "".join(f"{size}x" for size in value.shape)
    pattern = ".*" if "*" in dims else dims.replace("?", r"\d+")
    return value.dtype == ELEMENTS[element] and re.fullmatch(pattern, shape) is not None


def run(function: str, arguments: list[Array], kernel: Kernel = numpy_kernel) -> Array:
    values = {f"%arg{i}": argument for i, argument in enumerate(arguments)}
    for base, several, name, operands, text in OP.findall(function):
        if name in ("arith.constant", "tf.Const"):
            values[base] = constant(text)
            continue
        results = kernel(name, text, [values[operand] for operand in operands.split(", ")])
        types = TENSOR.findall(text.split(" -> ")[-1])
        for i, (result, declared) in enumerate(zip(results, types, strict=True)):
            assert has_type(result, *declared), f"{base} has shape {result.shape}"
            values[f"{base}#{i}" if several else base] = result
    return values[re.findall(r"return (%\w+)", function)[0]]
