"""Saves many programs as one model, and reads models back."""

from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

from effect_steps import read_resource
from generator import build_program
from object_graphs import checkpoint_key, checkpoint_objects, describe_objects
from programs import Form, Program
from scopes import ops

TAG = "serve"


def is_reference(variable: Any) -> bool:
    return bool(variable.dtype != tf.resource)


def describe(infos: Any, tensors: dict[str, Any]) -> None:
    for key, tensor in tensors.items():
        infos[key].name, infos[key].dtype = tensor.name, tensor.dtype.as_datatype_enum
        infos[key].tensor_shape.CopyFrom(tensor.shape.as_proto())


def add_restore_op(meta: Any, variables: dict[str, Any]) -> None:
    prefix = tf.constant("model", name="save/Const")
    values = ops.RestoreV2(
        prefix=prefix, tensor_names=[checkpoint_key(name) for name in variables],
        shape_and_slices=[""] * len(variables), dtypes=[tf.float32] * len(variables))
    writes = [ops.Assign(ref=variable, value=value) if is_reference(variable)
              else ops.AssignVariableOp(resource=variable, value=value)
              for variable, value in zip(variables.values(), values)]
    with tf.control_dependencies(writes):
        meta.saver_def.restore_op_name = ops.NoOp(name="save/restore_all").name
    meta.saver_def.filename_tensor_name = prefix.name
    meta.saver_def.version = meta.saver_def.V2


def write_checkpoint(path: Path, programs: list[Program]) -> None:
    values = {name: value for program in programs for name, value in program.variables.items()}
    tensors: dict[str, Any] = {checkpoint_key(name): value for name, value in values.items()}
    tensors["_CHECKPOINTABLE_OBJECT_GRAPH"] = checkpoint_objects(list(values))
    (path / "variables").mkdir(parents=True)
    ops.SaveV2(prefix=str(path / "variables/variables"), tensor_names=list(tensors),
               shape_and_slices=[""] * len(tensors), tensors=list(tensors.values()))


def write_model(path: Path, seeds: range, form: Form, omitted: frozenset[int]) -> list[Program]:
    model = saved_model_pb2.SavedModel(saved_model_schema_version=1)
    meta = model.meta_graphs.add()
    meta.meta_info_def.tags.append(TAG)
    with tf.Graph().as_default() as graph:
        built = [build_program(seed, form, omitted) for seed in seeds]
        for each in built:
            program = each.program
            signature = meta.signature_def[program.name]
            for infos, names in ((signature.inputs, program.inputs),
                                 (signature.outputs, program.outputs)):
                describe(infos, {key: graph.get_tensor_by_name(names[key]) for key in names})
            if each.variables:
                describe(meta.signature_def[program.state_signature].outputs, {
                    name: ops.Identity(input=v) if is_reference(v) else read_resource(v)
                    for name, v in each.variables.items()})
        if variables := {name: v for each in built for name, v in each.variables.items()}:
            add_restore_op(meta, variables)
    meta.graph_def.CopyFrom(graph.as_graph_def())
    meta.graph_def.library.function.extend(f for each in built for f in each.functions)
    programs = [each.program for each in built]
    if form is Form.FROZEN:
        path.write_bytes(meta.graph_def.SerializeToString(deterministic=True))
        return programs
    if form is Form.OBJECTS:
        describe_objects(meta, programs)
    write_checkpoint(path, programs)
    (path / "saved_model.pb").write_bytes(model.SerializeToString(deterministic=True))
    return programs


def proto_file(path: Path) -> Path:
    return path / "saved_model.pb" if path.is_dir() else path


def read_model(path: Path, programs: list[Program]) -> Any:
    """The meta graph. That of a frozen graph gets the signatures that the programs were given."""
    model, data = saved_model_pb2.SavedModel(), proto_file(path).read_bytes()
    if path.is_dir():
        model.ParseFromString(data)
        return model.meta_graphs[0]
    meta = model.meta_graphs.add()
    meta.graph_def.ParseFromString(data)
    for program in programs:
        signature = meta.signature_def[program.name]
        for key, name in program.inputs.items():
            signature.inputs[key].name = name
        for key, name in program.outputs.items():
            signature.outputs[key].name = name
    return meta


def copy_with_call_config(path: Path, copy: Path, config: bytes) -> None:
    """A call runs Grappler on its callee as its own attribute says, whatever the session's."""
    model = saved_model_pb2.SavedModel() if path.is_dir() else tf.compat.v1.GraphDef()
    model.ParseFromString(proto_file(path).read_bytes())
    graph = model.meta_graphs[0].graph_def if path.is_dir() else model
    for body in (graph.node, *(function.node_def for function in graph.library.function)):
        for node in body:
            if node.op in ("PartitionedCall", "StatefulPartitionedCall"):
                node.attr["config_proto"].s = config
    if path.is_dir():
        copy.mkdir()
        (copy / "variables").symlink_to(path.absolute() / "variables")
    proto_file(copy).write_bytes(model.SerializeToString())
