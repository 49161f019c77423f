#!/usr/bin/env python3
"""Counts the instructions and the memory of each workload at one size and at ten times that.

Unlike times, these do not depend on caches or on other work. It needs valgrind.
"""

import argparse
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from run import command, cost_of, generated
from workloads import WORKLOADS

MOST_INSTRUCTIONS, MOST_MEMORY = 11, 12


def instructions(run: list[str]) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no",
               f"--cachegrind-out-file={os.devnull}"]
    report = subprocess.run(counter + run, capture_output=True, text=True, errors="replace",
                            check=True).stderr
    return int(re.findall(r"I +refs: +([\d,]+)", report)[0].replace(",", ""))


def peak(run: list[str]) -> float:
    return cost_of(run, wants_peak=True).peak_bytes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), help="which to run")
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--size", type=int, default=2000, help="the smaller size")
    parser.add_argument("--output", type=Path, default=Path("build/bench"), help="for all files")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)

    def growth(name: str) -> tuple[float, float]:
        paths = [generated(args.output, name, size) for size in (args.size, 10 * args.size)]
        pipeline = WORKLOADS[name].pipeline
        few, many = (instructions([*command(args.tool, path, pipeline), "--mlir-disable-threading"])
                     for path in paths)
        less, more = (peak(command(args.tool, path, pipeline)) for path in paths)
        return many / few, more / less

    print("| Workload | Instructions | Memory |\n| --- | --: | --: |")
    is_linear = True
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, (work, memory) in zip(args.workloads, pool.map(growth, args.workloads)):
            print(f"| {name} | {work:.1f} | {memory:.1f} |", flush=True)
            is_linear &= work <= MOST_INSTRUCTIONS and memory <= MOST_MEMORY
    return not is_linear


if __name__ == "__main__":
    raise SystemExit(main())
