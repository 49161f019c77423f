"""Compares every shape function with TensorFlow's on generated instances.

Run it with a Python that has TensorFlow. Each instance is an op on concrete operands, of which both
sides see only a random part. A result is wrong if it contradicts TensorFlow's shape function or
what the CPU kernel returns, in its shape or in the integers that are tracked. The exit status is 1
if a result is wrong, or an op with a shape function was not compared.
"""

import argparse
import importlib
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instances import GENERATORS, Dice

# The oneDNN kernels abort on some valid operands, and this is read on import.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
import tensorflow as tf  # noqa: E402

import graphs  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
FAMILIES = ("array_ops", "domain_ops", "math_ops", "network_ops", "quantized_ops",
            "recurrent_ops", "state_ops", "xla_ops")
WITHOUT_KERNEL = ("TPU", "XlaReplicaId", "XlaSharding")
VERDICTS = ("same", "more precise", "less precise", "wrong")


@dataclass
class Case:
    op: str
    text: str
    inferred: list[Any]  # TensorFlow's shape for each result of the op.
    actual: list[Any]  # For each of those and then each view of values; empty without a kernel.


def ops_with_shape_functions(programs: Path) -> set[str]:
    page = subprocess.check_output([programs / "tfc-reference", "ops"], text=True)
    return set(re.findall(r"`tf\.(\w+)`", page.split("## Shape functions")[1].split("##")[0]))


def draw_case(name: str, index: int, seed: int) -> Case | None:
    """None for an instance that TensorFlow rejects."""
    dice = Dice(f"{seed} {name} {index}")
    instance = GENERATORS[name](dice, name)
    try:
        outputs = [] if name.startswith(WITHOUT_KERNEL) else graphs.run(instance)
    except tf.errors.OpError as error:
        lacks_kernel = re.search("only support|Placeholder|placeholder|OpKernel", error.message)
        if isinstance(error, tf.errors.InvalidArgumentError) and not lacks_kernel:
            return None
        outputs = []
    actual = [output.shape for output in outputs]
    with tf.Graph().as_default() as graph:
        try:
            results = graphs.build(instance, dice)
        except ValueError:
            return None
    viewed = []
    for result, output in zip(results, outputs):
        if output.dtype in (tf.int32, tf.int64, tf.bool) and output.shape.num_elements() <= 32:
            viewed.append(result)
            actual.append([int(value) + graphs.VIEW_OFFSET for value in output.numpy().flat])
    text = graphs.function_text(f"{name}_{index}", graph, results, viewed)
    return Case(name, text, [result.shape for result in results], actual)


def infer(tool: Path, cases: list[Case]) -> list[list[Any]]:
    """The shapes that each function returns after one run of the pass."""
    printed = subprocess.run([tool, "-tf-shape-inference"], text=True, check=True,
                             input="".join(case.text for case in cases) + graphs.FUNCTIONS_TEXT,
                             stdout=subprocess.PIPE)
    return [[tf.TensorShape(None if sizes == "*x" else
                            [None if size == "?" else int(size) for size in sizes.split("x")[:-1]])
             for sizes in re.findall(r" tensor<((?:[\d?*]+x)*)", line)]
            for line in re.findall(r"^ +return .* :(.*)", printed.stdout, re.M)[:len(cases)]]


def describes(shape: Any, sizes: Any) -> bool:
    return shape.rank is None or (shape.rank == len(sizes) and all(
        size in (None, actual) for size, actual in zip(shape, sizes)))


def judge(case: Case, ours: list[Any]) -> str:
    pairs = list(zip(ours, case.inferred))
    if not all(map(describes, ours, case.actual)):
        return "wrong"
    # Where TensorFlow's shape function contradicts its own kernel, the kernel is right.
    if not all(map(describes, case.inferred, case.actual)):
        return "more precise"
    if not all(mine.is_compatible_with(theirs) for mine, theirs in pairs):
        return "wrong"
    if all(mine == theirs for mine, theirs in pairs):
        return "same"
    is_better = all(mine.is_subtype_of(theirs) for mine, theirs in pairs)
    return "more precise" if is_better else "less precise"


def report(cases: list[Case], results: list[list[Any]], shown: list[str]) -> int:
    """Prints the counts, and returns that of the wrong results."""
    by_verdict: dict[str, Counter[str]] = {verdict: Counter() for verdict in VERDICTS}
    for case, ours in zip(cases, results, strict=True):
        verdict = judge(case, ours)
        by_verdict[verdict][case.op] += 1
        if verdict in shown and by_verdict[verdict][case.op] == 1:
            print(f"{verdict}: ours {list(map(str, ours))}, TensorFlow's "
                  f"{list(map(str, case.inferred))}, at run time {list(map(str, case.actual))}")
            print(case.text)
    print(f"{len(cases)} instances of {len({case.op for case in cases})} ops, "
          f"{sum(bool(case.actual) for case in cases)} of them also run on a kernel")
    for verdict, ops in by_verdict.items():
        names = " ".join(ops) if verdict in VERDICTS[2:] else ""
        print(f"{ops.total():7} {verdict}  {names}".rstrip())
    return by_verdict["wrong"].total()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", help="such as Conv2D; default: all")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin",
                        help="where tfc-opt and tfc-reference are; default: build/bin")
    parser.add_argument("--count", type=int, default=30, help="instances an op; default: 30")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="append", choices=VERDICTS, default=["wrong"],
                        help="also print each op's first instance with this verdict")
    args = parser.parse_args()

    for family in FAMILIES:
        importlib.import_module(family)
    wanted = set(args.ops) or ops_with_shape_functions(args.programs)
    cases = [case for name in sorted(wanted & GENERATORS.keys()) for index in range(args.count)
             if (case := draw_case(name, index, args.seed))]
    wrong = report(cases, infer(args.programs / "tfc-opt", cases), args.show)
    if missed := sorted(wanted - {case.op for case in cases}):
        print("not compared:", *missed)
    return 1 if wrong or missed else 0


if __name__ == "__main__":
    sys.exit(main())
