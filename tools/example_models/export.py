#!/usr/bin/env python3
"""Writes the models of examples/ and of the tests. Their weights are seeded and random.

    python tools/example_models/export.py

Needs a Python that has TensorFlow. Run it from the project's root.
"""

import multiprocessing
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1


def weights(*shape: int) -> Any:
    return tf.Variable(tf.random.normal(shape, stddev=0.3))


def save(path: Path, state: list[Any], **signatures: Any) -> None:
    root = tf.Module()
    root.state = state
    for name, function in signatures.items():
        setattr(root, name, function)
    tf.saved_model.save(root, str(path), signatures)


def attention(path: Path) -> None:
    query, key, value = (weights(8, 2, 4) for _ in range(3))

    def attend(x: Any) -> Any:
        q, k, v = (tf.einsum("btd,dnh->btnh", x, w) for w in (query, key, value))
        scores = tf.nn.softmax(tf.einsum("btnh,bsnh->bnts", q, k) / 2)
        return {"y": tf.einsum("bnts,bsnh->btnh", scores, v)}

    spec = tf.TensorSpec([None, None, 8], name="x")
    save(path, [query, key, value], serving_default=tf.function(attend, input_signature=[spec]))


def classifier(path: Path) -> None:
    kernel, bias, dense = weights(3, 3, 3, 4), weights(4), weights(4, 2)
    requests = tf.Variable(0, name="requests")
    mean, offset, scale = (weights(4) for _ in range(3))
    variance = tf.Variable(tf.random.uniform([4], 0.5, 2))

    def classify(image: Any) -> Any:
        x = tf.nn.bias_add(tf.nn.conv2d(image, kernel, 1, "SAME"), bias)
        x = tf.nn.relu(tf.nn.batch_normalization(x, mean, variance, offset, scale, 1e-3))
        return {"scores": tf.nn.softmax(tf.reduce_mean(x, [1, 2]) @ dense)}

    def count() -> Any:
        return {"requests": requests.assign_add(1)}

    spec = tf.TensorSpec([None, 8, 8, 3], name="image")
    save(path, [kernel, bias, dense, mean, variance, offset, scale, requests],
         classify=tf.function(classify, input_signature=[spec]),
         count=tf.function(count, input_signature=[]))


def lite_classifier(path: Path) -> None:
    shapes = [3, 3, 8, 16], [16], [64, 32], [32], [32, 4]
    kernel, bias, hidden, offset, last = (tf.random.normal(shape, stddev=0.3) for shape in shapes)

    def classify(image: Any) -> Any:
        features = tf.nn.relu(tf.nn.conv2d(image, kernel, 2, "SAME") + bias)
        inner = tf.nn.relu(tf.reshape(features, [-1, 64]) @ hidden + offset)
        return {"scores": tf.nn.softmax(inner @ last)}

    root = tf.Module()
    root.classify = tf.function(classify)
    traced = root.classify.get_concrete_function(tf.TensorSpec([None, 4, 4, 8], name="image"))
    path.write_bytes(tf.lite.TFLiteConverter.from_concrete_functions([traced], root).convert())


def nested_jit(path: Path) -> None:
    w1, w2, calls = weights(8, 16), weights(16, 4), tf.Variable(0)

    def project(x: Any) -> Any:
        return tf.nn.relu(x @ w1)

    compiled_project = tf.function(project, jit_compile=True)

    def head(x: Any) -> Any:
        calls.assign_add(1)
        return compiled_project(x) @ w2

    def predict(x: Any) -> Any:
        return {"y": tf.function(head, jit_compile=True)(x), "hidden": compiled_project(x)}

    spec = tf.TensorSpec([None, 8], name="x")
    save(path, [w1, w2, calls], predict=tf.function(predict, input_signature=[spec]))


def batch_serving(path: Path) -> None:
    w, b = weights(8, 4), weights(4)
    batched = tf.nondifferentiable_batch_function(2, 8, 1000, allowed_batch_sizes=[2, 4, 8])
    logits = batched(lambda x: x @ w + b)

    def score(x: Any) -> Any:
        return {"scores": tf.nn.softmax(logits(x))}

    def classify(x: Any) -> Any:
        return {"classes": tf.argmax(logits(x), -1)}

    traced = tf.function(input_signature=[tf.TensorSpec([None, 8], name="x")])
    save(path, [w, b], score=traced(score), classify=traced(classify))


def tpu_serving(path: Path) -> None:
    w, spec = weights(8, 4), tf.TensorSpec([None, 8], name="x")

    def dense(x: Any) -> Any:
        return tf.cast(tf.nn.relu(tf.cast(x, tf.bfloat16) @ tf.cast(w, tf.bfloat16)), tf.float32)

    def rewritten(x: Any) -> Any:
        return v1.tpu.rewrite(dense, [x])

    on_tpu = tf.function(rewritten).get_concrete_function(spec)

    def call_tpu(x: Any) -> Any:
        return tf.raw_ops.TPUPartitionedCall(
            args=[x, *on_tpu.captured_inputs], Tout=[tf.float32], f=on_tpu,
            device_ordinal=tf.raw_ops.TPUOrdinalSelector())[0]

    def serve(x: Any) -> Any:
        v1.get_default_graph().watch_variable(w)  # TPUPartitionedCall hides the capture.
        return {"y": tf.nondifferentiable_batch_function(1, 8, 1000)(call_tpu)(x)}

    save(path, [w], serve=tf.function(serve, input_signature=[spec]))


