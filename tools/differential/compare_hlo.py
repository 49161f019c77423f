"""Runs the cases of test/hlo on TensorFlow's kernels and in its XLA, on both sides of a conversion.

Run it with a Python that has TensorFlow. The exit status is 1 if a result differs.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ["XLA_FLAGS"] = "--xla_cpu_enable_fast_min_max=false"  # Or else it drops NaN.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402
from tensorflow.compiler.tf2xla.python import xla  # noqa: E402

from programs import Array  # noqa: E402

TESTS = Path(__file__).resolve().parents[2] / "test/hlo"
ELEMENTS = {"i1": "bool", "f": "float", "i": "int", "ui": "uint", "complex<f32>": "complex64"}
TENSOR = re.compile(r"tensor<((?:[\d?]+x)*)(complex<f32>|i1\b|[a-z]+)(\d*)>")
RANDOM = re.compile(r'"tf\.Random|stablehlo\.rng')


def functions() -> Iterator[tuple[str, str]]:
    for path in [*sorted(TESTS.glob("rules_*.test")), TESTS / "regions_from_hlo.mlir"]:
        text = path.read_text() if path.suffix == ".mlir" else subprocess.check_output(
            [sys.executable, TESTS / "Inputs/expand_cases.py", path], text=True)
        for function in re.finditer(r"(?ms)^func.func @(\w+)(.*?^})", text):
            yield f"{path.name} {function[1]}", f"func.func @main{function[2]}"


def tensors(types: str) -> list[tuple[list[int], str]]:
    return [([int(size) for size in sizes.replace("?", "2").split("x")[:-1]],
             ELEMENTS[element] + bits) for sizes, element, bits in TENSOR.findall(types)]


def draw(dice: np.random.Generator, shape: list[int], element: str) -> Array:
    if element == "complex64":
        return np.asarray(dice.normal(size=shape) + 1j * dice.normal(size=shape), element)
    if element.startswith("float"):
        return np.asarray(2 * dice.normal(size=shape), element)
    return np.asarray(dice.integers(0, 2, shape) if element == "bool"
                      else dice.integers(-3, 6, shape)).astype(element)


def on_kernels(graph: bytes, inputs: list[Array], count: int) -> list[Array]:
    nodes = tf.compat.v1.GraphDef.FromString(graph)
    whole = tf.compat.v1.wrap_function(lambda: tf.graph_util.import_graph_def(nodes, name=""), [])
    call = whole.prune([f"input_{i}:0" for i in range(len(inputs))],
                       [f"output_{i}:0" for i in range(count)])
    if any(node.op.startswith("Xla") for node in nodes.node):
        call = tf.function(call, autograph=False, jit_compile=True)
    return [y.numpy() for y in call(*map(tf.constant, inputs))]


def in_xla(module: bytes, inputs: list[Array], elements: list[str]) -> list[Array]:
    results = xla.call_module([tf.constant(x) for x in inputs], version=9, module=module,
                              Tout=elements, Sout=[None] * len(elements), platforms=["CPU"])
    return [y.numpy() for y in results]


def compare(tool: Path, function: str, seeds: range) -> None:
    def convert(*flags: str) -> bytes:
        return subprocess.run([tool, *flags], input=function.encode(), capture_output=True,
                              check=True).stdout

    parameters, results = map(tensors, function.splitlines()[0].split(" -> "))
    if '"tf.' in function:
        graph, module = convert("--emit=graphdef"), convert("-tfc-to-stablehlo", "--emit=artifact")
    else:
        graph = convert("-tfc-from-stablehlo", "--emit=graphdef")
        module = f"module attributes {{jax.uses_shape_polymorphism = true}} {{{function}}}".encode()
    # The later results of a batch norm are scratch space, unless it is the gradient of training.
    compared = 1 if '"tf.FusedBatchNorm' in function and "Grad" not in function else 3
    for seed in seeds:
        dice = np.random.default_rng(seed)
        inputs = [draw(dice, *parameter) for parameter in parameters]
        pairs = zip(on_kernels(graph, inputs, len(results)),
                    in_xla(module, inputs, [element for _, element in results]))
        for ours, theirs in list(pairs)[:compared]:
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), "other types"
            if RANDOM.search(function):
                continue
            if ours.dtype.kind not in "fc":
                np.testing.assert_array_equal(ours, theirs)
            else:
                np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("build/bin/tfc-opt"))
    parser.add_argument("--count", type=int, default=3, help="inputs for each case")
    parser.add_argument("--only", default="", help="a pattern that the case's text must match")
    args = parser.parse_args()
    cases = [case for case in functions() if re.search(args.only, case[1])]
    failures = 0
    for name, function in cases:
        try:
            compare(args.tool, function, range(args.count))
        except (AssertionError, ValueError, tf.errors.OpError, subprocess.SubprocessError) as error:
            failures += 1
            print(f"{name}: {' '.join(str(error).split())[:400]}", flush=True)
    print(f"{len(cases)} cases, {failures} failures")
    return bool(failures) or not cases


if __name__ == "__main__":
    sys.exit(main())
