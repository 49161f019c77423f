#!/usr/bin/env python3
"""Checks the growth of writing and of reading each format, in instructions and in memory."""

import argparse
import os
from pathlib import Path

from growth import MOST_INSTRUCTIONS, MOST_MEMORY, instructions, peak

TYPE = "tensor<2xf32>"
OPS_PER_FUNCTION = 10
# The dialect of each format's ops: a constant, an addition and a call.
TF = ('"tf.Const"() {{value = {value}}}', '"tf.AddV2"({x}, {y})',
      '"tf.PartitionedCall"({x}) {{f = @{f}}}')
LITE = ('"tfl.pseudo_const"() {{value = {value}}}',
        '"tfl.add"({x}, {y}) {{fused_activation_function = "NONE"}}',
        '"tf.If"(%true, {x}) {{then_branch = @{f}, else_branch = @{f}, is_stateless = false}}')
HLO = ('"stablehlo.constant"() {{value = {value}}}', '"stablehlo.add"({x}, {y})',
       '"func.call"({x}) {{callee = @{f}}}')
FORMATS = {"bytecode": TF, "graphdef": TF, "graphdef-text": TF, "tflite": LITE, "artifact": HLO}


def function(ops: tuple[str, str, str], name: str, size: int, callees: range) -> str:
    constant, add, call = ops
    lines = [f"func.func {'private ' * (name != 'main')}@{name}(%v0: {TYPE}) -> {TYPE} {{"]
    takes_flag = "%true" in call and len(callees) > 0
    if takes_flag:
        lines.append("%true = arith.constant dense<true> : tensor<i1>")
    for i in range(size // 2):
        value = f"dense<[{i}.0, 1.0]> : {TYPE}"
        lines += [f"%c{i} = {constant.format(value=value)} : () -> {TYPE}",
                  f"%v{i + 1} = {add.format(x=f'%v{i}', y=f'%c{i}')} : ({TYPE}, {TYPE}) -> {TYPE}"]
    for i, callee in enumerate(callees, size // 2):
        lines.append(f"%v{i + 1} = {call.format(x=f'%v{i}', f=f'f{callee}')}"
                     f" : ({'tensor<i1>, ' * takes_flag}{TYPE}) -> {TYPE}")
    return "\n".join([*lines, f"return %v{size // 2 + len(callees)} : {TYPE} }}\n"])


def module(ops: tuple[str, str, str], direction: str, size: int) -> str:
    if direction == "ops":
        return function(ops, "main", size, range(0))
    count = size // OPS_PER_FUNCTION
    is_chain = direction == "call depth"
    return function(ops, "main", 0, range(1 if is_chain else count)) + "".join(
        function(ops, f"f{i}", OPS_PER_FUNCTION, range(i + 1, min(i + 1 + is_chain, count)))
        for i in range(count))


def costs(args: argparse.Namespace, name: str, direction: str, size: int) -> list[float]:
    """The instructions and the memory of writing, and then those of reading."""
    source, file = args.output / "format.mlir", args.output / "format.out"
    source.write_text(module(FORMATS[name], direction, size))
    write = [args.tool, str(source), f"--emit={name}", "-o", str(file)]
    read = [args.tool, str(file), "--emit=mlir", "-o", os.devnull]
    return [measure([*command, "--mlir-disable-threading"])
            for command in (write, read) for measure in (instructions, peak)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("formats", nargs="*", default=list(FORMATS), help="which to run")
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--size", type=int, default=2000, help="the smaller size")
    parser.add_argument("--output", type=Path, default=Path("build/bench"), help="for all files")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    print("| Format | Grows in | Writing: instructions | Memory | Reading: instructions | Memory |"
          "\n| --- | --- |" + " --: |" * 4)
    is_linear = True
    for name in args.formats:
        for direction in ("ops", "functions", "call depth"):
            few, many = (costs(args, name, direction, size) for size in (args.size, 10 * args.size))
            factors = [large / small for small, large in zip(few, many)]
            print(f"| {name} | {direction} |", *(f"{each:.1f} |" for each in factors), flush=True)
            is_linear &= max(factors[::2]) <= MOST_INSTRUCTIONS
            is_linear &= max(factors[1::2]) <= MOST_MEMORY
    return not is_linear


if __name__ == "__main__":
    raise SystemExit(main())
