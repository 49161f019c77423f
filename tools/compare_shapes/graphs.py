"""Runs an instance on TensorFlow's kernels, builds it as a graph, and prints that as MLIR."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops

from instances import Dice, Function, Op, Quantized, Variable

# Added to the elements that a view shows, since a size cannot be negative.
VIEW_OFFSET = 1000
ELEMENTS = {"float32": "f32", "float64": "f64", "int8": "i8", "int32": "i32", "int64": "i64",
            "uint8": "ui8", "uint64": "ui64", "bool": "i1", "complex64": "complex<f32>"}
PARAMETER = "parameter"
# What an attribute of type Function stands for, by the element type that it returns.
FUNCTIONS = {"f32": tf.maximum, "i1": tf.greater}
FUNCTIONS_TEXT = "".join(f"""\
func.func private @to_{element}(%a: tensor<f32>, %b: tensor<f32>) -> tensor<{element}> {{
  %0 = "tf.Mystery"() : () -> tensor<{element}>
  return %0 : tensor<{element}>
}}
""" for element in FUNCTIONS)


@functools.cache
def traced(element: str) -> Any:
    def compute(a: Any, b: Any) -> Any:
        return FUNCTIONS[element](a, b)

    compute.__name__ = f"to_{element}"
    scalar = tf.TensorSpec([])
    return tf.function(compute, autograph=False).get_concrete_function(scalar, scalar)


def call(instance: Op, convert: Callable[[Any], Any]) -> list[Any]:
    """The results of the op, with `convert` making a tensor of each array or variable."""
    made: dict[int, Any] = {}  # An op that is named twice is built once.

    def operand(item: Any) -> Any:
        if isinstance(item, list):
            return [operand(part) for part in item]
        if isinstance(item, Quantized):
            return tf.raw_ops.Bitcast(input=convert(item.bits), type=item.dtype)
        if not isinstance(item, Op):
            return convert(item)
        if id(item) not in made:
            made[id(item)] = apply(item, operand)[0]
        return made[id(item)]

    return apply(instance, operand)


def apply(instance: Op, operand: Callable[[Any], Any]) -> list[Any]:
    module = gen_xla_ops if instance.name.startswith("Xla") else tf.raw_ops
    function = getattr(module, instance.name)
    names = inspect.signature(function).parameters
    attrs = {key: traced(value.element) if isinstance(value, Function) else value
             for key, value in instance.attrs.items()}
    results = function(**dict(zip(names, map(operand, instance.operands))), **attrs)
    return list(tf.nest.flatten(results))


def run(instance: Op) -> list[Any]:
    variables = []  # They live as long as their Python objects.

    def convert(item: Any) -> Any:
        if not isinstance(item, Variable):
            return tf.constant(item)
        variables.append(tf.Variable(item.value))
        return variables[-1].handle

    if instance.name.startswith("Xla"):
        return list(tf.function(lambda: call(instance, convert), jit_compile=True,
                                autograph=False)())
    if instance.name.startswith("TensorArray"):  # Its state lasts for one step.
        return list(tf.function(lambda: call(instance, convert), autograph=False)())
    return call(instance, convert)


def build(instance: Op, d: Dice) -> list[Any]:
    """Adds the op to the default graph, hiding a random part of what its operands are."""
    hidden = d.choice([0, 0.2, 0.5])

    def blurred(shape: tuple[int, ...]) -> list[int | None] | None:
        return None if d.random() < hidden / 2 else [
            None if d.random() < hidden else size for size in shape]

    def convert(item: Any) -> Any:
        if isinstance(item, Variable):
            return tf.raw_ops.VarHandleOp(dtype=item.value.dtype, shape=blurred(item.value.shape))
        if item.dtype in ("int32", "int64", "bool"):
            if d.random() >= hidden:
                return tf.constant(item)
            if item.ndim == 1 and item.size and d.flip():
                return tf.raw_ops.Pack(values=[convert(np.array(element)) for element in item])
        return tf.raw_ops.Placeholder(dtype=item.dtype, shape=blurred(item.shape), name=PARAMETER)

    return call(instance, convert)


def element_text(dtype: Any) -> str:
    return ELEMENTS.get(dtype.name, f"!tf_type.{dtype.name}")


def sizes_text(shape: Any) -> str:
    sizes = ["*"] if shape.rank is None else ["?" if size is None else size for size in shape]
    return "".join(f"{size}x" for size in sizes)


def type_text(tensor: Any) -> str:
    """Unranked, except for what a model has to declare."""
    op, element = tensor.op, element_text(tensor.dtype)
    if op.type == "VarHandleOp":
        shape = tf.TensorShape(op.get_attr("shape"))
        element += f"<tensor<{sizes_text(shape)}{element_text(op.get_attr('dtype'))}>>"
    elif op.type in ("EmptyTensorList", "TensorListReserve"):
        element += f"<tensor<*x{element_text(op.get_attr('element_dtype'))}>>"
    is_declared = op.type in ("Const", "ToBool") or op.name.startswith(PARAMETER)
    return f"tensor<{sizes_text(tensor.shape) if is_declared else '*x'}{element}>"


def attr_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(attr_text, value))}]"
    if isinstance(value, bytes):
        return '"' + re.sub(rb"[^\w,.>-]", lambda m: b"\\%02X" % m[0][0], value).decode() + '"'
    if isinstance(value, float):
        return f"{value:e} : f32"
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, tf.DType):
        return element_text(value)
    if hasattr(value, "attr"):
        return "@" + next(f"to_{key}" for key in FUNCTIONS if f"to_{key}" in value.name)
    if hasattr(value, "unknown_rank"):
        return f"#tf_type.shape<{sizes_text(tf.TensorShape(value))[:-1]}>"
    array = tf.make_ndarray(value)
    shape = sizes_text(tf.TensorShape(array.shape))
    elements = str(array.tolist()).lower() if array.size else ""
    return f"dense<{elements}> : tensor<{shape}{element_text(tf.as_dtype(array.dtype))}>"


def values(tensors: Any) -> str:
    return ", ".join(f"%{t.op.name.replace('/', '.')}.{t.value_index}" for t in tensors)


def types(tensors: Any) -> str:
    return ", ".join(map(type_text, tensors))


def view_text(name: str, result: Any) -> str:
    """Makes a tensor whose sizes are the result's elements, so its type tells which are tracked."""
    wide, scalar = "tensor<*xi64>", "tensor<i64>"
    return f"""\
  {name}.offset = arith.constant dense<{VIEW_OFFSET}> : {scalar}
  {name}.flat = arith.constant dense<-1> : tensor<1xi64>
  {name}.0 = "tf.Cast"({values([result])}) : ({types([result])}) -> {wide}
  {name}.1 = "tf.Reshape"({name}.0, {name}.flat) : ({wide}, tensor<1xi64>) -> {wide}
  {name}.2 = "tf.AddV2"({name}.1, {name}.offset) : ({wide}, {scalar}) -> {wide}
  {name} = "tf.Fill"({name}.2, {name}.offset) : ({wide}, {scalar}) -> {wide}"""


