"""The tables and enums of .tflite files. TensorFlow's builders and readers are called with
recorders; nothing is read from its sources."""

import inspect
import re
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import Mock

(SOURCE,) = Path(sys.prefix).glob(
    f"lib/python3.{sys.version_info.minor}/site-packages/tensorflow/lite/python/"
    "schema_py_generated.py")
SCHEMA = runpy.run_path(str(SOURCE))  # Much quicker than importing TensorFlow.
# The readers return an enum as a bare number. The first pattern that fits `Table.field` names it.
ENUM_OF = {
    r"Stablehlo.*\.padding": "",
    r".*\.padding": "Padding",
    r".*\.fused_activation_function": "ActivationFunctionType",
    r".*\.(custom_options|composite_attributes)_format": "CustomOptionsFormat",
    r".*\.weights_format": "FullyConnectedOptionsWeightsFormat",
    r".*\.kernel_type": "LSTMKernelType",
    r"MirrorPadOptions\.mode": "MirrorPadMode",
    r"DimensionMetadata\.format": "DimensionType",
    r"DimensionMetadata\.array_\w+_type": "SparseIndexVector",
    r"QuantizationParameters\.details_type": "QuantizationDetails",
    r"Operator\.builtin_options_type": "BuiltinOptions",
    r"Operator\.builtin_options_2_type": "BuiltinOptions2",
    r"(LSHProjectionOptions\.|.*\.compare_)type": "",
    r".*\.\w*type": "TensorType",
}


class Field(NamedTuple):
    slot: int
    name: str
    kind: str  # A scalar, `string`, `union` or a table.
    is_vector: bool
    enum: str
    default: float


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])|(?<=Options)(?=2)", "_", name).lower()


def offset_kind(table: str, field: str) -> tuple[str, bool]:
    """What a reader does with a field shows what the field is."""
    reader = SCHEMA[table]()
    reader._tab = Mock(Pos=0, Bytes=bytes(64), **{
        f"{name}.return_value": 4 for name in ("Offset", "Vector", "Indirect", "Get")})
    is_vector = bool(inspect.signature(method := getattr(reader, field)).parameters)
    value = method(0) if is_vector else method()
    calls = {name: arguments for name, arguments, _ in reader._tab.mock_calls}
    if "Union" in calls or "String" in calls:
        return "union" if "Union" in calls else "string", is_vector
    return calls["Get"][0].name if "Get" in calls else type(value).__name__, is_vector


def fields(table: str) -> Iterator[Field]:
    for adder in (name for name in SCHEMA if re.fullmatch(rf"{table}Add[A-Z]\w*", name)):
        SCHEMA[adder](recorder := Mock(), 0)
        ((call, (slot, _, default), _),) = recorder.mock_calls
        kind, is_vector = call.removeprefix("Prepend").removesuffix("Slot").lower(), False
        name = adder.removeprefix(f"{table}Add")
        if kind == "uoffsettrelative":
            kind, is_vector = offset_kind(table, name)
        enums = (enum for pattern, enum in ENUM_OF.items()
                 if "int" in kind and re.fullmatch(pattern, f"{table}.{snake(name)}"))
        yield Field(slot, snake(name), kind, is_vector, next(enums, ""), default)


CLASSES = {name: value for name, value in SCHEMA.items() if inspect.isclass(value)}
TABLES = {
    name: list(fields(name)) for name, value in CLASSES.items() if hasattr(value, "GetRootAs")}
ENUMS: dict[str, dict[str, int]] = {
    name: {member: number for member, number in vars(value).items() if member[0] != "_"}
    for name, value in CLASSES.items() if name not in TABLES and not hasattr(value, "Pack")}


def make(table: str, **values: Any) -> Any:
    vars(made := SCHEMA[f"{table}T"]()).update(values)
    return made
