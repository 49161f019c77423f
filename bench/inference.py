#!/usr/bin/env python3
"""Measures what --tfc-optimize-for-inference gains. Run it with a Python that has TensorFlow.

`ops` counts the ops of three small Keras models, and compares their results. `gain` has TensorFlow
load and run a CNN and a transformer, on one thread. Times are CPU time, and old and new take turns.
The models have seeded random weights. They are made once, and stay in the output folder.
"""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from models import child_seconds, in_child, remove

import tensorflow as tf  # After the module that sets its log level.

layers = tf.keras.layers
Serve = Callable[[], Any]
FREE_OPS = {"Const", "Identity", "NoOp", "Placeholder", "ReadVariableOp"}


def residual_block() -> Any:
    image = tf.keras.Input((16, 16, 3))
    x = layers.ReLU()(layers.BatchNormalization()(layers.Conv2D(8, 3, padding="same")(image)))
    y = layers.DepthwiseConv2D(3, padding="same", use_bias=False)(x)
    y = layers.ReLU(6)(layers.BatchNormalization()(y))
    y = layers.BatchNormalization()(layers.Conv2D(8, 1, use_bias=False)(y))
    return tf.keras.Model(image, layers.Dense(10, "softmax")(layers.GlobalAvgPool2D()(x + y)))


def perceptron() -> Any:
    x = features = tf.keras.Input((32,))
    for _ in range(3):
        x = layers.Dropout(0.1)(layers.ReLU()(layers.BatchNormalization()(layers.Dense(64)(x))))
    return tf.keras.Model(features, layers.Dense(10)(x))


def small_mobilenet() -> Any:
    return tf.keras.applications.MobileNetV2((32, 32, 3), alpha=0.35, weights=None)


def mobilenet() -> Any:
    return tf.keras.applications.MobileNetV2(weights=None)


def transformer() -> Any:
    """An encoder of 4 layers, 256 wide, for 128 tokens."""
    tokens = tf.keras.Input((128,), dtype="int32")
    x = layers.Embedding(8000, 256)(tokens)
    for _ in range(4):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 64)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(256)(layers.Dense(1024, "gelu")(x)))
    return tf.keras.Model(tokens, layers.Dense(4)(layers.GlobalAvgPool1D()(x)))


def export(make: Callable[[], Any], path: Path) -> None:
    tf.keras.utils.set_random_seed(0)
    model = make()
    # As after training: scales of 1 and shifts of 0 would fold away.
    model.set_weights([w + np.random.uniform(-0.3, 0.3, w.shape) if w.ndim == 1 else w
                       for w in model.get_weights()])
    model.export(str(path), verbose=False)


def prepare(args: argparse.Namespace, make: Callable[[], Any]) -> tuple[Path, Path, float]:
    """The old model, the new one, and the seconds that the job took."""
    old, new = args.output / make.__name__, args.output / f"{make.__name__}_optimized"
    remove(new)
    if not old.exists():
        in_child(export, make, new)
        new.rename(old)
    start = child_seconds()
    subprocess.run([args.tool, old, "--tfc-optimize-for-inference", "-o", new], check=True,
                   capture_output=True)
    return old, new, child_seconds() - start


def sample(dtype: Any, shape: Any) -> Any:
    values = np.random.default_rng(0).uniform(0, 4, [1, *shape.as_list()[1:]])
    return values.astype(dtype.as_numpy_dtype)


