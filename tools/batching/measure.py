"""Has concurrent callers use a model before and after --tfc-add-batching, in both loaders.

Run it with a Python that has TensorFlow. The exit status is 1 if a caller gets a wrong answer, or
if no requests share a batch.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")  # Read on import.

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

v1 = tf.compat.v1
ROOT = Path(__file__).resolve().parents[2]
WIDTH, LAYERS, TOLERANCE = 1024, 4, 1e-4
Serve = Callable[[Any], Any]


def initial_weights() -> list[Any]:
    return list(np.random.default_rng(0).normal(0, WIDTH**-0.5, (LAYERS, WIDTH, WIDTH)))


def predict(x: Any, weights: list[Any]) -> dict[str, Any]:
    for weight in weights:
        x = tf.tanh(x @ weight)
    # One number is drawn for each run, so requests that get the same one shared a batch.
    return {"y": x, "run": tf.fill(tf.shape(x)[:1], tf.random.uniform([], dtype=tf.float64))}


def save_objects(path: Path) -> None:
    root = tf.Module()
    root.weights = [tf.Variable(value, dtype=tf.float32) for value in initial_weights()]
    serve = tf.function(lambda x: predict(x, root.weights), autograph=False)
    spec = tf.TensorSpec([None, WIDTH], name="x")
    tf.saved_model.save(root, str(path), serve.get_concrete_function(spec))


def save_session(path: Path) -> None:
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [None, WIDTH])
        weights = [v1.Variable(value, dtype=tf.float32, use_resource=False)
                   for value in initial_weights()]
        outputs = predict(x, weights)
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(path), {"x": x}, outputs)


def loaders(path: Path) -> Iterator[tuple[str, Serve]]:
    model = tf.saved_model.load(str(path))
    yield "Python", lambda x: model.signatures["serving_default"](x=tf.constant(x))
    with v1.Session(graph=tf.Graph()) as session:
        signature = v1.saved_model.load(session, ["serve"], str(path)).signature_def[
            "serving_default"]
        fetches = {key: info.name for key, info in signature.outputs.items()}
        yield "session", lambda x: session.run(fetches, {signature.inputs["x"].name: x})


def measure(serve: Serve, requests: list[Any], callers: int) -> tuple[float, int, float]:
    """Requests a second, the number of runs, and the largest error against numpy."""
    serve(requests[0])
    with ThreadPoolExecutor(callers) as pool:
        start = time.perf_counter()
        answers = list(pool.map(serve, requests))
        rate = len(requests) / (time.perf_counter() - start)
    expected = np.concatenate(requests)
    for weight in initial_weights():
        expected = np.tanh(expected @ weight)
    error = np.abs(np.concatenate([answer["y"] for answer in answers]) - expected).max()
    if any(len(answer["y"]) != len(x) for answer, x in zip(answers, requests)):
        error = np.inf
    return rate, len({float(answer["run"][0]) for answer in answers}), float(error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callers", type=int, default=16)
    parser.add_argument("--requests", type=int, default=800)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/tfc-opt")
    arguments = parser.parse_args()
    tf.get_logger().setLevel("ERROR")
    random = np.random.default_rng(1)
    requests = [random.normal(size=(1 + i % 3, WIDTH)).astype("float32")
                for i in range(arguments.requests)]
    failed = False
    print("| Model | Loader | Runs before | Runs after | Requests/s before | Requests/s after "
          "| Largest error after |\n|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, save in (("TF2", save_objects), ("TF1", save_session)):
            old, new = Path(scratch, name), Path(scratch, f"{name}_batched")
            save(old)
            subprocess.run([arguments.tool, old, "--tfc-add-batching", "-o", new], check=True)
            before = [measure(serve, requests, arguments.callers) for _, serve in loaders(old)]
            for (loader, serve), (old_rate, old_runs, _) in zip(loaders(new), before):
                rate, runs, error = measure(serve, requests, arguments.callers)
                print(f"| {name} | {loader} | {old_runs} | {runs} | {old_rate:.0f} | {rate:.0f} "
                      f"| {error:.0e} |")
                failed |= not error <= TOLERANCE or runs >= old_runs
    sys.exit(failed)


if __name__ == "__main__":
    main()
