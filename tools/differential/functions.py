"""Builds FunctionDefs from plain graphs, which is far quicker than tracing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import function_pb2

from effect_steps import open_variable
from scopes import Can, Kind, Scope, Value, ops


@dataclass
class Function:
    definition: Any
    reads: list[str]
    writes: list[str]

    @property
    def name(self) -> str:
        return str(self.definition.signature.name)

    @property
    def stateful(self) -> bool:
        return bool(self.definition.signature.is_stateful)

    @property
    def result_types(self) -> list[Any]:
        return [tf.as_dtype(result.type) for result in self.definition.signature.output_arg]


def result_names(op: Any) -> list[str]:
    """As a FunctionDef spells them."""
    names = []
    for output in op.op_def.output_arg:
        count = op.get_attr(output.number_attr) if output.number_attr else 1
        count = len(op.get_attr(output.type_list_attr)) if output.type_list_attr else count
        names += [f"{op.name}:{output.name}:{i}" for i in range(count)]
    return names


def to_definition(name: str, graph: Any, results: Sequence[Any], effects: Sequence[Any]) -> Any:
    """The placeholders of the graph become the parameters."""
    function = function_pb2.FunctionDef()
    signature, spelling = function.signature, {}
    signature.name = name
    for op in graph.get_operations():
        if op.type == "Placeholder":
            tensor, = op.outputs
            if tensor.shape.rank is not None:
                shapes = function.arg_attr[len(signature.input_arg)].attr["_output_shapes"]
                shapes.list.shape.append(tensor.shape.as_proto())
            signature.input_arg.add(name=op.name, type=tensor.dtype.as_datatype_enum)
            spelling[f"{op.name}:0"] = op.name
        else:
            function.node_def.append(op.node_def)
            signature.is_stateful |= op.op_def.is_stateful
            spelling |= {f"{op.name}:{i}": text for i, text in enumerate(result_names(op))}
    for node in function.node_def:
        node.input[:] = [text if text[0] == "^" else spelling[text if ":" in text else f"{text}:0"]
                         for text in node.input]
    for i, result in enumerate(results):
        signature.output_arg.add(name=f"out{i}", type=result.dtype.as_datatype_enum)
        function.ret[f"out{i}"] = spelling[result.name]
    for op in effects:
        signature.control_output.append(op.name)
        function.control_ret[op.name] = op.name
    return function


class Interface:
    """What a scope passes to the functions of one call, branch or loop.

    That is a value of each kind, the extras, the index, the alarm and some handles.
    """

    def __init__(self, outer: Scope, can: Can, extras: Sequence[Any] = (),
                 all_variables: bool = False) -> None:
        self.outer, self.can, self.extras = outer, can, extras
        names = [name for name in outer.variables if all_variables or outer.dice.chance(0.7)]
        self.handles = [name for name in names if name not in outer.context.references]
        self.references = [name for name in names if name not in self.handles and Can.OPEN in can]

    def arguments(self) -> list[Any]:
        outer = self.outer
        return [*(outer.pick(kind).tensor for kind in reversed(Kind)), *self.extras, outer.index,
                outer.alarm, *(outer.variables[name] for name in self.handles)]

    def define(self, role: str, body: Callable[[Scope, list[Any]], Sequence[Any]]) -> Function:
        """`body` takes the new scope and all parameters, and returns the results."""
        context = self.outer.context
        shaped = Can.MIX_ROWS in self.can and context.dice.chance(0.6)
        types = [(tf.float32, context.shape(kind) if shaped else None) for kind in reversed(Kind)]
        types += [(extra.dtype, None) for extra in self.extras]
        types += [(tf.int32, []), (tf.float32, [])] + [(tf.resource, None)] * len(self.handles)
        with tf.Graph().as_default() as graph:
            parameters = [ops.Placeholder(dtype=dtype, shape=shape, name=f"arg{i}")
                          for i, (dtype, shape) in enumerate(types)]
            index, alarm, *handles = parameters[len(Kind) + len(self.extras):]
            variables = dict(zip(self.handles, handles))
            variables |= {name: open_variable(name, True) for name in self.references}
            values = [Value(tensor, kind) for tensor, kind in zip(parameters, reversed(Kind))]
            scope = Scope(context, self.can, values, index, alarm, variables,
                          depth=self.outer.depth + 1)
            results = body(scope, parameters)
        name = f"{context.name}_{role}{'' if role == 'entry' else context.number()}"
        definition = to_definition(name, graph, results, scope.order.pending())
        context.functions.append(definition)
        return Function(definition, list(scope.order.reads), list(scope.order.writes))


def apply(scope: Scope, functions: Sequence[Function], build: Callable[[], Any]) -> Any:
    """Builds an op that has the effects of the functions."""
    return scope.effect(build, [name for function in functions for name in function.reads],
                        [name for function in functions for name in function.writes])


def mark(op: Any, name: str) -> None:
    op._set_attr(name, tf.compat.v1.AttrValue(b=True))


def call(scope: Scope, function: Function, arguments: Sequence[Any]) -> Any:
    op = ops.StatefulPartitionedCall if function.stateful else ops.PartitionedCall
    with tf.device("/device:CPU:0" if scope.dice.chance(0.15) else ""):
        return apply(scope, [function],
                     lambda: op(args=arguments, Tout=function.result_types, f=function.name))
