"""The object graph by which Python's loader finds variables and entry functions."""

from typing import Any

import tensorflow as tf
from tensorflow.core.protobuf import trackable_object_graph_pb2
from tensorflow.python.saved_model import nested_structure_coder

from programs import Program


def checkpoint_key(variable: str) -> str:
    return f"{variable}/.ATTRIBUTES/VARIABLE_VALUE"


def add_object(graph: Any, parent: int, name: str) -> Any:
    graph.nodes[parent].children.add(node_id=len(graph.nodes), local_name=name)
    return graph.nodes.add()


def describe_objects(meta: Any, programs: list[Program]) -> None:
    graph, encode = meta.object_graph_def, nested_structure_coder.encode_structure
    graph.nodes.add().user_object.identifier = "_generic_user_object"
    signatures = add_object(graph, 0, "signatures").user_object
    signatures.identifier, signatures.version.producer = "signature_map", 1
    signatures.version.min_consumer = 1
    for program in programs:
        trace = graph.concrete_functions[program.entry_function]
        for name, value in program.variables.items():
            trace.bound_inputs.append(len(graph.nodes))
            variable = add_object(graph, 0, name).variable
            variable.name, variable.dtype = name, tf.float32.as_datatype_enum
            variable.shape.CopyFrom(tf.TensorShape(value.shape).as_proto())
        infos = meta.signature_def[program.name].inputs
        inputs = {key: tf.TensorSpec(infos[key].tensor_shape, infos[key].dtype, key)
                  for key in program.inputs}
        trace.canonicalized_input_signature.CopyFrom(encode((tuple(inputs.values()), {})))
        trace.output_signature.CopyFrom(encode([tf.TensorSpec(None) for _ in program.outputs]))
        function = add_object(graph, 1, program.name).bare_concrete_function
        function.concrete_function_name = program.entry_function
        function.argument_keywords.extend(inputs)
        function.allowed_positional_arguments = len(inputs)


def checkpoint_objects(variables: list[str]) -> bytes:
    graph = trackable_object_graph_pb2.TrackableObjectGraph()
    graph.nodes.add()
    for name in variables:
        add_object(graph, 0, name).attributes.add(
            name="VARIABLE_VALUE", checkpoint_key=checkpoint_key(name))
    return bytes(graph.SerializeToString())
