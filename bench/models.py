#!/usr/bin/env python3
"""Measures tfc-opt on whole models, beside TensorFlow. Run it with a Python that has TensorFlow.

Each of TensorFlow's runs is a child process, forked after the import, whose time and memory are
not counted. The models are made once and stay in the output folder, which needs 3 GB.
"""

import argparse
import functools
import multiprocessing
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from peer import memory

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools/lite_tables"))
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402
from library import Lite  # noqa: E402
from tensorflow.python.framework.convert_to_constants import (  # noqa: E402
    convert_variables_to_constants_v2)

Result = TypeVar("Result")


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: float


def make_mobilenet(path: Path) -> None:
    tf.keras.applications.MobileNetV2(weights=None).export(str(path), verbose=False)


def make_mobilenet_bf16(path: Path) -> None:
    tf.keras.mixed_precision.set_global_policy("mixed_bfloat16")
    make_mobilenet(path)


def make_frozen_mobilenet(path: Path) -> None:
    model = tf.keras.applications.MobileNetV2((96, 96, 3), 0.35, weights=None, classes=10)
    traced = tf.function(model).get_concrete_function(tf.TensorSpec([1, 96, 96, 3]))
    text = tf.mlir.experimental.convert_function(convert_variables_to_constants_v2(traced), "")
    path.write_text(re.sub(r"func\.func @\w+", "func.func @main", text, count=1))


def make_lite_mobilenet(path: Path) -> None:
    """With random batch norms too, so that no two constants are equal."""
    model = tf.keras.applications.MobileNetV2(weights=None)
    for weight in model.weights:
        if len(weight.shape) == 1:
            weight.assign(tf.random.uniform(weight.shape, 0.5, 1.5))
    path.write_bytes(tf.lite.TFLiteConverter.from_keras_model(model).convert())


def make_long_graph(path: Path) -> None:
    """25,000 layers of Const, MatMul, AddV2 and Relu."""
    graph = tf.compat.v1.GraphDef()
    graph.versions.producer = tf.version.GRAPH_DEF_VERSION

    def add(op: str, name: str, *inputs: str) -> Any:
        node = graph.node.add(name=name, op=op, input=inputs)
        node.attr["T" if inputs else "dtype"].type = tf.float32.as_datatype_enum
        return node

    last = add("Placeholder", "x")
    last.attr["shape"].shape.CopyFrom(tf.TensorShape([2, 2]).as_proto())
    for layer in range(25_000):
        weight = add("Const", f"weight{layer}")
        weight.attr["value"].tensor.CopyFrom(tf.make_tensor_proto([[layer, 1.0], [2.0, 3.0]]))
        product = add("MatMul", f"product{layer}", last.name, weight.name)
        total = add("AddV2", f"sum{layer}", product.name, last.name)
        last = add("Relu", f"relu{layer}", total.name)
    path.write_bytes(graph.SerializeToString())


def make_heavy_model(path: Path) -> None:
    """16 variables of 64 MiB."""
    root = tf.Module()
    root.weights = [tf.Variable(tf.random.uniform([4096, 4096])) for _ in range(16)]

    def serve(x: Any) -> Any:
        for weight in root.weights:
            x = tf.einsum("bi,ij->bj", x, weight)
        return x

    root.serve = tf.function(serve, input_signature=[tf.TensorSpec([None, 4096])])
    tf.saved_model.save(root, str(path), root.serve)


def make_heavy_graph(path: Path) -> None:
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None, 1024])
        for seed in range(25):
            x = tf.nn.relu(x @ np.random.default_rng(seed).random([1024, 1024], "float32"))
    path.write_bytes(graph.as_graph_def().SerializeToString())


def load_and_freeze(source: Path, target: Path) -> None:
    model = tf.saved_model.load(str(source))
    frozen = convert_variables_to_constants_v2(model.signatures["serving_default"])
    target.write_bytes(frozen.graph.as_graph_def().SerializeToString())


def import_and_export(source: Path, target: Path) -> None:
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(source.read_bytes()), name="")
    target.write_bytes(graph.as_graph_def().SerializeToString())


def load_and_save(source: Path, target: Path) -> None:
    model = tf.saved_model.load(str(source))
    tf.saved_model.save(model, str(target), model.signatures)


def convert_graph(source: Path, target: Path) -> None:
    graph = tf.compat.v1.GraphDef.FromString(source.read_bytes())
    target.write_text(tf.mlir.experimental.convert_graph_def(graph, pass_pipeline=""))


def lower_to_stablehlo(source: Path, target: Path) -> None:
    """The fewest of its passes that leave no tf op in a frozen model."""
    pipeline = ("func.func(tf-executor-to-functional-conversion),tf-shape-inference,canonicalize,"
                "xla-legalize-tf{legalize-chlo=true},canonicalize,hlo-legalize-to-stablehlo")
    text = tf.mlir.experimental.run_pass_pipeline(source.read_text(), pipeline, False)
    assert '"tf.' not in text
    target.write_text(text)


@functools.cache
def lite_library() -> Lite:
    return Lite()


