"""A ConcreteFunction as a model, and back. Only a caller who has one gets here."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tensorflow as tf

from ._diagnostics import error

_SUBJECT = "<function>"
_WRITES = ("AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp", "ResourceScatter",
           "ResourceApply", "ResourceSparseApply", "ResourceStridedSliceAssign")


def _trace_like(function: Any, body: Callable[..., Any]) -> Any:
    # A function that was pruned from a graph takes its tensors by position.
    fed = function.inputs[:len(function.inputs) - len(function.captured_inputs)]
    args, kwargs = function.structured_input_signature or (map(tf.TensorSpec.from_tensor, fed), {})
    return tf.function(body, autograph=False).get_concrete_function(*args, **kwargs)


def _nodes(graph_def: Any) -> Iterator[Any]:
    yield from graph_def.node
    for function in graph_def.library.function:
        yield from function.node_def


def _rename_functions(graph_def: Any) -> None:
    """A process has one function of each name, and the originals have these."""
    digest = hashlib.sha256(graph_def.SerializeToString(deterministic=True)).hexdigest()[:12]
    library = graph_def.library
    names = {each.signature.name: f"{each.signature.name}_{digest}" for each in library.function}

    def rename(message: Any, field: str) -> None:
        if getattr(message, field) in names:
            setattr(message, field, names[getattr(message, field)])

    for function in library.function:
        rename(function.signature, "name")
    for gradient in library.gradient:
        rename(gradient, "function_name")
        rename(gradient, "gradient_func")
    holders = list(_nodes(graph_def))
    for node in holders:
        rename(node, "op")
    while holders:
        for value in holders.pop().attr.values():
            for callee in [value.func] if value.HasField("func") else value.list.func:
                rename(callee, "name")
                holders.append(callee)


class Call:
    """A graph that calls the function, with placeholders for its arguments and its captures.

    So passes see the body as a function, and the new function shares the old one's variables.
    """

    def __init__(self, function: Any) -> None:
        self.caller = _trace_like(function, lambda *args, **kwargs: function(*args, **kwargs))
        self.graph_def = self.caller.graph.as_graph_def()

    def with_graph(self, graph_def: Any) -> Any:
        _rename_functions(graph_def)
        # The eager runtime learns of functions only from an import outside of any trace.
        with tf.init_scope():
            tf.graph_util.import_graph_def(type(graph_def)(library=graph_def.library), name="")
        caller = self.caller

        def rewritten(*_: Any, **__: Any) -> Any:
            graph = tf.compat.v1.get_default_graph()
            for variable in caller.variables:
                graph.watch_variable(variable)
            names = [tensor.name for tensor in caller.inputs]
            # Traced alike, the two graphs give their arguments the same names.
            values = [graph.get_tensor_by_name(name)
                      for name in names[:len(names) - len(caller.captured_inputs)]]
            values += map(graph.capture, caller.captured_inputs)
            outputs = tf.graph_util.import_graph_def(
                graph_def, dict(zip(names, values)), [tensor.name for tensor in caller.outputs])
            for new, old in zip(outputs, caller.outputs):
                new.set_shape(old.shape)
            remaining = iter(outputs)
            return tf.nest.map_structure(lambda old: None if old is None else next(remaining),
                                         caller.structured_outputs, expand_composites=True)

        return _trace_like(caller, rewritten)


def save(function: Any, folder: Path) -> Path:
    """A SavedModel with the function as `serving_default`, and its variables as they are now."""
    root = tf.Module()
    root.captured = list(function.variables)
    tf.saved_model.save(root, str(folder), function)
    return folder


def freeze(function: Any) -> Any:
    """A GraphDef, in which what the function captures is constant."""
    if not function.captured_inputs:
        return function.graph.as_graph_def()
    variables = {id(variable.handle) for variable in function.variables}
    has_other_state = any(each.dtype == tf.resource and id(each) not in variables
                          for each in function.captured_inputs)
    if has_other_state or any(node.op.startswith(_WRITES)
                              for node in _nodes(function.graph.as_graph_def())):
        raise error(_SUBJECT, "it writes a variable or captures another resource, and a bare graph "
                              "holds no state. Write a SavedModel, or give no output")
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
    frozen = convert_variables_to_constants_v2(function, lower_control_flow=False)
    return frozen.graph.as_graph_def()
