"""Functions, GraphDefs and `compare` in real TensorFlow, which is imported before the library."""

import contextlib
import gc
import io
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import tensorflow as tf
import tfpasses
from google.protobuf import text_format
from tensorflow.core.protobuf import saved_model_pb2
from tfpasses.__main__ import main

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES, INPUTS = ROOT / "examples", ROOT / "test/formats/Inputs"
LOWER = "tfc-lower-einsum"
X = tf.constant([[1., 2.], [3., 4.]])
MATRIX = tf.TensorSpec([None, 2], name="x")


def concrete(function, *specs):
    return tf.function(function, autograph=False).get_concrete_function(*(specs or [MATRIX]))


def product(x, w):
    return tf.einsum("bi,ji->bj", x, w)


def executed_ops(function):
    graph = function.graph.as_graph_def()
    return {node.op for nodes in (graph.node, *(f.node_def for f in graph.library.function))
            for node in nodes}


class InScratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)


class Sources(InScratch):
    def test_function_shares_state_and_structure(self):
        w, calls, offset = tf.Variable(X), tf.Variable(0), tf.ones([200, 2])

        def function(x, more, flag):
            calls.assign_add(1)
            y = tf.cond(more["b"] > 0, lambda: product(x, w), lambda: -x)
            return {"y": y * more["a"] + offset[0], "rest": (None, tf.sparse.from_dense(x))}

        scalar = tf.TensorSpec([])
        old = concrete(function, MATRIX, {"b": scalar, "a": scalar}, True)
        new = tfpasses.rewrite(old, LOWER)
        self.assertNotIn("Einsum", executed_ops(new))
        self.assertIn("Einsum", executed_ops(old))
        w.assign(X * 2)
        more = {"a": tf.constant(3.), "b": tf.constant(1.)}
        result = new(X, more, True)
        np.testing.assert_allclose(result["y"], product(X, X * 2) * 3 + 1)
        np.testing.assert_allclose(tf.sparse.to_dense(result["rest"][1]), X)
        self.assertEqual(int(calls), 1)
        self.assertEqual(new.structured_outputs["y"].shape, old.structured_outputs["y"].shape)
        self.assertEqual({id(each) for each in new.variables}, {id(w), id(calls)})

    def test_function_keeps_keywords_gradients_and_effects(self):
        w = tf.Variable(X)
        old = concrete(lambda x: product(x, w))
        gradients = []
        for function in (old, tfpasses.rewrite(old, LOWER)):
            with tf.GradientTape() as tape:
                y = function(x=X)
            gradients.append(tape.gradient(y, w))
        np.testing.assert_allclose(*gradients)

        def negate(x):
            w.assign(-x)

        self.assertIsNone(tfpasses.rewrite(concrete(negate), "")(X))
        np.testing.assert_allclose(w, -X)

    def test_function_outlives_the_original_and_can_be_saved(self):
        root = tf.Module()
        root.w = tf.Variable(X)
        new = tfpasses.rewrite(concrete(lambda x: {"y": product(x, root.w)}), LOWER)
        gc.collect()
        tf.saved_model.save(root, "saved", new)
        self.assertNotIn("Einsum", tfpasses.describe("saved")["graphs"][0]["ops"])
        loaded = tf.saved_model.load("saved")
        for function in (new, concrete(lambda x: new(x)), tfpasses.rewrite(new, "cse"),
                         loaded.signatures["serving_default"]):
            np.testing.assert_allclose(function(x=X)["y"], product(X, X))

    def test_loaded_signatures(self):
        for path, key, x in ((EXAMPLES / "attention", "serving_default", tf.ones([1, 2, 8])),
                             (INPUTS / "session", "product", X)):
            loaded = tf.saved_model.load(str(path), ["serve", "cpu"] if key == "product" else None)
            old = loaded.signatures[key]
            new = tfpasses.rewrite(old, LOWER)
            self.assertNotIn("Einsum", executed_ops(new))
            np.testing.assert_allclose(new(x=x)["y"], old(x=x)["y"], atol=1e-5)

    def test_function_to_files(self):
        w = tf.Variable(X)
        old = concrete(lambda x: {"y": product(x, w)})
        loaded = tf.saved_model.load(str(tfpasses.rewrite(old, LOWER, "saved")))
        np.testing.assert_allclose(loaded.signatures["serving_default"](x=X)["y"], old(X)["y"])
        frozen = tf.compat.v1.GraphDef.FromString(tfpasses.rewrite(old, "", "f.pb").read_bytes())
        lowered = tfpasses.rewrite(frozen, LOWER)
        self.assertIn("Einsum", [node.op for node in frozen.node])
        self.assertNotIn("Einsum", [node.op for node in lowered.node])
        run = concrete(lambda x: tf.graph_util.import_graph_def(lowered, {"x": x}, ["Identity:0"]))
        np.testing.assert_allclose(run(X)[0], old(X)["y"])
        with self.assertRaisesRegex(tfpasses.Error, "writes a variable"):
            tfpasses.rewrite(concrete(w.assign_add), "", "state.pb")
        self.assertIn("Einsum", str(tfpasses.describe(old)))

    def test_tensorflow_keeps_its_own_mlir(self):
        text = tf.mlir.experimental.convert_function(concrete(lambda x: product(x, X)))
        self.assertNotIn("tf.Einsum", tfpasses.rewrite(text, LOWER))
        self.assertIn("tf.Einsum", tf.mlir.experimental.run_pass_pipeline(text, "cse"))