def tpu_step(path: Path) -> None:
    """A session's graph, which trains one layer on two replicas."""
    with tf.Graph().as_default() as graph:
        w = v1.get_variable("w", [4, 2], initializer=v1.ones_initializer(), use_resource=True)

        def step(x: Any) -> Any:
            loss = tf.reduce_sum(tf.nn.relu(x @ w))
            update = w.assign_sub(v1.tpu.cross_replica_sum(tf.gradients(loss, w)[0]))
            with tf.control_dependencies([update]):
                return tf.identity(loss)

        shards = [[v1.placeholder(tf.float32, [8, 4], name)] for name in ("x0", "x1")]
        tf.add_n([losses[0] for losses in v1.tpu.replicate(step, shards)], "loss")
    path.write_bytes(graph.as_graph_def().SerializeToString(deterministic=True))


def objects(path: Path) -> None:
    """Variables of many types, a constant, an asset, a table, and functions of every kind."""
    root, note = tf.Module(), Path(tempfile.mkdtemp(), "note.txt")
    note.write_text("kept\n")
    root.inner = tf.Module()
    root.inner.parent, root.note = root, tf.saved_model.Asset(str(note))
    root.inner.count = tf.Variable(7, name="count")
    root.words = tf.Variable([b"a", b"", b"\xff\x00"], shape=[None], name="words")
    root.flags = tf.Variable([True, False], name="flags")
    root.half = tf.Variable([1.5, -2], dtype=tf.bfloat16, name="half")
    root.table = tf.lookup.experimental.MutableHashTable(tf.int64, tf.int64, 0)
    offset = tf.constant(np.arange(200, dtype="int32"))

    def step(pair: Any) -> Any:
        return {"sum": root.inner.count.assign_add(pair["a"] + pair["b"] + offset[1])}

    def describe() -> Any:
        return {"note": tf.io.read_file(root.note), "words": root.words.read_value()}

    def spread(x: Any) -> Any:
        return {"sparse": tf.sparse.from_dense(x)}

    number = tf.TensorSpec([], tf.int32)
    root.step = tf.function(step, input_signature=[{"a": number, "b": number}])
    root.describe = tf.function(describe, input_signature=[])
    root.spread = tf.function(spread, input_signature=[tf.TensorSpec([2], name="x")])
    root.twice = tf.function(lambda n: root.step({"a": n, "b": n}), input_signature=[number])
    root.look_up = tf.function(
        lambda key: root.table.lookup(key), input_signature=[tf.TensorSpec([], tf.int64)])
    root.negate = tf.function(lambda x: -x)
    for dtype in (tf.int32, tf.float32):
        root.negate.get_concrete_function(tf.TensorSpec([], dtype))
    tf.saved_model.save(
        root, str(path), {"describe": root.describe, "spread": root.spread, "twice": root.twice})


def tunable(path: Path) -> None:
    """Two signatures share a weight. A function that is no signature writes what one reads."""
    root = tf.Module()
    root.table = tf.Variable(tf.random.normal([32, 16]), name="table")
    root.gain = tf.Variable(2.0, name="gain")
    traced = tf.function(input_signature=[tf.TensorSpec([None], tf.int32, "ids")])
    root.set_gain = tf.function(
        lambda gain: root.gain.assign(gain), input_signature=[tf.TensorSpec([])])
    tf.saved_model.save(root, str(path), {
        "plain": traced(lambda ids: {"rows": tf.gather(root.table, ids)}),
        "scaled": traced(lambda ids: {"rows": tf.gather(root.table, ids) * root.gain})})


def count_up(shape: Any, dtype: Any, partition_info: Any) -> Any:
    first = partition_info.var_offset[1]
    return np.arange(8, dtype="float32").reshape(2, 4)[:, first:first + shape[1]]


def session(path: Path) -> None:
    """TensorFlow 1: reference variables, a partitioned one, a loop, two meta graphs."""
    v1.disable_eager_execution()
    v1.disable_control_flow_v2()
    v1.disable_resource_variables()
    x = v1.placeholder(tf.float32, [None, 2], "x")
    w = v1.get_variable(
        "w", [2, 4], initializer=count_up,
        partitioner=v1.fixed_size_partitioner(2, axis=1))
    steps = v1.Variable(3, name="steps")
    y = tf.einsum("bi,ij->bj", x, tf.convert_to_tensor(w))
    looped = v1.while_loop(lambda i, h: i < steps, lambda i, h: (i + 1, -h), (0, x))[1]
    define, builder = v1.saved_model.predict_signature_def, v1.saved_model.Builder(str(path))
    counting = {"count": define({"x": x}, {"steps": v1.assign_add(steps, 1)})}
    with v1.Session() as running:
        running.run(v1.global_variables_initializer())
        builder.add_meta_graph_and_variables(running, ["train"], counting)
    builder.add_meta_graph(["serve", "cpu"], {
        "product": define({"x": x}, {"y": y}), "loop": define({"x": x}, {"h": looped})})
    builder.save()


MODELS: dict[str, Callable[[Path], None]] = {
    "examples/attention": attention,
    "examples/classifier": classifier,
    "examples/classifier.tflite": lite_classifier,
    "examples/nested_jit": nested_jit,
    "examples/batch_serving": batch_serving,
    "examples/tpu_serving": tpu_serving,
    "examples/tpu_step.pb": tpu_step,
    "test/formats/Inputs/objects": objects,
    "test/formats/Inputs/session": session,
    "test/inference/Inputs/tunable": tunable,
}


def build(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    tf.random.set_seed(0)
    MODELS[str(path)](path)
    # Git keeps no empty folder.
    if (path / "assets").exists() and not any((path / "assets").iterdir()):
        (path / "assets").rmdir()


def main() -> None:
    # Each in a process of its own, since the switches for TensorFlow 1 are global.
    for name in MODELS:
        process = multiprocessing.get_context("fork").Process(target=build, args=(Path(name),))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"{name} failed")


if __name__ == "__main__":
    main()
