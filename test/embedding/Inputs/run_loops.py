"""Runs each loop of a file before and after a pass, for several numbers of steps.

Usage: run_loops.py FILE FLAG. Fails unless every stand-in runs once for each step, on that step's
data and in an allowed order, and the results and variables agree. Prints the order of three steps.
"""

import re
import subprocess
import sys
from collections import defaultdict
from typing import Any

from interpreter import Machine

STAGES = ("host", "forward", "core", "backward")

# (a, b, lag): stage a of step k comes before stage b of step k + lag.
ALLOWED_ORDER = [
    ("condition", "host", 0), ("host", "forward", 0), ("forward", "core", 0),
    ("core", "backward", 0), ("core", "host", 1), ("backward", "core", 1), ("backward", "host", 2),
]


def load(path: str, *flags: str) -> list[str]:
    command = ["tfc-opt", path, "-split-input-file", "-mlir-print-op-generic", *flags]
    return subprocess.check_output(command, text=True).split("// -----")


def execute(text: str, steps: int) -> tuple[Any, dict[str, list[int]]]:
    """All that must not change, and the times at which each stand-in ran on the first replica."""
    machine = Machine(text)
    results = machine.call("main", [steps])
    data, times = defaultdict(list), defaultdict(list)
    for time, (name, operands) in enumerate(machine.trace):
        data[name].append(operands)
        if name.endswith("/0"):
            times[name.removesuffix("/0")].append(time)
    return (results, machine.variables, data), times


def compare(before: str, after: str, steps: int) -> str:
    expected, _ = execute(before, steps)
    found, times = execute(after, steps)
    assert found == expected, f"{steps} steps:\n{expected}\n{found}"
    assert all(len(times[stage]) == steps for stage in STAGES), times
    for first, second, lag in ALLOWED_ORDER:
        assert all(a < b for a, b in zip(times[first], times[second][lag:])), (first, second, times)
    order = sorted((time, f"{stage[0].upper()}{step}")
                   for stage in STAGES for step, time in enumerate(times[stage]))
    return " ".join(name for _, name in order)


def main() -> None:
    path, flag = sys.argv[1:]
    for before, after in zip(load(path), load(path, flag), strict=True):
        orders = {steps: compare(before, after, steps) for steps in (0, 1, 2, 3, 7)}
        name = re.findall(r'sym_name = "(\w+)"', before)[0]
        print(f"{name}: {orders[3]}")


if __name__ == "__main__":
    main()