class Bridge(InScratch):
    def setUp(self):
        super().setUp()
        with tf.Graph().as_default() as graph:
            w, steps = tf.Variable(np.eye(2, dtype="float32"), name="w"), tf.Variable(0, name="n")

            @tf.function(jit_compile=True)
            def train(x):
                for _ in tf.range(3):
                    w.assign_sub(0.1 * tf.tanh(x @ w))
                if tf.reduce_sum(x) > 0:
                    steps.assign_add(1)
                return tf.reduce_sum(x @ w) + tf.cast(steps, tf.float32)

            tf.identity(train(tf.compat.v1.placeholder(tf.float32, [2, 2], "x")), "y")
            tf.compat.v1.global_variables_initializer()
        self.old = graph.as_graph_def()

    def losses(self, graph_def, updates=()):
        """The variables are shared by name, so the old graph can initialize them."""
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(self.old, name="old")
            session.run("old/init")
            tf.import_graph_def(graph_def, name="")
            return [session.run(["y:0", *updates], {"x:0": X.numpy() * sign})[0]
                    for sign in (1, -1, 1)]

    def check(self, new, updates=()):
        self.assertIn("XlaLaunch", str(new))
        np.testing.assert_allclose(self.losses(new, updates), self.losses(self.old), rtol=1e-6)

    def test_jit_graph(self):
        self.check(tfpasses.rewrite(self.old, "tfc-run-bridge"))

    def test_jit_function(self):
        Path("old.pb").write_bytes(self.old.SerializeToString())
        text = subprocess.check_output(
            "tfc-translate -graphdef-to-mlir -tf-output-arrays=y -tf-prune-unused-nodes old.pb"
            " -mlir-print-debuginfo | tfc-opt --tfc-run-bridge -mlir-print-debuginfo"
            " | tfc-translate -mlir-to-graphdef", shell=True, text=True)
        new = text_format.Parse(text, tf.compat.v1.GraphDef())
        result = next(node for node in new.node if node.op == "_Retval")
        result.op = "Identity"
        del result.attr["index"]
        updates = [node.name for node in new.node if node.op == "AssignVariableOp"]
        self.assertEqual(len(updates), 2)
        self.check(new, updates)

    def test_tpu_graph_imports(self):
        old = tf.compat.v1.GraphDef.FromString((EXAMPLES / "tpu_step.pb").read_bytes())
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(tfpasses.rewrite(old, "tfc-run-bridge{devices=TPU:0,TPU:1}"))
        self.assertEqual([op.type for op in graph.get_operations()].count("TPUExecute"), 2)


