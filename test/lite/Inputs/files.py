"""Files that only another program writes: odd ones keep their meaning, and bad ones are refused.
With `--keep FOLDER` it only writes them there, as seeds for the fuzzer."""

import io
import random
import struct
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

from flat import BUILTINS, decode, encode

SEEDS = Path(sys.argv.pop()) if "--keep" in sys.argv else None
INT64, STRING, INT16, INT8 = 4, 5, 7, 9


def tensor(name, shape=(2,), **fields):
    return {"name": name, "shape": list(shape), **fields}


def code(name, **fields):
    return {"builtin_code": BUILTINS.index(name), **fields}


def identity(name):
    return {"name": name, "tensors": [tensor("a")], "inputs": [0], "outputs": [0]}


def model(builtin="ADD", weights=None, op=None, graph=None, **fields):
    """y = builtin(x, w)"""
    subgraph = {
        "tensors": [tensor("x"), weights or tensor("w", buffer=1), tensor("y")], "inputs": [0],
        "outputs": [2], "operators": [{"inputs": [0, 1], "outputs": [2], **(op or {})}]}
    return {"version": 3, "operator_codes": [code(builtin)],
            "subgraphs": [subgraph | (graph or {}), *fields.pop("others", [])],
            "buffers": [{}, {"data": struct.pack("<2f", 1, 2)}], **fields}


def signature(key, subgraph=0, ends=(0, 2), name="in"):
    return {"signature_key": key, "subgraph_index": subgraph,
            "inputs": [{"name": name, "tensor_index": ends[0]}],
            "outputs": [{"name": "out", "tensor_index": ends[1]}]}


def with_archive(data, is_appended=False):
    file = io.BytesIO(b"" if is_appended else data)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog")
    return data * is_appended + file.getvalue()


def run(source, *flags):
    data = source if isinstance(source, bytes) else encode(source)
    if SEEDS:
        (SEEDS / f"{len(list(SEEDS.iterdir()))}.tflite").write_bytes(data)
    tool = "build-fuzz/bin/tfc-opt" if SEEDS else "tfc-opt"
    return subprocess.run([tool, *flags], input=data, capture_output=True, timeout=120)


