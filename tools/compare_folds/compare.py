"""Compares every fold with TensorFlow's CPU kernel on generated constants.

Run it with a Python that has TensorFlow. Integers and moved data have to agree exactly. Computed
floats may round differently, but have the same NaNs, infinities and signs of zero. An op whose
kernel fails has to stay. The exit status is 1 if a fold is wrong, or an op with a fold was never
seen to agree.
"""

import argparse
import importlib
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np

import folds
import kernels
from instances import FLOATS, GENERATORS, Array, Dice, Instance, damage, type_name

ROOT = Path(__file__).resolve().parents[2]
FAMILIES = ("array_ops", "math_ops")
# Their operands are handles, which are never constants.
WITHOUT_CONSTANTS = {"TensorListElementShape", "VariableShape"}
ROUNDING_STEPS = 8
VERDICTS = {
    "same": "folded to what the kernel gives",
    "wide": "folded to what it gives in 64 bits, where it flushes, overflows or lacks the type",
    "unchecked": "folded, but the CPU has no kernel for the types",
    "fails": "stay, and the kernel fails or is missing",
    "declined": "stay, although the kernel runs",
    "invalid": "do not verify, although the kernel runs",
    "wrong": "disagree",
}


@dataclass
class Case:
    name: str
    instance: Instance
    dice: Dice
    expected: kernels.Outcome = kernels.FAILS
    text: str = ""
    ours: list[Array] | None = None
    verdict: str = ""


def ops_with_folds(programs: Path) -> set[str]:
    page = subprocess.check_output([programs / "tfc-reference", "ops"], text=True)
    return set(re.findall(r"`tf\.(\w+)`", page.split("## Folds")[1])) - WITHOUT_CONSTANTS


def draw_case(op: str, index: int, seed: int) -> Case:
    dice = Dice(f"{seed} {op} {index}")
    dice.allowed = kernels.allowed_types(op)
    instance = GENERATORS[op](dice, op)
    if dice.chance(0.25):
        damage(dice, instance)
    return Case(f"{op}_{index}", instance, dice)


def write_function(case: Case) -> str:
    """Results are unranked, or have the shapes that the kernel gave."""
    elements = kernels.result_types(case.instance)
    shapes = [None] * len(elements)
    if isinstance(case.expected, list) and (case.instance.needs_shapes or case.dice.chance()):
        shapes = [array.shape for array in case.expected]
    results = list(map(folds.tensor_type, elements, shapes))
    return folds.function_text(case.name, case.instance, results, case.dice)


def close(instance: Instance, ours: Array, theirs: Array) -> Array:
    limits = ml_dtypes.finfo(ours.dtype)
    mine, other = ours.astype(np.float64), theirs.astype(ours.dtype).astype(np.float64)
    slack = ROUNDING_STEPS * float(limits.eps) * np.maximum(np.abs(other), instance.scale)
    near = np.isfinite(mine) & np.isfinite(other) & (
        np.abs(mine - other) <= np.maximum(slack, float(limits.tiny)))
    signed = (np.signbit(mine) == np.signbit(other)) | instance.has_either_zero & ~np.signbit(mine)
    return np.where(mine == other, signed, near | np.isnan(mine) & np.isnan(other))


def agrees(instance: Instance, ours: Array, *opinions: Array) -> bool:
    """Whether each element agrees with one of the opinions."""
    alike = [theirs for theirs in opinions if theirs.shape == ours.shape]
    if ours.dtype != opinions[0].dtype or not alike:
        return False
    if type_name(ours) in FLOATS and instance.rounds:
        return bool(np.any([close(instance, ours, theirs) for theirs in alike], 0).all())
    if ours.dtype == object:
        return bool((ours == alike[0]).all())
    return any(ours.tobytes() == theirs.astype(ours.dtype).tobytes() for theirs in alike)


def has_extremes(arrays: list[Array]) -> bool:
    """Whether a narrow float is so small or large that the kernel may flush or overflow."""
    for array in arrays:
        if type_name(array) in FLOATS and array.dtype != np.float64:
            limits, sizes = ml_dtypes.finfo(array.dtype), np.abs(array.astype(np.float64))
            if np.any((sizes > 0) & (sizes <= float(limits.tiny)) |
                      np.isfinite(sizes) & (sizes >= float(limits.max) ** 0.5)):
                return True
    return False


