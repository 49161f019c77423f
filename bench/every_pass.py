#!/usr/bin/env python3
"""Checks the growth of every pass: on its own lit test, with the functions or the ops repeated, and
on the workloads that grow in operands, call depth and variables.

Instructions are counted only where ten times the input takes over nine times as long, since that
needs valgrind and is slow.
"""

import argparse
import functools
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from enlarge import DIRECTIONS, enlarge
from growth import MOST_INSTRUCTIONS, MOST_MEMORY, instructions
from run import child_seconds
from workloads import WORKLOADS

ROOT = Path(__file__).resolve().parents[1]
COMMON = ["--allow-unregistered-dialect", "--mlir-disable-threading"]
GENERIC = ["--mlir-print-op-generic", "--mlir-print-local-scope"]
SHARED = {"operands": "wide-op", "call-depth": "call-depth", "variables": "bridge-layers"}
# These passes take what another has made.
MAKERS = {
    "hlo-legalize-to-stablehlo": "stablehlo-legalize-to-hlo",
    "tf-executor-tpu-v1-island-inlining": "tf-executor-tpu-v1-island-outlining",
    "tf-xla-call-module-deserialization": "tf-xla-call-module-serialization",
}
RUN_LINE = r"RUN: tfc-opt %s ([^|>%\n]*?)(?: -o | 2?>|\||$)"
SUSPECT_TIME = 9
SECONDS_ALLOWED = 120


def output_of(tool: str, text: str, flags: list[str]) -> str:
    return subprocess.run([tool, *COMMON, *GENERIC, *flags], input=text, capture_output=True,
                          text=True, errors="replace").stdout


def runs_of(name: str) -> Iterator[tuple[Path, list[str]]]:
    """The tests that run the pass, with their flags. Its own comes first."""
    tests = sorted(ROOT.glob("test/*/*.mlir"),
                   key=lambda path: (path.stem != name.replace("-", "_"), path))
    for path in tests:
        text = path.read_text(errors="replace").replace("\\\n// RUN:", "")
        for flags in re.findall(RUN_LINE, text, re.MULTILINE):
            if re.search(rf"(?:^--?| --?|[(,]){name}(?![\w-])", flags):
                yield path, [flag for flag in shlex.split(flags)
                             if not re.match("--?(split-input|verify-diag|mlir-|emit)", flag)]


def sample_of(tool: str, name: str) -> tuple[str, list[str]] | None:
    """The largest module of a test that the pass accepts, and changes if it changes any."""
    for path, flags in runs_of(name):
        accepted = []
        for part in path.read_text().split("// -----"):
            module = output_of(tool, part, [])
            if module.startswith('"builtin.module"') and (after := output_of(tool, module, flags)):
                accepted.append((after != module, module.count("\n"), module))
        if accepted:
            return max(accepted)[2], flags
    return None


@functools.cache
def shared_texts(direction: str, size: int) -> tuple[str, str]:
    generate = WORKLOADS[SHARED[direction]].generate
    return generate(size), generate(10 * size)


def made_from(tool: str, texts: tuple[str, str], flags: list[str]) -> tuple[str, str] | None:
    """What a pass makes of the two, unless one result is far from ten times the other."""
    small, large = (output_of(tool, text, flags) for text in texts)
    return (small, large) if 5 * len(small) < len(large) < 11 * len(small) else None


def cost(command: list[str]) -> tuple[float, int, int] | None:
    """Seconds, peak memory and the size of the output with its messages. None if it is refused."""
    limit = ["prlimit", f"--cpu={SECONDS_ALLOWED}", "time", "--format=%M"]
    before = child_seconds()
    done = subprocess.run(limit + command, capture_output=True, text=True, errors="replace")
    if done.returncode > 1:
        raise TimeoutError
    if done.returncode:
        return None
    written = Path(command[-1]).stat().st_size + len(done.stderr)
    return child_seconds() - before, int(done.stderr[-20:].split()[-1]), written


def growth(args: argparse.Namespace, label: str, texts: tuple[str, str], flags: list[str]) -> str:
    paths = [args.output / f"{label}-{size}.mlir" for size in ("small", "large")]
    for path, text in zip(paths, texts):
        path.write_text(text)
    results = [path.with_suffix(".out") for path in paths]
    commands = [[args.tool, str(path), *COMMON, *flags, "-o", str(result)]
                for path, result in zip(paths, results)]
    try:
        small, large = map(cost, commands)
    except TimeoutError:
        return "FAILS: it crashes or takes too long"
    verdict = "refused"
    if small and large:
        time, memory = large[0] / small[0], large[1] / small[1]
        work = 0.0
        if time > SUSPECT_TIME and not args.times_only:
            work = instructions(commands[1]) / instructions(commands[0])
        verdict = f"{large[0]:.2f} s, time {time:.1f}, memory {memory:.1f}"
        verdict += f", instructions {work:.1f}" if work else ""
        # A callee that is copied for each of its callers grows with both.
        copying = 1.0
        if large[2] > 11 * small[2]:
            added = [done[2] - len(text) for done, text in zip((small, large), texts)]
            copying = (added[1] / added[0] if added[0] > 0 else large[2] / small[2]) / 10
            verdict += f", added output {10 * copying:.0f}"
        if work > MOST_INSTRUCTIONS * copying or memory > MOST_MEMORY * copying:
            return "FAILS: " + verdict
    for path in paths + results:
        path.unlink(missing_ok=True)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    every = re.findall(r"^### ([\w-]+)", (ROOT / "docs/passes.md").read_text(), re.MULTILINE)
    parser.add_argument("passes", nargs="*", default=every, help="which to run")
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--lines", type=int, default=2000, help="the smaller size")
    parser.add_argument("--directions", nargs="*", default=[*DIRECTIONS, *SHARED],
                        help="how the input grows")
    parser.add_argument("--times-only", action="store_true", help="count no instructions")
    parser.add_argument("--output", type=Path, default=Path("build/bench/every_pass"),
                        help="keeps the inputs that fail")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    fails = False
    for name in args.passes:
        sample = sample_of(args.tool, MAKERS.get(name, name))
        module, flags = sample or ("", [f"--{name}"])
        for direction in args.directions:
            if direction in SHARED:
                texts: tuple[str, str] | None = shared_texts(direction, args.lines)
            else:
                texts = enlarge(module, direction, args.lines) if sample else None
            if texts and name in MAKERS:
                texts = made_from(args.tool, texts, flags)
            if texts:
                verdict = growth(args, f"{name}-{direction}", texts,
                                 [f"--{name}"] if name in MAKERS else flags)
                print(f"{name} in {direction}: {verdict}", flush=True)
                fails |= verdict.startswith("FAILS")
    return fails


if __name__ == "__main__":
    raise SystemExit(main())
