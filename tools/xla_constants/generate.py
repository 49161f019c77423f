#!/usr/bin/env python3
"""Writes the table of the operands that XLA must know at compile time.

    python tools/xla_constants/generate.py > passes/xla/constant_operands.gen.c

Needs a Python that has TensorFlow. Before it compiles a function, TensorFlow looks for the nodes
that must be constant, and logs them. So this asks it to compile each op, and reads the log.
"""

import contextlib
import operator
import os
import re
import subprocess
import sys
from typing import Any

LOGGING = {"TF_CPP_MIN_LOG_LEVEL": "0", "TF_CPP_VMODULE": "const_analysis=3"}
# The name of a node tells the op and the operand.
CONSTANT_OPERAND = re.compile(r"must-be-const node probed/(\w+)/(\w+)/\d+$", re.M)
SHAPE_READER = re.compile(r"is metadata op: probed/(\w+)$", re.M)


def fill_attr(value: Any, attr: Any) -> None:
    """Gives a required attribute some value that the op's definition allows."""
    import tensorflow as tf

    allowed = attr.allowed_values.list
    dtype = allowed.type[0] if allowed.type else tf.float32.as_datatype_enum
    if attr.type == "type":
        value.type = dtype
    elif attr.type == "list(type)":
        value.list.type.extend([dtype] * max(attr.minimum, 1))
    elif attr.type == "int":
        value.i = max(attr.minimum, 1)
    elif attr.type == "list(int)":
        value.list.i.extend([1] * attr.minimum)
    elif attr.type == "string":
        value.s = allowed.s[0] if allowed.s else b""
    elif attr.type == "float":
        value.f = 1
    elif attr.type == "bool":
        value.b = False
    elif attr.type == "func":
        value.func.name = "unused"
    else:
        getattr(value, "list" if attr.type.startswith("list") else attr.type).SetInParent()


def types_of(arg: Any, node: Any) -> list[int]:
    if arg.type_list_attr:
        return list(node.attr[arg.type_list_attr].list.type)
    count: int = node.attr[arg.number_attr].i if arg.number_attr else 1
    return [node.attr[arg.type_attr].type if arg.type_attr else arg.type] * count


def function_around(op: Any) -> Any:
    """The op on placeholders, which XLA lacks: the compilation ends right after the analysis."""
    from tensorflow.core.framework import function_pb2

    function = function_pb2.FunctionDef()
    function.signature.name = f"around_{op.name}"
    function.attr["_XlaMustCompile"].b = True
    node = function.node_def.add(name=f"probed/{op.name}", op=op.name)
    lengths = {arg.number_attr or arg.type_list_attr for arg in [*op.input_arg, *op.output_arg]}
    for attr in op.attr:
        if attr.HasField("default_value") and attr.name not in lengths:
            node.attr[attr.name].CopyFrom(attr.default_value)
        else:
            fill_attr(node.attr[attr.name], attr)
    for operand in op.input_arg:
        for index, dtype in enumerate(types_of(operand, node)):
            name = f"{node.name}/{operand.name}/{index}"
            function.node_def.add(name=name, op="Placeholder").attr["dtype"].type = dtype
            node.input.append(f"{name}:output:0")
    function.signature.control_output.append("kept")
    function.control_ret["kept"] = node.name
    return function


def compile_every_op(skipped: int) -> None:
    """Prints the name of each function before it compiles it, and at last TensorFlow's version."""
    import tensorflow as tf
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session as session
    from tensorflow.python.eager import context, execute

    registry = op_def_pb2.OpList.FromString(session.TF_GetBuffer(session.TF_GetAllOpList()))
    eager = context.context()
    eager.ensure_initialized()
    functions = [
        function_around(op) for op in sorted(registry.op, key=operator.attrgetter("name"))
        if op.input_arg and not any(arg.is_ref for arg in [*op.input_arg, *op.output_arg])]
    for function in functions[skipped:]:
        print(function.signature.name, flush=True)
        eager.add_function_def(function)
        with contextlib.suppress(tf.errors.OpError):
            execute.execute(function.signature.name, 0, [], None, eager)
    print(tf.__version__)


def collect_log() -> tuple[str, str]:
    """The log and the version. Made-up attributes can abort TensorFlow after its analysis."""
    log, done = "", 0
    while True:
        probe = subprocess.run([sys.executable, __file__, "--skip", str(done)], text=True,
                               env=os.environ | LOGGING, capture_output=True, errors="replace")
        log, printed = log + probe.stderr, probe.stdout.split()
        if probe.returncode == 0:
            return log, printed[-1]
        if probe.returncode > 0 or not printed:
            sys.exit(probe.stderr[-2000:])
        print("TensorFlow aborted on", printed[-1], file=sys.stderr)
        done += len(printed)


def main() -> None:
    log, version = collect_log()
    constants, shape_readers = set(CONSTANT_OPERAND.findall(log)), set(SHAPE_READER.findall(log))
    if not constants or not shape_readers:
        sys.exit("This TensorFlow does not log its analysis of constants in the expected words.")
    print("\n".join([
        f"// Generated by tools/xla_constants/generate.py from TensorFlow {version}. Do not edit.",
        "// clang-format off",
        '#include "constant_operands.h"',
        "",
        "const TfcConstantOperand tfcXlaConstantOperands[] = {",
        *(f'    {{tf_{op}, "{operand}"}},' for op, operand in sorted(constants)),
        "    {0}};",
        "",
        "const TfcOpKind tfcXlaShapeReaders[] = {",
        *(f'    tf_{op},' for op in sorted(shape_readers)),
        "    0};"]))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--skip"]:
        compile_every_op(int(sys.argv[2]))
    else:
        main()