def quantize_weights(source: Path, target: Path) -> None:
    """What its converter runs once a model is in the tfl dialect."""
    lite = lite_library()
    module = lite.read(source.read_bytes())
    lite.run(module, "tfl-prepare-quantize-dynamic-range")
    lite.run(module, "tfl-quantize", "enable-dynamic-range-quantization")
    lite.run(module, "tfl-post-quantize", "emit-quant-adaptor-ops")
    lite.run(module, "tfl-optimize-op-order")
    target.write_bytes(lite.write(module))


@dataclass(frozen=True)
class Task:
    make: Callable[[Path], None]
    flags: list[str]
    in_tensorflow: Callable[[Path, Path], None]
    suffix: str = ""


# TensorFlow's import of a graph infers shapes, so `graph-with-shapes` is the same work.
TASKS = {
    "mobilenet": Task(make_mobilenet, ["--tfc-tpu-to-cpu"], load_and_save),
    "mobilenet-bf16": Task(make_mobilenet_bf16, ["--tfc-tpu-to-cpu"], load_and_save),
    "inference": Task(make_mobilenet, ["--tfc-optimize-for-inference"], load_and_freeze),
    "weights": Task(make_heavy_graph, ["--emit=graphdef"], import_and_export, ".pb"),
    "graph": Task(make_long_graph, ["--emit=mlir"], convert_graph, ".pb"),
    "graph-with-shapes": Task(
        make_long_graph, ["--tf-shape-inference", "--emit=mlir"], convert_graph, ".pb"),
    "heavy": Task(make_heavy_model, ["--tfc-lower-einsum"], load_and_save),
    "stablehlo": Task(make_frozen_mobilenet, ["--tfc-to-stablehlo"], lower_to_stablehlo, ".mlir"),
    "int8": Task(make_lite_mobilenet, ["--tfc-quantize-weights"], quantize_weights, ".tflite"),
}


def in_child(function: Callable[..., Result], *arguments: object) -> Result:
    # This process runs no op itself: TensorFlow's threads would not survive a fork.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        return child.submit(function, *arguments).result()


def tensorflow_cost(task: Task, source: Path, target: Path) -> Cost:
    # Forgets the peak so far.
    Path("/proc/self/clear_refs").write_text("5")
    before, cpu, wall = memory("VmRSS"), time.process_time(), time.perf_counter()
    task.in_tensorflow(source, target)
    return Cost(time.process_time() - cpu, time.perf_counter() - wall, memory("VmHWM") - before)


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def own_cost(tool: str, task: Task, source: Path, target: Path) -> Cost:
    # A child's peak starts from that of its parent, so GNU time, which is small, stands between.
    command = ["time", "--format=%M", tool, str(source), *task.flags, "-o", str(target)]
    cpu, wall = child_seconds(), time.perf_counter()
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return Cost(child_seconds() - cpu, time.perf_counter() - wall, int(report.split()[-1]) * 1024)


def floor_seconds(tool: str, task: Task, source: Path, target: Path) -> float:
    """For text, that of parsing and printing it. For any other input, that of copying it."""
    if task.suffix == ".mlir":
        return own_cost(tool, replace(task, flags=[]), source, target).cpu_seconds
    before = child_seconds()
    subprocess.run(["cp", "-r", source, target], check=True)
    return child_seconds() - before


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def medians(costs: list[Cost]) -> Cost:
    return Cost(*(statistics.median(column) for column in zip(*costs)))


def measure(args: argparse.Namespace, task: Task) -> tuple[Cost, Cost, float]:
    source = args.output / (task.make.__name__.removeprefix("make_") + task.suffix)
    target = args.output / "result"
    remove(target)
    if not source.exists():
        in_child(task.make, target)
        target.rename(source)
    own, theirs = [], []
    # They take turns, so that a slow spell of the machine hits both.
    for _ in range(args.repeats):
        own.append(own_cost(args.tool, task, source, target))
        remove(target)
        theirs.append(in_child(tensorflow_cost, task, source, target))
        remove(target)
    floor = floor_seconds(args.tool, task, source, target)
    return medians(own), medians(theirs), floor


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help="which to run")
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    parser.add_argument(
        "--output", type=Path, default=Path("build/bench/models"), help="for all files")
    args = parser.parse_args()
    if unknown := set(args.tasks) - set(TASKS):
        parser.error(f"no task {unknown.pop()}; there are {', '.join(TASKS)}")

    lite_library()  # Finding its symbols counts as part of the import.
    args.output.mkdir(parents=True, exist_ok=True)
    print("| Task | Floor s | tfc-opt s | TensorFlow s | Speed-up | By wall time | tfc-opt MB "
          "| TensorFlow MB |\n| --- |" + " --: |" * 7, flush=True)
    for name in args.tasks:
        own, theirs, floor = measure(args, TASKS[name])
        print(f"| {name} | {floor:.2f} | {own.cpu_seconds:.2f} | {theirs.cpu_seconds:.2f} "
              f"| {theirs.cpu_seconds / own.cpu_seconds:.1f} "
              f"| {theirs.wall_seconds / own.wall_seconds:.1f} "
              f"| {own.peak_bytes / 1e6:.0f} | {theirs.peak_bytes / 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    main()
