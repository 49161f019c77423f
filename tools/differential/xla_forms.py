"""Has TensorFlow's CPU kernels run MLIR that is meant for XLA."""

import importlib
import re
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import tensorflow as tf

from programs import Failure, Tensors
from sessions import Session

text_format = importlib.import_module("google.protobuf.text_format")

GraphDef = Any
ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"  # This name gives a new variable each time.
STAND_INS = {
    r'"tf_device.launch"\(\) <{.*?}>': '"tf_device.cluster"()',
    r"tensor\.cast (\S+) : (\S+) to ": r'"tf.Cast"(\1) : (\2) -> ',
    r'"tf.MlirLocalVarOp"\(\)': f'"tf.VarHandleOp"() {{shared_name = "{ANONYMOUS}"}}',
}
TO_GRAPHS = ["-tf-xla-inline-device-ops", "-tf-region-control-flow-to-functional",
             "-tf-functional-to-executor-conversion", "-tf-executor-break-up-islands"]


def pipe(tool: Path, flags: list[str], text: str) -> str:
    run = subprocess.run([tool, *flags, "-"], input=text, capture_output=True, text=True)
    if run.returncode:
        raise Failure(f"{tool.name} ended with {run.returncode}: {run.stderr}")
    return run.stdout


def compile_updates(graph: GraphDef) -> None:
    """Only XLA has a kernel for XlaDynamicUpdateSlice, so each becomes a compiled call."""
    nodes = [*graph.node, *(node for f in graph.library.function for node in f.node_def)]
    updates = [node for node in nodes if node.op == "XlaDynamicUpdateSlice"]
    for dtype in {node.attr["T"].type for node in updates}:
        text_format.Merge(f"""
          signature {{ name: "update{dtype}" input_arg {{ name: "a" type: {dtype} }}
                       input_arg {{ name: "b" type: {dtype} }} input_arg {{ name: "i" type: 3 }}
                       output_arg {{ name: "output" type: {dtype} }} }}
          node_def {{ name: "n" op: "XlaDynamicUpdateSlice" input: ["a", "b", "i"]
                      attr {{ key: "T" value {{ type: {dtype} }} }}
                      attr {{ key: "Tindices" value {{ type: 3 }} }} }}
          ret {{ key: "output" value: "n:output:0" }}""", graph.library.function.add())
    for node in updates:
        dtype = node.attr["T"].type
        node.op = "PartitionedCall"
        node.attr.clear()
        node.attr["f"].func.name = f"update{dtype}"
        node.attr["Tin"].list.type.extend([dtype, dtype, tf.int32.as_datatype_enum])
        node.attr["Tout"].list.type.append(dtype)
        node.attr["_XlaMustCompile"].b = True


def exported(tool: Path, module: str) -> GraphDef:
    """A graph without nodes, whose library has each function of the module."""
    for pattern, stand_in in STAND_INS.items():
        module = re.sub(pattern, stand_in, module)
    if "@main(" not in module:
        module = module.rstrip().removesuffix("}") + "func.func @main() { return } }"
    text = pipe(tool.with_name("tfc-translate"),
                ["--mlir-to-graphdef", "--tf-export-entry-func-to-flib"],
                pipe(tool, TO_GRAPHS, module))
    graph = text_format.Parse(text, tf.compat.v1.GraphDef())
    compile_updates(graph)
    for function in graph.library.function:
        for node in function.node_def:
            node.attr.pop("_class", None)
    return graph


def run_graph(graph: GraphDef, turns: list[Tensors], fetches: list[str]) -> list[Tensors]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "graph.pb")
        path.write_bytes(graph.SerializeToString())
        with closing(Session(path, optimize=False)) as session:
            return [session.run(feeds, fetches) for feeds in turns]


def run_functions(graph: GraphDef, names: list[str], turns: list[Tensors]) -> list[Tensors]:
    """Each takes all feeds of a turn. Its results have the keys `run_NAME:0` and so on."""
    for name, value in turns[0].items():
        node = graph.node.add(name=name, op="Placeholder")
        node.attr["dtype"].type = tf.as_dtype(value.dtype).as_datatype_enum
    signatures = {f.signature.name: f.signature for f in graph.library.function}
    fetches = []
    for name in names:
        graph.node.add(name=f"run_{name}", op=name, input=turns[0])
        fetches += [f"run_{name}:{i}" for i in range(len(signatures[name].output_arg))]
    return run_graph(graph, turns, fetches)
