"""TensorFlow's side: what an op declares, and what its CPU kernel gives."""

import multiprocessing
import os
import re
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any, Iterator

import numpy as np

from instances import FLOATS, TYPES, Array, Instance, type_name

# The oneDNN kernels abort on some valid operands, and this is read on import.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import tensorflow as tf  # noqa: E402
from tensorflow.python.framework import op_def_registry  # noqa: E402

FAILS, NO_KERNEL, CRASHES = "fails", "no kernel", "crashes"
Outcome = list[Array] | str


def allowed_types(op: str) -> list[str]:
    """Those of the attribute `T`, or else of the first that is a type."""
    attrs = [attr for attr in op_def_registry.get(op).attr if "type" in attr.type
             and attr.name != "Tidx" or op == "Range"]
    if not attrs:
        return ["bool"]
    attr = next((attr for attr in attrs if attr.name == "T"), attrs[0])
    listed = [tf.as_dtype(number).name for number in attr.allowed_values.list.type]
    return [name for name in TYPES if name in listed or not listed]


def result_types(instance: Instance) -> list[str]:
    declared = op_def_registry.get(instance.op)
    values: dict[str, Any] = {attr.name: tf.as_dtype(attr.default_value.type).name
                              for attr in declared.attr if attr.default_value.type}
    for arg, operand in zip(declared.input_arg, instance.operands):
        types = list(map(type_name, operand if isinstance(operand, list) else [operand]))
        values |= {arg.type_attr: types[0], arg.number_attr: len(types), arg.type_list_attr: types}
    values |= instance.derived
    results = []
    for arg in declared.output_arg:
        if arg.type_list_attr:
            results += values[arg.type_list_attr]
        else:
            element = values[arg.type_attr] if arg.type_attr else tf.as_dtype(arg.type).name
            results += [element] * (values[arg.number_attr] if arg.number_attr else 1)
    return results


def widened(instance: Instance) -> Instance:
    """The same with all floats as f64, and the integers that few kernels take as i64."""
    wider = (dict.fromkeys(FLOATS, "float64") |
             dict.fromkeys(["int8", "int16", "uint8", "uint16", "uint32"], "int64"))

    def widen(operand: Any) -> Any:
        if isinstance(operand, list):
            return list(map(widen, operand))
        return operand.astype(wider.get(type_name(operand), operand.dtype))

    derived = {name: wider.get(value, value) for name, value in instance.derived.items()}
    return replace(instance, operands=widen(instance.operands), derived=derived)


def call(instance: Instance) -> list[Array]:
    """Most kernels for the CPU want the channels last, so other images are transposed."""
    first: Any = instance.operands[0]
    if instance.attrs.get("data_format") == "NCHW" and instance.op != "BiasAdd" and first.ndim == 4:
        order = [0, 2, 3, 1]
        attrs = {name: np.reshape(value, [4, -1])[order].flatten().tolist()
                 if isinstance(value, list) and value else value
                 for name, value in instance.attrs.items()} | {"data_format": "NHWC"}
        operands = [first.transpose(order), *instance.operands[1:]]
        return [call(replace(instance, operands=operands, attrs=attrs))[0].transpose(0, 3, 1, 2)]

    def tensor(operand: Any) -> Any:
        if isinstance(operand, list):
            return list(map(tensor, operand))
        return tf.constant(np.asarray(operand), type_name(operand))

    function = getattr(tf.raw_ops, instance.op)
    names = [arg.name for arg in op_def_registry.get(instance.op).input_arg]
    attrs = {"axis" if name == "squeeze_dims" else name: value
             for name, value in (instance.attrs | instance.derived).items()}
    parameters = [name for name in function.__signature__.parameters][:len(names)]
    results = function(**dict(zip(parameters, tensor(instance.operands))), **attrs)
    return [np.array(result.numpy(), TYPES[result.dtype.name][1])
            for result in tf.nest.flatten(results)]


def outcome(instance: Instance) -> Outcome:
    try:
        return call(instance)
    except tf.errors.OpError as error:
        lacks = re.search("Could not find device|OpKernel|not in the list of allowed|not supported|"
                          "No WhereOp", error.message)
        return NO_KERNEL if lacks else FAILS


def serve(instances: list[Instance], connection: Connection) -> None:
    for instance in instances:
        connection.send(outcome(instance))


def outcomes(instances: list[Instance]) -> Iterator[Outcome]:
    """Runs them in another process, since kernels crash on some operands."""
    done = 0
    while done < len(instances):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        worker = multiprocessing.get_context("fork").Process(target=serve,
                                                             args=(instances[done:], sender))
        worker.start()
        sender.close()
        try:
            while done < len(instances):
                done += 1
                yield receiver.recv()
        except EOFError:
            worker.join()
            if worker.exitcode is None or worker.exitcode >= 0:
                raise RuntimeError(f"cannot run {instances[done - 1]}") from None
            yield CRASHES
        worker.join()
