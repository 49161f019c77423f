"""Element types and attribute constraints, as TensorFlow words them and as the C table does."""

import json
import re
from dataclasses import dataclass

# TensorFlow's name of a dtype -> its MLIR spelling and the TfcElements that it stands for.
ELEMENTS = {
    "float32": ("f32", "F32"), "int32": ("i32", "I32"), "int64": ("i64", "I64"),
    "bool": ("i1", "Bool"), "int4": ("si4", "SubByteSigned"), "int8": ("i8", "I8"),
    "int16": ("i16", "I16"),
    "uint4": ("ui4", "SubByteUnsigned"), "uint8": ("ui8", "U8"), "uint16": ("ui16", "U16"),
    "uint32": ("ui32", "U32"), "uint64": ("ui64", "U64"),
    "float8_e5m2": ("f8E5M2", "SmallFloats"),
    "float16": ("f16", "F16"), "bfloat16": ("bf16", "BF16"),
    "float64": ("f64", "F64"),
    "complex64": ("complex<f32>", "C64"), "complex128": ("complex<f64>", "C128"),
    "qint8": ("!tf_type.qint8", "QInt8"), "qint16": ("!tf_type.qint16", "QInt16"),
    "qint32": ("!tf_type.qint32", "QInt32"), "quint8": ("!tf_type.quint8", "QUInt8"),
    "quint16": ("!tf_type.quint16", "QUInt16"),
    "string": ("!tf_type.string", "String"), "resource": ("!tf_type.resource", "Resource"),
    "variant": ("!tf_type.variant", "Variant"),
    "other": ("index", "Other"),
}

# A pattern of the description -> the TfcAttrKind and a valid value. The first match decides.
ATTR_KINDS = (
    ("bool", "Bool", "false"),
    ("32-bit float", "F32", "1.0 : f32"),
    ("32-bit (signless )?integer", "I32", "{number} : i32"),
    ("64-bit (signless )?integer", "I64", "{number}"),
    ("string|.* convnet data format", "String", '"{word}"'),
    ("(?i:tensorflow) shape", "Shape", "#tf_type.shape<*>"),
    ("(any )?type", "Type", "f32"),
    ("constant vector/tensor", "Elements", "dense<1.0> : tensor<f32>"),
    ("flat symbol", "FlatSymbol", "@callee"),
    ("(tensorflow )?symbol", "Symbol", "@callee"),
    ("unit", "Unit", "unit"),
    ("Array of dictionary", "Dictionary", "{{}}"),
    ("array attribute|i1 dense array", "Any", ""),
)


@dataclass(frozen=True)
class AttrRule:
    description: str

    @property
    def kind(self) -> tuple[str, str, str]:
        return next(kind for kind in ATTR_KINDS if re.match(kind[0], self.description))

    @property
    def is_array(self) -> bool:
        return "array" in self.description.lower() and "dense array" not in self.description

    @property
    def minimum(self) -> int | None:
        """The least value of an integer, or the least length of an array."""
        found = re.search(r"(?:minimum value is|at least) (-?\d+)", self.description)
        return int(found[1]) if found else None

    @property
    def choices(self) -> list[str]:
        if found := re.search("whose value is (.*)", self.description):
            return found[1].split(", or ")
        return re.findall(r"'(\w+)'", self.description)

    def example(self) -> str:
        if "dense array" in self.description:
            return "array<i1: false>"
        number = 1 if self.is_array else max(1, self.minimum or 1)
        value = self.kind[2].format(number=number, word=(self.choices or [""])[0])
        return f"[{', '.join([value] * (self.minimum or 1))}]" if self.is_array else value

    def initializer(self) -> str:
        fields = [json.dumps(self.description), f"kTfcAttr{self.kind[1]}"]
        if self.is_array:
            fields.append(".isArray = true")
        if self.minimum is not None:
            fields.append(f".hasMinimum = true, .minimum = {self.minimum}")
        if self.choices:
            fields.append(f".choices = TFC_NAMES({', '.join(map(json.dumps, self.choices))})")
        return "{" + ", ".join(fields) + "}"


@dataclass(frozen=True)
class TypeRule:
    description: str
    dtypes: tuple[str, ...]

    def initializer(self) -> str:
        bits = " | ".join(f"kTfc{ELEMENTS[dtype][1]}" for dtype in self.dtypes)
        return f"{{{json.dumps(self.description)}, {bits}}}"
