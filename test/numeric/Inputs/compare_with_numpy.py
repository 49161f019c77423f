"""Rewrites random einsums or batched products, and compares the values with numpy's.

Usage: compare_with_numpy.py einsum|high-rank|matmul SEED COUNT COMMAND...
The entries are small integers, so every order of summation gives the same result.
"""

import random
import string
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
from interpreter import ELEMENTS, Array, Kernel, numpy_kernel, run

Shape = list[int]


@dataclass
class Case:
    op: str
    attributes: str
    operands: list[Array]
    expected: Array
    types: list[str]  # Of the operands and the result.

    def function(self, index: int) -> str:
        *inputs, result = self.types
        names = [f"%arg{i}" for i in range(len(inputs))]
        parameters = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, inputs))
        return (f"func.func @case{index}({parameters}) -> {result} {{\n"
                f'  %0 = "{self.op}"({", ".join(names)}) {{{self.attributes}}}'
                f' : ({", ".join(inputs)}) -> {result}\n  return %0 : {result}\n}}\n')


def draw_size(rng: random.Random) -> int:
    return rng.choices([0, 1, 2, 3, 4], [1, 5, 9, 7, 2])[0]


def draw_batches(rng: random.Random, count: int) -> list[Shape]:
    """Shapes that broadcast together."""
    full = [draw_size(rng) for _ in range(3)]
    return [[rng.choice([size, size, 1]) for size in full[rng.randint(0, 3):]]
            for _ in range(count)]


def draw_values(rng: random.Random, shape: Shape, element: str) -> Array:
    parts = np.random.default_rng(rng.getrandbits(32)).integers(-5, 6, [2, *shape])
    values = parts[0] + 1j * parts[1] if "complex" in element else parts[0]
    return np.asarray(values).astype(ELEMENTS[element])


def draw_type(rng: random.Random, value: Array, element: str, dynamic: float,
              unranked: float) -> str:
    dims = "".join("?x" if rng.random() < dynamic else f"{size}x" for size in value.shape)
    return f"tensor<{'*x' if rng.random() < unranked else dims}{element}>"


def reference_einsum(terms: list[str], output: str, operands: list[Array]) -> Array:
    """numpy repeats no label in the output, so an identity matrix ties each repeat to it."""
    terms, operands, distinct = list(terms), list(operands), ""
    for label, fresh in zip(output, string.ascii_uppercase):
        if label != "." and label in distinct:
            size = next(np.einsum(f"{term}->...{label}", operand).shape[-1]
                        for term, operand in zip(terms, operands) if label in term)
            terms.append(label + fresh)
            operands.append(np.eye(size, dtype=operands[0].dtype))
            label = fresh
        distinct += label
    return np.asarray(np.einsum(f"{','.join(terms)}->{distinct}", *operands))


def draw_einsum(rng: random.Random) -> Case:
    sizes = {label: draw_size(rng) for label in "abcdef"[:rng.randint(3, 6)]}
    element = rng.choice(list(ELEMENTS))
    terms, operands = [], []
    for batch in draw_batches(rng, rng.choice([1, 2, 2, 2])):
        labels = rng.sample(list(sizes), rng.randint(0, min(4, len(sizes))))
        if labels and rng.random() < 0.15:
            labels += rng.choices(labels, k=rng.randint(1, 2))
            rng.shuffle(labels)
        shape = [sizes[label] for label in labels]
        if rng.random() < 0.4:
            at = rng.choice([0, rng.randint(0, len(labels))])
            labels.insert(at, "...")
            shape[at:at] = batch
        terms.append("".join(labels))
        operands.append(draw_values(rng, shape, element))
    kept = [label for label in sizes
            if rng.random() < [0, 0.85, 0.4][sum(label in term for term in terms)]]
    if kept and rng.random() < 0.1:
        kept += rng.choices(kept, k=rng.randint(1, 2))
    if "..." in ",".join(terms):
        kept.append("...")
    rng.shuffle(kept)
    expected = reference_einsum(terms, "".join(kept), operands)
    dynamic = rng.choice([0, 0.3, 0.7, 1])
    types = [draw_type(rng, operand, element, dynamic, 0 if "..." in term else 0.1)
             for term, operand in zip(terms, operands)]
    types.append(draw_type(rng, expected, element, dynamic, 0.2))
    equation = f'equation = "{",".join(terms)}->{"".join(kept)}"'
    return Case("tf.Einsum", equation, operands, expected, types)


