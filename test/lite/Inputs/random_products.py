"""Checks with NumPy that tfl-optimize-batch-matmul keeps the value of random products."""

import ast
import random
import re
import subprocess
from typing import Any

import numpy as np

Array = Any
OP = re.compile(r'(%\w+) = "?([\w.]+)"?(?:\((.*?)\))?(.*) (tensor<\S*>|none)$')
RANDOM = random.Random(1)


def type_of(value: Array) -> str:
    element = "f32>" if value.dtype.kind == "f" else "i32>"
    return "tensor<" + "".join(f"{size}x" for size in value.shape) + element


def shape_of(text: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", text)]


def compute(name: str, x: list[Array], attrs: str) -> Array:
    if name == "tfl.transpose":
        return x[0].transpose(x[1])
    if name == "tfl.reshape":
        return x[0].reshape(x[1])
    if name == "tfl.sum":
        return x[0].sum(tuple(x[1]), keepdims=True)
    if name == "tfl.fully_connected":
        return np.maximum(x[0] @ x[1].T, 0 if "RELU" in attrs else -np.inf)
    assert name == "tfl.batch_matmul", name
    a, b = (v.swapaxes(-1, -2) if f"adj_{s} = true" in attrs else v for v, s in zip(x, "xy"))
    return a @ b


class Function:
    """A function under construction, with the value of everything in it."""

    def __init__(self) -> None:
        self.values: dict[str, Array] = {}
        self.arguments: list[str] = []
        self.lines = ['%none = "tfl.no_value"() {value} : () -> none']

    def define(self, value: Array, text: str) -> str:
        name = f"%v{len(self.values)}"
        self.values[name] = value
        self.lines.append(f"{name} = {text} {type_of(value)}")
        return name

    def constant(self, value: Array) -> str:
        return self.define(value, f"arith.constant dense<{value.tolist()}> :")

    def leaf(self, shape: list[int]) -> str:
        value = np.reshape([RANDOM.randint(-4, 4) * 1.0 for _ in range(np.prod(shape))], shape)
        if RANDOM.random() < 0.25:
            return self.constant(value)
        self.arguments.append(f"%arg{len(self.arguments)}")
        self.values[self.arguments[-1]] = value
        return self.arguments[-1]

    def op(self, name: str, operands: list[str], attrs: str = "") -> str:
        values = [self.values.get(operand) for operand in operands]
        types = ", ".join("none" if value is None else type_of(value) for value in values)
        text = f'"{name}"({", ".join(operands)}) {{{attrs}}} : ({types}) ->'
        return self.define(compute(name, values, attrs), text)

    def transposed(self, shape: list[int], order: list[int]) -> str:
        source = self.leaf([shape[order.index(i)] for i in range(len(shape))])
        return self.op("tfl.transpose", [source, self.constant(np.array(order))])

    def matrix(self, batch: list[int], rows: int, columns: int) -> str:
        shape, rank = batch + [rows, columns], len(batch)
        kind = RANDOM.choice(["leaf", "ones", "reshape", "product"])
        if kind == "leaf":
            return self.leaf(shape)
        if kind == "ones":
            return self.constant(np.ones(shape))
        if kind == "reshape":
            parts = [rows, 2, columns // 2] if columns % 2 == 0 else [1, rows, columns]
            order = list(range(rank)) + RANDOM.sample(range(rank, rank + 3), 3)
            operands = [self.transposed(batch + parts, order), self.constant(np.array(shape))]
            return self.op("tfl.reshape", operands)
        x = self.transposed(batch + [rows, 3], [*range(rank), rank + 1, rank])
        weights = self.transposed([columns, 3], RANDOM.choice([[0, 1], [1, 0]]))
        attrs = f'fused_activation_function = "{RANDOM.choice(["NONE", "NONE", "RELU"])}", '
        attrs += 'keep_num_dims = true, weights_format = "DEFAULT"'
        return self.op("tfl.fully_connected", [x, weights, "%none"], attrs)

    def product(self) -> str:
        m, k, n = (RANDOM.choice([1, 2, 4]) for _ in range(3))
        operands, attrs = [], []
        for side, rows, columns in (("x", m, k), ("y", k, n)):
            if RANDOM.random() < 0.4:
                rows, columns = columns, rows
                attrs.append(f"adj_{side} = true")
            operands.append(self.matrix(RANDOM.choice([[], [], [1], [2]]), rows, columns))
        return self.op("tfl.batch_matmul", operands, ", ".join(attrs))

    def text(self, index: int, result: str) -> str:
        arguments = ", ".join(f"{name}: {type_of(self.values[name])}" for name in self.arguments)
        returned = type_of(self.values[result])
        head = f"func.func @f{index}({arguments}) -> {returned} {{"
        return "\n".join([head, *self.lines, f"return {result} : {returned}", "}"])


def evaluate(text: str, values: dict[str, Array]) -> Array:
    for line in map(str.strip, text.splitlines()):
        if line.startswith("return"):
            return values[line.split()[1]]
        match = OP.match(line)
        if not match or match[5] == "none":
            continue
        result, name, operands, attrs, shape = *match.group(1, 2, 3, 4), shape_of(match[5])
        dense = re.search(r"dense<(.*?)>", attrs)
        if dense:
            values[result] = np.broadcast_to(ast.literal_eval(dense[1]), shape)
        else:
            values[result] = compute(name, [values.get(v) for v in operands.split(", ")], attrs)
        assert list(values[result].shape) == shape, line
    raise AssertionError(text)


def main() -> None:
    functions = [Function() for _ in range(500)]
    results = [function.product() for function in functions]
    texts = [functions[i].text(i, result) for i, result in enumerate(results)]
    output = subprocess.check_output(
        ["tfc-opt", "-tfl-optimize-batch-matmul"], input="\n".join(texts), text=True)
    optimized = output.split("func.func")[1:]
    for function, result, before, after in zip(functions, results, texts, optimized, strict=True):
        actual = evaluate(after, {name: function.values[name] for name in function.arguments})
        assert np.array_equal(actual, function.values[result]), before + after
    print(len(optimized), "agree;", output.count("tfl.sum"), "sums")


main()