class Compare(InScratch):
    def check(self, status, text, *arguments):
        printed = io.StringIO()
        with mock.patch.object(sys, "argv", ["", "compare", "--runs=1", *map(str, arguments)]), \
                contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            found = main()
        self.assertRegex(printed.getvalue(), text)
        self.assertEqual(found, status, printed.getvalue())

    def save(self, name, function, *specs):
        tf.saved_model.save(tf.Module(), name, concrete(function, *specs))
        return name

    def test_rewritten_models(self):
        for old, pipeline, text in ((EXAMPLES / "attention", LOWER, "1 same"),
                                    (INPUTS / "session", LOWER, "(?s)train/count.*3 same")):
            self.check(0, text, old, tfpasses.rewrite(old, pipeline, old.name))
        self.check(0, "signatures: 2 same", INPUTS / "session", "session", "--tags=serve,cpu")
        self.check(2, "cannot load OLD", INPUTS / "session", "session", "--tags=absent")
        self.check(0, "output sparse.indices", INPUTS / "objects", INPUTS / "objects")

    def test_tolerance(self):
        old, new = self.save("old", lambda x: x), self.save("new", lambda x: x * 1.01)
        self.check(1, "relative 0.01;", old, new)
        self.check(0, "1 same", old, new, "--rtol=0.02")

    def test_what_cannot_be_compared(self):
        self.check(2, "OLD does not run.*TPU", *[EXAMPLES / "tpu_serving"] * 2)
        self.check(2, "NaNs", *[self.save("log", tf.math.log)] * 2)
        gather = self.save("gather", lambda i: tf.gather(X, i), tf.TensorSpec([9], tf.int64))
        self.check(0, "from 0 to 1", gather, gather)
        self.check(2, r"is not in \[0, 2\)", gather, gather, "--integers-below=50")
        upper = self.save("upper", tf.strings.upper, tf.TensorSpec([], tf.string, "s"))
        self.check(2, "takes strings", upper, upper)
        np.savez("words.npz", s="größe")
        self.check(0, "exactly", upper, upper, "--inputs=words.npz")
        endless = self.save("endless", lambda x: tf.while_loop(
            lambda x: tf.size(tf.where(x == x)) > 0, lambda x: [-x], [x]))
        self.check(2, "longer than --timeout", endless, endless, "--timeout=0.5")

    def test_signature_that_names_no_tensor(self):
        path = Path(self.save("damaged", tf.abs), "saved_model.pb")
        saved = saved_model_pb2.SavedModel.FromString(path.read_bytes())
        saved.meta_graphs[0].signature_def["serving_default"].outputs["z"].name = "absent:0"
        path.write_bytes(saved.SerializeToString())
        self.check(2, "OLD does not run.*absent", "damaged", "damaged")

    def test_narrow_floats(self):
        spec = tf.TensorSpec([4], tf.bfloat16, "x")
        self.check(1, r"bfloat16\[4\]: different: largest", self.save("old", tf.abs, spec),
                   self.save("new", lambda x: -tf.abs(x), spec))

    def test_graphs(self):
        for name, function in (("old", lambda x: tf.abs(x, "a") + 1),
                               ("new", lambda x: tf.abs(x, "a") + 2)):
            tf.io.write_graph(concrete(function).graph, ".", f"{name}.pbtxt")
        self.check(0, "output Identity", "old.pbtxt", tfpasses.rewrite("old.pbtxt", "", "old.pb"))
        self.check(1, "difference 1,", "old.pb", "new.pbtxt")
        self.check(0, "output a ", "old.pb", "new.pbtxt", "--fetch=a")
        self.check(1, "input a ", "old.pb", "new.pbtxt", "--feed=a")
        self.check(2, "absent", "old.pb", "new.pbtxt", "--fetch=absent")
        saved = self.save("saved", tf.abs)
        bare = tfpasses.rewrite(saved, "", "bare.pb")
        self.check(0, "serving_default", saved, bare)
        self.check(0, "serving_default", bare, saved)
        self.check(1, "only OLD has the input", saved, "old.pb")

    def test_lite_files(self):
        weights = tf.random.stateless_normal([64, 64], [1, 2])
        spec = tf.TensorSpec([None, 64], name="x")
        saved = self.save("saved", lambda x: x @ weights, spec)
        Path("old.tflite").write_bytes(tf.lite.TFLiteConverter.from_saved_model(saved).convert())
        tfpasses.rewrite("old.tflite", "tfc-quantize-weights", "new.tflite")
        self.check(0, "serving_default", saved, "old.tflite")
        self.check(1, "different: largest", "old.tflite", "new.tflite")
        self.check(0, "1 same", "old.tflite", "new.tflite", "--atol=0.5")
        negation = """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
          %0 = "tfl.neg"(%x) : (tensor<?xf32>) -> tensor<?xf32> return %0 : tensor<?xf32> }"""
        tfpasses.rewrite(negation, [], "bare.tflite")
        self.check(0, r"signature main\s+input arg0 float32\[3\]", "bare.tflite", "bare.tflite")


unittest.main()