def draw_high_rank(rng: random.Random) -> Case:
    """A contraction with more batch axes, or more rows, than a matrix product can have."""
    element = rng.choice(list(ELEMENTS))
    sizes = {label: rng.choice([1, 2]) for label in "abcdefghijklm"[:rng.randint(0, 13)]}
    full = [rng.choice([1, 2]) for _ in range(rng.randint(11, 13) - len(sizes))]
    owners = rng.choice([[[0, 1]], [[0]], [[1]], [[0, 1]] * 9 + [[0], [1]]])
    owner = {label: rng.choice(owners) for label in sizes}
    kept = ["x", "z", *sizes]
    sizes |= {label: draw_size(rng) for label in "xyz"}
    terms, operands = [], []
    for side, matrix in enumerate(["xy", "yz"]):
        labels = [label for label in owner if side in owner[label]] + list(matrix)
        if rng.random() < 0.5:
            rng.shuffle(labels)
        batch = [rng.choice([size, size, 1]) for size in full]
        terms.append("..." + "".join(labels))
        operands.append(draw_values(rng, batch + [sizes[label] for label in labels], element))
    output = "..." + "".join(rng.choice([sorted(kept), rng.sample(kept, len(kept))]))
    expected = reference_einsum(terms, output, operands)
    dynamic = rng.choice([0, 0.2, 1 if len(full) < 8 else 0.2])
    types = [draw_type(rng, value, element, dynamic, 0) for value in [*operands, expected]]
    return Case("tf.Einsum", f'equation = "{",".join(terms)}->{output}"', operands, expected, types)


def draw_matmul(rng: random.Random) -> Case:
    element = rng.choice(["f32", "i32", "complex<f32>"])
    rows, inner, columns = (draw_size(rng) for _ in range(3))
    left, right = draw_batches(rng, 2)
    operands = [draw_values(rng, left + [rows, inner], element),
                draw_values(rng, right + [inner, columns], element)]
    expected = operands[0] @ operands[1]
    adjoints = [i for i in range(2) if rng.random() < 0.5]
    for i in adjoints:
        operands[i] = operands[i].swapaxes(-1, -2).conj()
    types = [draw_type(rng, operand, element, 0, 0) for operand in operands]
    types.append(draw_type(rng, expected, element, 0.1, 0.1))
    attributes = ", ".join(f"adj_{'xy'[i]} = true" for i in adjoints)
    return Case("tf.BatchMatMulV2", attributes, operands, expected, types)


def draw_cases(kind: str, seed: int, count: int) -> list[Case]:
    rng = random.Random(seed)
    draw = {"einsum": draw_einsum, "high-rank": draw_high_rank, "matmul": draw_matmul}[kind]
    return [draw(rng) for _ in range(count)]


def check(cases: list[Case], command: list[str], kernel: Kernel = numpy_kernel) -> None:
    module = "".join(case.function(i) for i, case in enumerate(cases))
    output = subprocess.run(command, input=module, stdout=subprocess.PIPE, text=True, check=True)
    functions = output.stdout.split("func.func")[1:]
    for i, (case, function) in enumerate(zip(cases, functions, strict=True)):
        try:
            assert "adj_x = true" not in function and "adj_y = true" not in function
            actual = run(function, case.operands, kernel)
            assert np.array_equal(actual, case.expected), "the values differ"
        except Exception:
            print(case.function(i), function, file=sys.stderr)
            raise
    print(f"{len(cases)} agree")


if __name__ == "__main__":
    check(draw_cases(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])), sys.argv[4:])