def example_segments(op: Any) -> str:
    sparse, dense, ragged = (len(op.get_attr(key))
                             for key in ("sparse_types", "Tdense", "ragged_value_types"))
    return ", ".join(map(str, [sparse] * 3 + [dense] + [ragged] * 2))


def function_text(name: str, graph: Any, results: list[Any], viewed: list[Any]) -> str:
    """A function that returns the results, and then a view of each of `viewed`."""
    parameters, lines = [], []
    for op in graph.get_operations():
        if op.name.startswith(PARAMETER):
            parameters.append(f"{values(op.outputs)}: {types(op.outputs)}")
            continue
        attrs = ", ".join(f"{key} = {attr_text(op.get_attr(key))}"
                          for key in sorted(op.node_def.attr))
        if op.type == "ParseExampleV2":
            attrs += f", resultSegmentSizes = array<i32: {example_segments(op)}>"
        if op.type == "XlaVariadicReduceV2":
            attrs += ", operandSegmentSizes = array<i32: 1, 1>"
        lines.append(f'  {values(op.outputs)} = "tf.{op.type}"({values(op.inputs)}) {{{attrs}}} : '
                     f"({types(op.inputs)}) -> ({types(op.outputs)})")
    views = [f"%view{i}" for i in range(len(viewed))]
    returned = types(results) + ", tensor<*xi64>" * len(views)
    return "\n".join([f"func.func @{name}({', '.join(parameters)}) -> ({returned}) {{",
                      *lines, *map(view_text, views, viewed),
                      f"  return {', '.join([values(results), *views])} : {returned}", "}\n"])
