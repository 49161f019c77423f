"""What the tfl ops are. Counts and kinds are read off the verifier's complaints, a one-op model
is exported to see its options table, and `cse` shows whether it is pure."""

import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import flatbuffers

from library import Lite
from schema_facts import ENUMS, SCHEMA, TABLES, make

KINDS = {  # The start of an attribute's constraint, as the verifier words it.
    "bool": "bool", "32-bit signless integer": "i32", "64-bit signless integer": "i64",
    "32-bit float array": "[f32]", "32-bit float": "f32", "64-bit integer array": "[i64]",
    "string": "string", "unit": "unit", "constant vector": "elements", "any type": "type",
    "Tensor type": "type", "lstm_kernel": "lstm_kernel_type_attr", "mirror_pad": "mirror_pad_attr",
    "A string attribute representation of compiled bytes": "const_bytes",
    "Sparsity": "sparsity_parameter",
}
FAILED = 255


class Op(NamedTuple):
    name: str
    code: int | None
    options: str
    counts: dict[str, str]  # Of regions, results and operands. `*` follows the least of a list.
    has_syntax: bool
    is_pure: bool
    attrs: dict[str, str]  # Without the derived ones.


def one_op_model(code: int, operands: int, results: int, options: str) -> bytes:
    """Every tensor has rank 4. The op's results are unused."""
    count = operands + results
    op = make("Operator", inputs=list(range(operands)), outputs=list(range(operands, count)))
    if options:
        op.builtinOptionsType, op.builtinOptions = ENUMS["BuiltinOptions"][options], make(options)
    tensors = [make("Tensor", shape=[1] * 4, type=ENUMS["TensorType"]["INT32"])] * count
    graph = make(
        "SubGraph", name="main", tensors=tensors, inputs=op.inputs, outputs=[], operators=[op])
    codes = [make("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127))]
    model = make(
        "Model", version=3, operatorCodes=codes, subgraphs=[graph], buffers=[make("Buffer")])
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def in_child(probe: Callable[[], int]) -> int:
    """A probe's small number, or FAILED when TensorFlow fails or crashes."""
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        try:
            os._exit(probe())
        finally:
            os._exit(FAILED)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status if status >= 0 else FAILED


class Prober:
    def __init__(self, lite: Lite) -> None:
        self.lite = lite

    def complaint(self, op: str) -> str:
        try:
            self.lite.read(f"func.func @f(%a: tensor<*xf32>) {{\n{op}\nreturn\n}}".encode())
        except ValueError as error:
            return str(error).split("note:")[0]
        return ""

    def count(self, name: str, what: str, known: dict[str, str]) -> str:
        def fits(number: int) -> bool:
            n = {key: int(value.rstrip("*")) for key, value in known.items()} | {what: number}
            regions = f"({','.join(['{}'] * n['region'])})" if n["region"] else ""
            values = ", ".join(["%a"] * n.get("operand", 0))
            operands, results = (
                ", ".join(["tensor<*xf32>"] * n.get(key, 0)) for key in ("operand", "result"))
            said = self.complaint(f'"{name}"({values}) {regions} : ({operands}) -> ({results})')
            return not re.search(
                rf"op (requires|expected) (zero|one|a single|\d+)( or more)? {what}", said)

        least = next(number for number in range(64) if fits(number))
        return f"{least}{'*' * fits(least + 1)}"

    def kind(self, name: str, attr: str) -> str:
        said = self.complaint(f'"{name}"() {{{attr} = affine_map<() -> ()>}} : () -> () ]')
        constraint = said.partition("constraint: ")[2]
        return next((kind for start, kind in KINDS.items() if constraint.startswith(start)), "")

    def operators(self, model: bytes, *passes: str) -> list[Any]:
        module = self.lite.read(model)
        for name in passes:
            self.lite.run(module, name)
        written = SCHEMA["ModelT"].InitFromPackedBuf(self.lite.write(module), 0)
        return written.subgraphs[0].operators or []

    def op(self, name: str, attrs: list[str]) -> Op:
        counts: dict[str, str] = {}
        for what in ("region", "result", "operand"):  # The verifier's order.
            counts[what] = self.count(name, what, counts)
        kinds = {attr: kind for attr in attrs if (kind := self.kind(name, attr))}
        code = ENUMS["BuiltinOperator"].get(name.removeprefix("tfl.").upper())
        has_syntax = "no custom assembly" not in self.complaint(f"{name} ]")
        if code is None or name in ("tfl.custom", "tfl.if", "tfl.while", "tfl.call_once"):
            return Op(name, code, "", counts, has_syntax, False, kinds)
        wanted = {attr for attr in kinds if not attr.endswith("intermediate") and attr != "qtype"}
        tables = ENUMS["BuiltinOptions"]
        fitting = [table for table in tables
                   if wanted and wanted <= {field.name for field in TABLES.get(table, [])}]
        operands, results = (
            1 if "*" in counts[what] else int(counts[what]) for what in ("operand", "result"))
        models = [one_op_model(code, operands, results, table) for table in fitting or [""]]
        numbers = (in_child(lambda: int(self.operators(m)[0].builtinOptionsType))
                   for m in models)
        number = next(number for number in numbers if number != FAILED)
        options = next(table for table, value in tables.items() if value == number)
        is_pure = in_child(lambda: len(self.operators(models[0], "cse"))) == 0
        return Op(name, code, options.replace("NONE", ""), counts, has_syntax, is_pure, kinds)