class Kept(unittest.TestCase):
    def again(self, source, warning=""):
        """The file after a round trip, which is the same through text."""
        done = run(source, "--emit=tflite")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(warning.encode(), done.stderr)
        self.assertEqual(bool(warning), bool(done.stderr))
        self.text = run(source, "--mlir-print-debuginfo").stdout
        self.assertEqual(run(self.text, "--emit=tflite").stdout, done.stdout)
        self.bytes, self.model = done.stdout, decode(done.stdout)
        return self.model["subgraphs"][0]

    def metadata(self):
        return {entry["name"]: bytes(self.model["buffers"][entry["buffer"]]["data"])
                for entry in self.model["metadata"]}

    def test_fields_that_are_no_attributes(self):
        options = "AddOptions", {"pot_scale_int16": False}
        graph = self.again(model(op={"builtin_options": options}))
        self.assertEqual(graph["operators"][0]["builtin_options"], options)

    def test_ops_without_a_row(self):
        for builtin, options in (("L2_POOL_2D", ("Pool2DOptions", {"padding": 1, "stride_w": 2})),
                                 ("ADD", ("AddOptions", {"fused_activation_function": 77}))):
            graph = self.again(model(builtin, op={"builtin_options": options}))
            self.assertIn(b'"tfl.builtin"', self.text)
            self.assertEqual(graph["operators"][0]["builtin_options"], options)
        self.again(model() | {"operator_codes": [{"builtin_code": 900, "version": 7}]})
        self.assertEqual(self.model["operator_codes"],
                         [{"deprecated_builtin_code": 127, "builtin_code": 900, "version": 7}])

    def test_composites_follow_their_subgraphs(self):
        def options(index):
            return "StableHLOCompositeOptions", {
                "name": "a.b", "decomposition_subgraph_index": index, "composite_attributes": [200]}

        graph = self.again(model(
            "STABLEHLO_COMPOSITE", op={"builtin_options_2": options(1)},
            others=[identity("inner"), identity("entry")],
            signature_defs=[signature("a"), signature("b", 2, (0, 0))]))
        self.assertEqual(graph["operators"][0]["builtin_options_2"], options(2))
        self.assertEqual(self.model["subgraphs"][2]["name"], "inner")

    def test_scales_that_fit_no_type(self):
        for kind, size, scales in ((INT64, 16, [0.5]), (INT8, 2, [0.0]), (INT16, 4, [1.0, 2.0])):
            quantization = {"scale": scales, "zero_point": [0]}
            graph = self.again(model(
                weights=tensor("w", type=kind, buffer=1, quantization=quantization),
                buffers=[{}, {"data": bytes(range(size))}]))
            self.assertEqual(graph["tensors"][1]["type"], kind)
            self.assertEqual(graph["tensors"][1]["quantization"], quantization)

    def test_names(self):
        tensors = [tensor("a,b"), tensor("w", buffer=1), tensor("")]
        graph = self.again(model(graph={"tensors": tensors},
                                 others=[identity("main"), identity(""), identity("main")]))
        self.assertEqual([each["name"] for each in graph["tensors"]], ["a,b", "w", ""])
        self.assertEqual([each["name"] for each in self.model["subgraphs"]],
                         ["main", "main_1", "fn_2", "main_2"])
        tensors = [tensor("x"), tensor("p"), tensor("q")]
        graph = self.again(model("TOPK_V2", op={"inputs": [0, 0], "outputs": [1, 2]},
                                 graph={"tensors": tensors, "outputs": [0]}))
        self.assertEqual([each["name"] for each in graph["tensors"]], ["x", "p", "q"])

    def test_signatures(self):
        self.again(model(others=[identity("other")], signature_defs=[signature("k", 1, (0, 0))]))
        self.assertEqual(self.model["signature_defs"][0]["subgraph_index"], 1)
        self.again(model(signature_defs=[signature("a"), signature("b")]))
        self.assertEqual([s["signature_key"] for s in self.model["signature_defs"]], ["a", "b"])

    def test_default_shape(self):
        first = tensor("x", [4, 2], shape_signature=[-1, 2])
        graph = self.again(model(graph={"tensors": [first, tensor("w", buffer=1), tensor("y")]}))
        self.assertEqual(graph["tensors"][0]["shape"], [4, 2])

    def test_memory_without_a_value(self):
        scaled = {"scale": [0.5], "zero_point": [0]}
        for fields in ({}, {"is_variable": True, "type": INT8, "quantization": scaled}):
            tensors = [tensor("a", **fields), tensor("b", **fields), tensor("y")]
            source = model(graph={"tensors": tensors, "inputs": []})
            graph = decode(run(source, "--canonicalize", "--cse", "--emit=tflite").stdout)
            first, second, _ = graph["subgraphs"][0]["tensors"]
            self.assertEqual(second.get("is_variable"), fields.get("is_variable"))
            self.assertNotIn("data", graph["buffers"][first.get("buffer", 0)])

    def test_variable_that_is_an_input(self):
        tensors = [tensor("x", is_variable=True), tensor("w", buffer=1), tensor("y")]
        self.assertTrue(self.again(model(graph={"tensors": tensors}))["tensors"][0]["is_variable"])

    def test_versions_do_not_fall(self):
        self.again(model(operator_codes=[code("ADD", version=4)],
                         metadata=[{"name": "min_runtime_version", "buffer": 2}],
                         buffers=[{}, {"data": bytes(8)}, {"data": b"2.10.0"}]))
        self.assertEqual(self.model["operator_codes"][0]["version"], 4)
        self.assertEqual(self.metadata()["min_runtime_version"], b"2.10.0".ljust(16, b"\0"))

    def test_attached_files(self):
        for is_appended in (False, True):
            self.again(with_archive(encode(model()), is_appended))
            archive = zipfile.ZipFile(io.BytesIO(self.bytes))
            self.assertEqual(archive.read("labels.txt"), b"cat\ndog")
            self.assertEqual(archive.start_dir, int.from_bytes(self.bytes[-6:-2], "little"))

    def test_shape_of_an_old_reshape(self):
        options = "ReshapeOptions", {"new_shape": [2]}
        graph = self.again(model("RESHAPE", op={"inputs": [0], "builtin_options": options}))
        shape = graph["tensors"][graph["operators"][0]["inputs"][1]]
        self.assertEqual(self.model["buffers"][shape["buffer"]]["data"], [2, 0, 0, 0])

    def test_nothing_goes_in_silence(self):
        self.again(model(metadata=[{"name": "debug_metadata"}]), "debug_metadata is dropped")
        self.again(model(metadata=[{"name": "a"}, {"name": "a"}]), "an earlier one has its name")
        self.again(model(metadata_buffer=[1]), "metadata_buffer is dropped")
        self.again(encode(model()) + b"junk", "bytes after the model are dropped")
        self.again(model(graph={"inputs": [0, 1]}), "its data are dropped")
        self.again(model(op={"custom_options": [1]}), "its custom options are dropped")


