#!/usr/bin/env python3
"""Measures tfc-opt, beside TensorFlow if that is given, and writes tables and a plot."""

import argparse
import json
import os
import re
import resource
import statistics
import subprocess
import sys
from pathlib import Path

from report import Cost, Row, plot, tables
from workloads import TPU_BRIDGE, WORKLOADS

HERE = Path(__file__).resolve().parent
WEIGHTS_PER_OP = 100
LONG_RUN_SECONDS = 10  # TensorFlow does not repeat such a run.
MODELS = {
    "transformer.mlir": "func.func(tf-executor-to-functional-conversion),tf-shape-inference,"
    "func.func(tf-einsum)",
    "tpu_serving.mlir": "quant-convert-tpu-model-to-cpu,quant-cast-bf16-ops-to-f32",
    "embedding_loop.mlir": "func.func(tf-executor-to-functional-conversion),"
    "func.func(tf-rewrite-tpu-embedding-ops),func.func(tf-functional-to-executor-conversion),"
    "tf-executor-break-up-islands",
}


class Peer:
    def __init__(self, python: str, limit: int) -> None:
        self.limit = limit
        self.process = subprocess.Popen(
            [python, "-B", HERE / "peer.py"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            text=True)
        self.version = self.ask("")

    def ask(self, request: str) -> object:
        assert self.process.stdin and self.process.stdout
        print(request, end="", file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def cost(self, path: Path, pipeline: str) -> Cost | str:
        answer = self.ask(json.dumps([str(path), pipeline, self.limit]) + "\n")
        return Cost(*answer) if isinstance(answer, list) else str(answer)


def command(tool: str, path: Path, pipeline: str) -> list[str]:
    return [tool, str(path), f"--pass-pipeline=builtin.module({pipeline})", "-o", os.devnull]


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(run: list[str], wants_peak: bool) -> Cost:
    # A child's peak starts from that of its parent, so GNU time, which is small, stands between.
    # Its own start counts as a tenth of a short run, so the repeats go without it.
    prefix = ["time", "--format=%M"] if wants_peak else []
    before = child_seconds()
    report = subprocess.run(prefix + run, capture_output=True, text=True, check=True).stderr
    return Cost(child_seconds() - before, int(report.split()[-1]) * 1024 if wants_peak else 0)


def pass_share(tool: str, path: Path, pipeline: str) -> float:
    """The time of the passes alone, over that of parsing, verifying and printing."""
    flags = ["--mlir-timing", "--verify-each=false", "--mlir-disable-threading"]
    report = subprocess.run(
        command(tool, path, pipeline) + flags, capture_output=True, text=True, check=True).stderr
    times = re.findall(r"([\d.]+) \( *[\d.]+%\)  (\S.*)", report)
    floor = sum(float(time) for time, name in times if name in ("Parser", "Output"))
    passes = sum(
        float(time) for time, name in times if name not in ("Parser", "Output", "Rest", "Total"))
    return passes / floor if floor else 0


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))


def measure(
    args: argparse.Namespace, peer: Peer | None, row: Row, path: Path, pipeline: str
) -> Row:
    own: list[Cost] = []
    theirs: list[Cost] = []
    # They take turns, so that a slow spell of the machine hits both.
    while len(own) < args.repeats:
        own.append(cost_of(command(args.tool, path, pipeline), wants_peak=not own))
        is_long = theirs and theirs[0].seconds > LONG_RUN_SECONDS
        if peer and not isinstance(row.peer, str) and not is_long:
            row.peer = peer.cost(path, pipeline)
            if isinstance(row.peer, Cost):
                theirs.append(row.peer)
                row.peer = median_cost(theirs)
    row.own = median_cost(own)
    if row.size == args.table_size:
        row.pass_share = statistics.median(
            pass_share(args.tool, path, pipeline) for _ in range(args.repeats))
    print(row, file=sys.stderr)
    return row


def generated(folder: Path, name: str, size: int) -> Path:
    path = folder / f"{name}-{size}.mlir"
    if not path.exists():
        count = size * WEIGHTS_PER_OP if name == "bf16-weights" else size
        path.write_text(WORKLOADS[name].generate(count))
    return path


def reason_to_skip(smaller: Row, size: int, limit: int) -> str | None:
    """Why TensorFlow need not try `size`, going by its run on a smaller input."""
    if not isinstance(smaller.peer, Cost):
        return smaller.peer
    return f"over {limit} s" if smaller.peer.seconds * size / smaller.size >= limit else None


def measure_growth(args: argparse.Namespace, peer: Peer | None, name: str) -> list[Row]:
    rows: list[Row] = []
    for size in args.sizes:
        skipped = reason_to_skip(rows[-1], size, args.limit) if rows else None
        row = Row(name, size, Cost(0, 0), skipped)
        path = generated(args.output, name, size)
        rows.append(measure(args, peer, row, path, WORKLOADS[name].pipeline))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), help="which to run")
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--tensorflow", metavar="PYTHON", help="a Python that has TensorFlow")
    parser.add_argument("--bridge", metavar="FILE", type=Path, action="append", default=[],
                        help="a model of your own, to run the whole TPU bridge on")
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for TensorFlow's runs")
    parser.add_argument(
        "--sizes", type=lambda text: [int(size) for size in text.split(",")],
        default=[1_000, 10_000, 100_000, 1_000_000], help="numbers of ops")
    parser.add_argument("--table-size", type=int, default=100_000, help="the size to tabulate")
    parser.add_argument("--repeats", type=int, default=5, help="runs to take the median of")
    parser.add_argument("--output", type=Path, default=Path("build/bench"), help="for all files")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"no workload {unknown.pop()}; there are {', '.join(WORKLOADS)}")

    args.output.mkdir(parents=True, exist_ok=True)
    peer = Peer(args.tensorflow, args.limit) if args.tensorflow else None
    growth = {name: measure_growth(args, peer, name) for name in args.workloads}
    files = [(HERE.parent / "examples" / name, pipeline) for name, pipeline in MODELS.items()]
    files += [(path, TPU_BRIDGE) for path in args.bridge]
    models = [measure(args, peer, Row(path.name, 0, Cost(0, 0)), path, pipeline)
              for path, pipeline in files]

    peer_name = f"TensorFlow {peer.version}" if peer else ""
    text = tables(growth, models, args.table_size)
    (args.output / "tables.md").write_text(text)
    plot(growth, peer_name, args.output / "growth.png")
    print(text, f"The tables and growth.png are in {args.output}.", sep="\n")


if __name__ == "__main__":
    main()