def load_session(path: Path) -> Serve:
    """Runs the nodes of the graph, as TensorFlow Serving does."""
    config = tf.compat.v1.ConfigProto(
        intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    with tf.Graph().as_default():
        session = tf.compat.v1.Session(config=config)
        meta = tf.compat.v1.saved_model.load(session, ["serve"], str(path))
    (given,), (wanted,) = (meta.signature_def["serve"].inputs.values(),
                           meta.signature_def["serve"].outputs.values())
    value = sample(tf.as_dtype(given.dtype), tf.TensorShape(given.tensor_shape))
    return lambda: session.run(wanted.name, {given.name: value})


def load_python(path: Path) -> Serve:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    model = tf.saved_model.load(str(path))
    inputs = {name: tf.constant(sample(spec.dtype, spec.shape))
              for name, spec in model.signatures["serve"].structured_input_signature[1].items()}
    return lambda: model.signatures["serve"](**inputs)["output_0"].numpy()


def seconds(work: Serve) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def start_up(load: Callable[[Path], Serve], path: Path) -> tuple[float, float]:
    """Seconds to load, and for the first request, in which TensorFlow optimizes the graph."""
    loaded: list[Serve] = []
    return seconds(lambda: loaded.append(load(path))), seconds(loaded[0])


def latencies(load: Callable[[Path], Serve], paths: list[Path], requests: int) -> list[float]:
    servers = [load(path) for path in paths]
    turns = [[seconds(serve) for serve in servers] for _ in range(requests + 3)]
    return [statistics.median(column) for column in zip(*turns[3:])]


def relative_error(old: Path, new: Path) -> float:
    expected, found = load_session(old)(), load_session(new)()
    return float(np.abs(found - expected).max() / np.abs(expected).max())


def count_ops(tool: str, model: Path) -> int:
    frozen = model.with_suffix(".pb")
    subprocess.run(
        [tool, model, "--tfc-optimize-for-inference", "--emit=graphdef", "-o", frozen], check=True,
        capture_output=True)
    graph = tf.compat.v1.GraphDef.FromString(frozen.read_bytes())
    bodies = [graph.node, *(function.node_def for function in graph.library.function)]
    # Keras exports two signatures, and each has a copy of the ops.
    needed = tf.compat.v1.graph_util.extract_sub_graph(graph, ["StatefulPartitionedCall"])
    return sum(node.op not in FREE_OPS for body in [needed.node, *bodies[1:]] for node in body)


def report_ops(args: argparse.Namespace) -> None:
    print("| Model | Ops | Error | Job s |\n|---|--:|--:|--:|")
    for make in (residual_block, perceptron, small_mobilenet):
        old, new, job = prepare(args, make)
        print(f"| {make.__name__} | {count_ops(args.tool, old)} "
              f"| {in_child(relative_error, old, new):.1e} | {job:.2f} |", flush=True)


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file()) / 1e6


def report_gain(args: argparse.Namespace) -> None:
    print("| Model | Measure | Old | New |\n|---|---|--:|--:|")
    for make in (mobilenet, transformer):
        old, new, job = prepare(args, make)
        rows = {"Size, MB": [megabytes(old), megabytes(new)]}
        for name, load in (("Session", load_session), ("Python", load_python)):
            starts = np.median([[in_child(start_up, load, path) for path in (old, new)]
                                for _ in range(args.repeats)], axis=0)
            rows[f"{name}: load, s"], rows[f"{name}: first request, s"] = starts.T.tolist()
            rows[f"{name}: request, ms"] = [
                1000 * each for each in in_child(latencies, load, [old, new], args.requests)]
        for measure, (before, after) in rows.items():
            print(f"| {make.__name__} | {measure} | {before:.2f} | {after:.2f} |")
        print(f"| {make.__name__} | The job, s | | {job:.2f} |", flush=True)


def main() -> None:
    reports = {"ops": report_ops, "gain": report_gain}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("report", choices=reports)
    parser.add_argument("--tool", default="build/bin/tfc-opt", help="the driver")
    parser.add_argument("--repeats", type=int, default=3, help="loads to take the median of")
    parser.add_argument("--requests", type=int, default=50, help="requests to take the median of")
    parser.add_argument(
        "--output", type=Path, default=Path("build/bench/inference"), help="for all files")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    tf.get_logger().setLevel("ERROR")
    reports[args.report](args)


if __name__ == "__main__":
    main()
