import concurrent.futures
import contextlib
import io
import json
import os
import pickle
import signal
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import tfpasses
from tfpasses import _capi

ROOT = Path(__file__).resolve().parents[3]
ATTENTION, TRANSFORMER = ROOT / "examples/attention", ROOT / "examples/transformer.mlir"
SESSION, SUM = ROOT / "test/formats/Inputs/session", ROOT / "test/formats/Inputs/sum.pbtxt"
LOWER = "tfc-lower-einsum"


def driver(*arguments):
    return subprocess.run(["tfc-opt", *arguments], check=True, capture_output=True).stdout


def files(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


class Api(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)

    def fails(self, pattern, *arguments, kind=tfpasses.Error, **options):
        with self.assertRaisesRegex(kind, pattern) as caught:
            tfpasses.rewrite(*arguments, **options)
        return caught.exception

    def test_writes_what_the_driver_writes(self):
        self.assertEqual(tfpasses.rewrite(ATTENTION, LOWER, "ours"), Path("ours"))
        driver(ATTENTION, f"--{LOWER}", "-o", "theirs")
        self.assertEqual(files("ours"), files("theirs"))
        for name in ("graph.pb", "graph.pbtxt"):
            driver(SUM, "-o", name)
            self.assertEqual(tfpasses.rewrite(SUM, [], f"our-{name}").read_bytes(),
                             Path(name).read_bytes())

    def test_paths_and_text_give_text(self):
        expected = driver(TRANSFORMER, f"--{LOWER}", "--cse").decode().strip()
        for source in (TRANSFORMER, str(TRANSFORMER), TRANSFORMER.read_text()):
            self.assertEqual(tfpasses.rewrite(source, [LOWER, "cse"]).strip(), expected)
        self.assertEqual(tfpasses.rewrite("func.func private @unused()", "symbol-dce").split(),
                         ["module", "{", "}"])

    def test_content_gives_its_own_kind(self):
        binary = tfpasses.rewrite(SUM, "", emit="graphdef")
        self.assertEqual(tfpasses.rewrite(binary, ""), binary)
        self.assertEqual(tfpasses.rewrite(SUM.read_text(), ""),
                         tfpasses.rewrite(binary, "", emit="graphdef-text"))
        bytecode = tfpasses.rewrite(TRANSFORMER, "", "model.mlirbc").read_bytes()
        self.assertTrue(tfpasses.rewrite(bytecode, LOWER).startswith(b"ML\xefR"))
        for source in (bytecode, "model.mlirbc"):
            self.assertEqual(tfpasses.rewrite(source, "", emit="mlir"),
                             tfpasses.rewrite(TRANSFORMER, ""))

    def test_model_through_text(self):
        text = tfpasses.rewrite(ATTENTION, "")
        tfpasses.rewrite(text, LOWER, "edited", base_model=ATTENTION)
        self.assertEqual(files("edited"), files(tfpasses.rewrite(ATTENTION, LOWER, "direct")))

    def test_every_meta_graph_or_the_chosen_one(self):
        for tags, left in (((), 0), ("train", 1)):
            tfpasses.rewrite(SESSION, LOWER, "new", tags=tags, overwrite=True)
            self.assertEqual(
                tfpasses.rewrite("new", "", tags=["serve", "cpu"]).count('"tf.Einsum"'), left)

    def test_outputs_are_protected(self):
        tfpasses.rewrite(ATTENTION, "", "new")
        self.fails("a SavedModel is there already", ATTENTION, "", "new")
        self.fails("input", "new", "", "new", overwrite=True)
        self.fails("cannot be written as a SavedModel", SUM, "", "bare", emit="saved-model")
        self.assertEqual(os.listdir(), ["new"])

    def test_dash_and_braces_are_names(self):
        for name in ("-", "{a}"):
            tfpasses.rewrite(SUM, "", name)
            self.assertIn("tf_executor.graph", tfpasses.rewrite(name, ""))

    def test_errors_have_the_diagnostics(self):
        self.fails("absent: error: cannot read", "absent", "")
        self.fails(LOWER, ATTENTION, "tfc-lower-einsun")
        self.fails("Keras", b"PK\x03\x04", "")
        self.fails("nest deeper", "module attributes {a.b = " + "[" * 100000, "")
        self.fails("neither text nor a model", b"module {\0}", "")
        self.fails("no such node", SUM, "", keep=["absent"])
        self.fails("node 'a\\?\\[2J'", 'node { name: "a\\033[2J" op: "Unheard" }', "")
        error = self.fails(":2:1: error: redefinition", "func.func private @f()\n" * 2, "")
        (diagnostic,) = pickle.loads(pickle.dumps(error)).diagnostics
        self.assertEqual(diagnostic.severity, "error")
        self.assertRegex("".join(diagnostic.notes), "^[^ ]*:1:1: note: see existing")

    def test_wrong_arguments(self):
        self.fails("not int", 3, "", kind=TypeError)
        self.fails("NUL", ATTENTION, "", "a\0b", kind=ValueError)
        self.fails("emit takes", ATTENTION, "", emit="onnx", kind=ValueError)
        self.fails("need an output", ATTENTION, "", emit="saved-model", kind=ValueError)
        self.fails("only to a SavedModel", ATTENTION, "", "a.pb", overwrite=True, kind=ValueError)
        self.fails("only to a model", TRANSFORMER, "", keep="x", kind=ValueError)
        self.fails("only to MLIR", SUM, "", "new", base_model=ATTENTION, kind=ValueError)

    def test_warnings_and_remarks(self):
        with self.assertWarnsRegex(tfpasses.ModelWarning, "has no variables") as caught:
            tfpasses.rewrite(ATTENTION, "", "bare.pb")
        self.assertEqual(caught.filename, __file__)
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            tfpasses.rewrite(SUM, LOWER)
        self.assertIn("remark: nothing to lower", printed.getvalue())
        heard = []
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tfpasses.rewrite(ATTENTION, [LOWER, LOWER], "bare.pb", on_diagnostic=heard.append)
        self.assertEqual([each.severity for each in heard], ["remark", "warning"])

    def test_interrupt_in_a_callback(self):
        read = _capi.StringRef.read

        def interrupted(piece):
            signal.raise_signal(signal.SIGINT)
            return read(piece)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        with mock.patch.object(_capi.StringRef, "read", interrupted):
            self.assertRaises(KeyboardInterrupt, tfpasses.rewrite, "module {}", "")

    def test_threads(self):
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            results = set(pool.map(tfpasses.rewrite, [ATTENTION] * 8, [LOWER] * 8))
        self.assertEqual(results, {tfpasses.rewrite(ATTENTION, LOWER)})

    def test_describe(self):
        for source in (ATTENTION, SUM, TRANSFORMER):
            self.assertEqual(tfpasses.describe(source),
                             json.loads(driver(source, "--tfc-describe=json")))
        for form in ("text", "dot"):
            self.assertEqual(tfpasses.describe(ATTENTION, form=form),
                             driver(ATTENTION, f"--tfc-describe={form}").decode())
        with self.assertRaisesRegex(tfpasses.Error, "absent"):
            tfpasses.describe(ATTENTION, signature="absent")

    def test_lite(self):
        model = ATTENTION.with_name("classifier.tflite")
        said = []
        small = tfpasses.rewrite(
            model.read_bytes(), "tfc-quantize-weights", on_diagnostic=said.append)
        self.assertEqual(small, driver(model, "--tfc-quantize-weights", "--emit=tflite"))
        self.assertIn("as int8", said[0].text)
        self.assertEqual(tfpasses.describe(small)["format"], "tflite")
        self.assertIn("tfl.conv_2d", tfpasses.rewrite(model, []))

    def test_passes(self):
        (entry,) = (each for each in tfpasses.passes() if each["name"] == "tf-einsum")
        self.assertEqual(entry["anchor"], "func.func")
        self.assertIn(entry["summary"], driver("--help-hidden").decode())


unittest.main()
