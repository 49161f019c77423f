"""The operands, results and attribute names of every op that is worth probing."""

import inspect
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Arg:
    """An operand or a result, or a list of them."""

    name: str
    variadic: bool = False
    type_attr: str = ""  # The attribute that names its element type.
    dtype: str = ""  # Its element type, where the registry fixes one.
    min_count: int = 1
    is_ref: bool = False


@dataclass(frozen=True)
class Signature:
    name: str
    operands: tuple[Arg, ...]
    results: tuple[Arg, ...]
    attrs: tuple[str, ...]
    stateful: bool = True
    default_dtypes: dict[str, str] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)  # As TfcAttrDefault spells them.


# MLIR models these ops but the registry lacks them: operands, results, attributes.
# A star marks a list. The ops with regions are written by hand in lib/dialect/tf.
UNREGISTERED = {
    "IfrtCall": ("*args", "*results", "program_id variable_arg_indices"),
    "IfrtLoadVariable": ("variable", "array_key tensor_future", "used_by_host"),
    "IfrtRestoreVariableOp": (
        "prefix tensor_names shape_and_slices *var_handles", "",
        "restored_dtypes truncate_in_cast"),
    "LegacyCall": ("*args", "*output", "f _disable_call_shape_inference"),
    "MlirLocalVarOp": ("", "resource", ""),
    "PwStreamResults": ("*args", "", "names"),
    "SetStaticDimensionBounds": ("input static_shape", "output", ""),
    "TPUCompileMlirAndExecute": (
        "*args *static_shapes", "rendezvous_key_base *results",
        "metadata mlir_module producer_name operands_with_static_shape"),
    "TPUCopyWithLayout": ("input layout", "output", ""),
    "TPUGetLayoutOp": ("cache_key", "layout", "index is_output"),
    "WriteTrainingPredictions": (
        "keys *predictions_list step timestamp_usec", "", "prediction_names training file_path"),
    "_InternalTestMustExecuteTrait_": ("", "", ""),
    "_InternalTestNonResourceValueSideEffects_": ("key", "", ""),
    "_TPUDeviceOrdinalPlaceholder": ("", "device_ordinal", "logical_core"),
    "_TfrtGetResource": ("", "*results", "indices shared_name container"),
    "_TfrtSetResource": ("arg", "", "index"),
}

# Attributes that MLIR adds to some registry ops. Each is tried on every op.
UNREGISTERED_ATTRS = (
    "_XlaSharding", "arg_attrs", "is_stateless", "layouts", "res_attrs", "shape_invariant",
    "strtemplate",
)


def parse_args(text: str) -> tuple[Arg, ...]:
    return tuple(Arg(word.lstrip("*"), word.startswith("*")) for word in text.split())


def spelled_default(attr: Any) -> str:
    """Empty if it has none, or one that a reader assumes anyway: zero, false or empty."""
    value = attr.default_value
    spellings = {
        "bool": "1" * value.b, "int": str(value.i or ""), "float": repr(value.f) * bool(value.f),
        "string": value.s.decode(), "list(int)": ",".join(map(str, value.list.i))}
    return str(spellings.get(attr.type, ""))


def from_registry(op: Any, dtype_name: Any) -> Signature:
    attrs = {attr.name: attr for attr in op.attr}

    def convert(arg: Any) -> Arg:
        length = arg.number_attr or arg.type_list_attr
        return Arg(
            arg.name, bool(length), arg.type_attr or arg.type_list_attr,
            dtype_name(arg.type) if arg.type else "",
            max(1, attrs[length].minimum) if length else 1, arg.is_ref)

    defaults = {
        attr.name: dtype_name(attr.default_value.type)
        for attr in op.attr if attr.type == "type" and attr.default_value.type}
    return Signature(
        op.name, tuple(map(convert, op.input_arg)), tuple(map(convert, op.output_arg)),
        tuple(attrs), op.is_stateful, defaults,
        {attr.name: text for attr in op.attr if (text := spelled_default(attr))})


def variants(op: Signature) -> list[Signature]:
    """Ops that MLIR might model as a variation of `op`. The probe drops the ones it does not."""
    extra = (Arg("gradient_accumulators"),)
    debug = op.name + "GradAccumDebug"
    if op.name.startswith("LoadTPUEmbedding"):
        return [replace(op, name=debug, operands=op.operands + extra)]
    if op.name.startswith("RetrieveTPUEmbedding"):
        return [replace(op, name=debug, results=op.results + extra)]
    if op.name == "ConvertToSparseCoreCsrWrappedCooTensor":
        return [replace(op, name=op.name + "Op")]
    return []


def op_defs() -> list[Any]:
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session as session
    from tensorflow.python.framework import test_ops

    ops = op_def_pb2.OpList()
    ops.ParseFromString(session.TF_GetBuffer(session.TF_GetAllOpList()))
    # The Python package also registers ops for its own tests, such as A and B. tf-opt does not.
    for_tests = {name for name, op in vars(test_ops).items() if inspect.isfunction(op)}
    return [op for op in ops.op if op.name not in for_tests]


def registry() -> list[Signature]:
    import tensorflow as tf

    return [from_registry(op, lambda code: tf.as_dtype(code).base_dtype.name) for op in op_defs()]


def with_cpu_kernel() -> set[str]:
    from tensorflow.python.framework import kernels

    return {
        kernel.op for kernel in kernels.get_all_registered_kernels().kernel
        if kernel.device_type in ("CPU", "DEFAULT")}


def beyond_registry(registered: list[Signature]) -> list[Signature]:
    listed = [
        Signature(name, parse_args(operands), parse_args(results), tuple(attrs.split()))
        for name, (operands, results, attrs) in UNREGISTERED.items()]
    return listed + [variant for op in registered for variant in variants(op)]