def judge(case: Case, verifies: bool) -> str:
    if isinstance(case.expected, str):
        if case.ours is None:
            return "fails"
        return "unchecked" if case.expected == kernels.NO_KERNEL else "wrong"
    if case.ours is None:
        return "declined" if verifies else "invalid"
    pairs = zip(case.ours, case.expected, strict=True)
    return "same" if all(agrees(case.instance, *pair) for pair in pairs) else "wrong"


def ask_again_in_64_bits(cases: list[Case]) -> None:
    doubtful = [case for case in cases if case.ours and (
        case.verdict == "unchecked" or
        isinstance(case.expected, list) and case.verdict == "wrong" and
        has_extremes(case.instance.flat_operands() + case.ours))]
    outcomes = kernels.outcomes([kernels.widened(case.instance) for case in doubtful])
    for case, wide in zip(doubtful, outcomes, strict=True):
        if not case.ours or isinstance(wide, str):
            continue
        wide = [theirs.astype(ours.dtype) for ours, theirs in zip(case.ours, wide, strict=True)]
        if isinstance(case.expected, str):
            case.expected = wide
        opinions = zip(case.ours, case.expected, wide)
        case.verdict = "wide" if all(agrees(case.instance, *row) for row in opinions) else "wrong"


def difference(case: Case) -> str:
    if case.ours and isinstance(case.expected, list):
        for ours, theirs in zip(case.ours, case.expected):
            for index in list(np.ndindex(ours.shape)) if ours.shape == theirs.shape else []:
                if not agrees(case.instance, ours[*index, ...], theirs[*index, ...]):
                    return f"  at {index}: ours {ours[index]!r}, TensorFlow's {theirs[index]!r}"
    return f"  ours {case.ours}\n  TensorFlow's {case.expected}"


def report(cases: list[Case], shown: list[str], examples: int) -> None:
    by_verdict: dict[str, Counter[str]] = {verdict: Counter() for verdict in VERDICTS}
    for case in cases:
        by_verdict[case.verdict][case.instance.op] += 1
        if case.verdict in shown and by_verdict[case.verdict][case.instance.op] <= examples:
            print(f"{case.verdict}: {case.name} of {case.instance.operands} {case.instance.attrs}\n"
                  f"{difference(case)}\n{case.text}")
    print(f"{len(cases)} cases of {len({case.instance.op for case in cases})} ops")
    for verdict, ops in by_verdict.items():
        names = " ".join(f"{op}:{count}" for op, count in ops.items()) if verdict in shown else ""
        print(f"{ops.total():7} {verdict}: {VERDICTS[verdict]}  {names}".rstrip())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", help="such as Conv2D; default: all")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin",
                        help="where tfc-opt and tfc-reference are; default: build/bin")
    parser.add_argument("--count", type=int, default=100, help="cases an op; default: 100")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="append", choices=VERDICTS, default=["wrong"],
                        help="also print cases with this verdict")
    parser.add_argument("--examples", type=int, default=1, help="of each op; default: 1")
    args = parser.parse_args()

    np.seterr(all="ignore")
    for family in FAMILIES:
        importlib.import_module(family)
    wanted = set(args.ops) or ops_with_folds(args.programs)
    cases = [draw_case(op, index, args.seed) for op in sorted(wanted & GENERATORS.keys())
             for index in range(args.count)]
    for case, outcome in zip(cases, kernels.outcomes([case.instance for case in cases]),
                             strict=True):
        case.expected = outcome
        case.text = write_function(case)
    bodies = folds.canonicalize(args.programs / "tfc-opt", [case.text for case in cases])
    for case in cases:
        if case.name in bodies:
            case.ours = folds.returned_constants(bodies[case.name], case.instance)
        case.verdict = judge(case, case.name in bodies)
    ask_again_in_64_bits(cases)

    report(cases, args.show, args.examples)
    if lacking := sorted(wanted - GENERATORS.keys()):
        print("no generator:", *lacking)
    agreeing = {case.instance.op for case in cases if case.verdict == "same"}
    if unseen := sorted(wanted & GENERATORS.keys() - agreeing):
        print("never seen to agree:", *unseen)
    return 1 if lacking or unseen or any(case.verdict == "wrong" for case in cases) else 0


if __name__ == "__main__":
    sys.exit(main())