class Refused(unittest.TestCase):
    def test_each_fault(self):
        many = [tensor("t", [1] * 4000)] * 4000
        sizes = [tensor("t", [1] * (i % 40) + [16384], buffer=1) for i in range(40)]
        strings = struct.pack("<4i", 2, 16, 15, 17) + b"a"
        edges = {"metadata": [{"name": "model_control_dependencies", "buffer": 2}],
                 "buffers": [{}, {"data": bytes(8)}, {"data": [1, 1, 1, 0, 0]}]}
        archive = with_archive(encode(model()))
        for source, message in (
                (encode(model())[:-20], "model.buffers[1]"),
                (model(version=2), "schema version is 2"),
                (model(subgraphs=[]), "no subgraph"),
                (model(op={"inputs": [0, 9]}),
                 "subgraph 0, operator 0 ('ADD'): there is no tensor 9, but only 3"),
                (model(op={"opcode_index": 1}), "no op code 1"),
                (model(op={"inputs": [0, 2]}), "tensor 2 ('y') is read before this computes it"),
                (model(op={"outputs": [0]}), "is already an input or an output"),
                (model(op={"builtin_options_type": 250}), "an unknown kind of table"),
                (model(op={20: 1}), "operators[0] has a field 20"),
                (model("CALL", op={"builtin_options": ("CallOptions", {"subgraph": 5})}),
                 "no subgraph 5"),
                (model(weights=tensor("w", buffer=7)), "tensor 1 ('w'): there is no buffer 7"),
                (model(weights=tensor("w", [3], buffer=1)), "8 bytes of data"),
                (model(weights=tensor("w", [-1])), "a size is -1"),
                (model(weights=tensor("w", [1 << 30] * 3)), "more elements than can be counted"),
                (model(weights=tensor("w", type=99)), "its type 99 is unknown"),
                (model(weights=tensor("w", quantization={"details": ("CustomQuantization", {})})),
                 "has `details`"),
                (model(weights=tensor("w", type=STRING, buffer=1), buffers=[{}, {"data": strings}]),
                 "its data are not 2 strings"),
                (model(buffers=[{}, {"offset": 1 << 40, "size": 8}]), "lie outside the file"),
                (model(signature_defs=[signature("a", 3)]), "signature 0: there is no subgraph 3"),
                (model(signature_defs=[signature("a", ends=(1, 2))]), "no further input"),
                (model(signature_defs=[signature("a"), signature("b", name="other")]),
                 "with one that has other names"),
                (model(**edges), "model_control_dependencies is damaged"),
                (model(graph={"tensors": many}), "describes more than its size allows"),
                (model(graph={"tensors": sizes, "inputs": [], "operators": [],
                              "outputs": list(range(40))}, buffers=[{}, {"data": bytes(65536)}]),
                 "shares its data so often"),
                (archive.replace(b"PK\1\2", b"PK\1\3"), "ZIP archive at its end is damaged"),
                (archive[:-36] + b"\xf0\xff\xff\xff" + archive[-32:], "end is damaged"),
                (archive[:-22] + b"PK\6\7" + bytes(16) + archive[-22:], "ZIP64")):
            with self.subTest(message):
                done = run(source, "--emit=tflite")
                self.assertEqual((done.returncode, done.stdout), (1, b""))
                self.assertEqual(done.stderr.count(b"<stdin>: error: "), 1)
                self.assertIn(message.encode(), done.stderr)

    @unittest.skipIf(SEEDS, "no seeds")
    def test_random_damage(self):
        chance, good = random.Random(0), run(model(), "--emit=tflite").stdout
        for _ in range(150):
            data = bytearray(good)
            for _ in range(chance.randint(1, 3)):
                data[chance.randrange(8, len(data))] = chance.choice([0, 1, 4, 127, 255])
            done = run(bytes(data), "--emit=tflite")
            self.assertEqual(done.returncode, b"error: " in done.stderr, done.stderr)


unittest.main(argv=sys.argv[:1])
