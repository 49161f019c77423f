"""Runs functions in MLIR's generic form as TensorFlow's executor would, and notes what waits.

The ops of a function or an island run in order. In a graph only edges order them: an op runs if the
fetch depends on it and no input is dead, and an island's inputs include what it captures.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

OP = re.compile(r'(?:(%\w+)(?::(\d+))? = )?"([\w.]+)"\(([^)]*)\)(.*)')
VALUE = re.compile(r"%\w+(?:#\d+)?")


@dataclass
class Op:
    name: str
    results: list[str]
    operands: list[str]
    text: str  # Its attributes, types and location.
    arguments: list[str] = field(default_factory=list)
    body: list["Op"] = field(default_factory=list)

    def attribute(self, pattern: str) -> str:
        found = re.search(pattern, self.text)
        return found[1] if found else ""

    @cached_property
    def labels(self) -> frozenset[str]:
        """The nodes of the given graph that it stems from."""
        return frozenset(re.findall(r'"(n\d+)"', self.text))

    @cached_property
    def inputs(self) -> list[str]:
        inner = {result for op in self.body for result in op.results}
        return self.operands + [name for op in self.body for name in op.inputs if name not in inner]


def parse_functions(text: str) -> dict[str, Op]:
    open_ops = [Op("", [], [], "")]
    for line in map(str.strip, text.splitlines()):
        if line.startswith("})"):
            open_ops.pop().text += line
        elif line.startswith("^"):
            open_ops[-1].arguments = VALUE.findall(line)
        elif found := OP.match(line):
            result, count, name, operands, rest = found.groups()
            results = [f"{result}#{i}" for i in range(int(count))] if count else [result]
            op = Op(name, results if result else [], VALUE.findall(operands), rest)
            open_ops[-1].body.append(op)
            if line.endswith("({"):
                open_ops.append(op)
    return {op.attribute(r'sym_name = "(\w+)"'): op for op in open_ops[0].body[0].body}


@dataclass(frozen=True)
class Event:
    """A read or a write of a variable, or a check. They are numbered for each subject."""

    kind: str
    subject: str
    number: int

    def __str__(self) -> str:
        return f"{self.kind} {self.number} of '{self.subject}'"


Past = frozenset[Event | str]  # The events, and the labels of the ops, that have finished.


@dataclass(frozen=True)
class Value:
    content: Any = None  # An array, or the name of a variable for a handle or a reference.
    past: Past = frozenset()
    reads: frozenset[Event] = frozenset()  # Those that its content comes from.
    is_dead: bool = False


def past_of(values: Iterable[Value]) -> Past:
    return frozenset().union(*(value.past for value in values))


def constant(op: Op) -> Any:
    shape = [int(size) for size in op.attribute(r"dense<.*?> : tensor<((?:\d+x)*)").split("x")[:-1]]
    return np.broadcast_to(ast.literal_eval(op.attribute(r"dense<(.*?)>")), shape)


def product(op: Op, a: Any, b: Any) -> Any:
    return ((a.T if op.attribute("(adj_x|transpose_a) = true") else a)
            @ (b.T if op.attribute("(adj_y|transpose_b) = true") else b))


KERNELS: dict[str, Callable[..., Any]] = {
    "tf.Const": constant,
    "tf.AddV2": lambda op, a, b: a + b,
    "tf.Size": lambda op, a: np.size(a),
    "tf.Rank": lambda op, a: np.ndim(a),
    "tf.Fill": lambda op, shape, a: np.full(shape, a),
    "tf.Reshape": lambda op, a, shape: np.reshape(a, shape),
    "tf.Transpose": lambda op, a, order: np.transpose(a, order),
    "tf.Einsum": lambda op, *terms: np.einsum(op.attribute('equation = "(.*?)"'), *terms),
    **dict.fromkeys(["tf.MatMul", "tf.BatchMatMulV2"], product),
    **dict.fromkeys(["tf.Identity", "tf.Cast", "tf.XlaSharding", "tf.CheckNumerics",
                     "tf.ReadVariableOp"], lambda op, a: a),
    **dict.fromkeys(["tf.VarHandleOp", "tf.VariableV2"],
                    lambda op: op.attribute('shared_name = "(.*?)"')),
    **dict.fromkeys(["tf.NoOp", "tf.TPUOrdinalSelector", "tf.RecvTPUEmbeddingActivations",
                     "tf.XlaRecvTPUEmbeddingDeduplicationData",
                     "tf.XlaRecvTPUEmbeddingActivations"], lambda op, *_: np.full((2, 2), 0.3)),
}


class Run:
    """One call of a function. Where edges leave the order open, ops run as they are written."""

    def __init__(self, functions: dict[str, Op], name: str, arguments: list[Any]) -> None:
        self.functions = functions
        self.variables = {"parameter": np.eye(2) / 3, "named": np.eye(2) / 7,
                          "reference": np.eye(2) / 11}
        self.events: dict[Event, Value] = {}  # With what each waits for, and writes or checks.
        self.waits: dict[str, Past] = defaultdict(frozenset)  # By label, for ops of graphs.
        self.ambiguous_merges = 0
        (self.result,), self.end = self.call(name, [Value(a) for a in arguments], frozenset())

    def call(self, name: str, arguments: list[Value], past: Past) -> tuple[list[Value], Past]:
        function = self.functions[name]
        return self.run_block(function.body, dict(zip(function.arguments, arguments)), past)

    def run_block(self, ops: list[Op], values: dict[str, Value],
                  past: Past) -> tuple[list[Value], Past]:
        for op in ops[:-1]:
            if op.name == "tf_executor.graph":
                results, past = self.run_graph(op, values, past)
            else:
                results, past = self.run_op(op, [values[name] for name in op.operands], past)
            values.update(zip(op.results, results))
        return [replace(values[name], past=past) for name in ops[-1].operands], past

    def run_graph(self, graph: Op, values: dict[str, Value],
                  start: Past) -> tuple[list[Value], Past]:
        fetch = graph.body[-1]
        needed, nodes = set(fetch.operands), []
        for node in reversed(graph.body):
            if needed.intersection(node.results):
                needed.update(node.inputs)
                nodes.append(node)
        for node in reversed(nodes):
            values.update(zip(node.results, self.run_node(node, values, start)))
        fetched = [values[name] for name in fetch.operands]
        return fetched, start | past_of(fetched)

    def run_node(self, node: Op, values: dict[str, Value], start: Past) -> list[Value]:
        inputs = [values[name] for name in node.inputs]
        if node.name == "tf_executor.Merge":
            live = [value for value in inputs[:2] if not value.is_dead]
            self.ambiguous_merges += len(live) > 1
            inputs = (live[:1] or inputs[:2]) + [Value(past=value.past) for value in inputs[2:]]
        past = start | past_of(inputs)
        dead = Value(past=past, is_dead=True)
        if any(value.is_dead for value in inputs):
            return [dead] * len(node.results)
        labels = node.labels.union(*(op.labels for op in node.body))
        if node.name == "tf_executor.island":
            results, past = self.run_block(node.body, values, past)
        elif node.name == "tf_executor.Switch":
            results = [dead, inputs[0]] if inputs[1].content else [inputs[0], dead]
        else:
            results = {"tf_executor.Merge": [inputs[0], Value()]}[node.name]
        past |= labels
        for label in labels:
            self.waits[label] |= past
        return [replace(value, past=past) for value in results + [Value()]]

    def note(self, kind: str, subject: str, value: Value, past: Past) -> Event:
        number = sum((event.kind, event.subject) == (kind, subject) for event in self.events)
        event = Event(kind, subject, number)
        self.events[event] = replace(value, past=past)
        return event

    def run_op(self, op: Op, operands: list[Value], past: Past) -> tuple[list[Value], Past]:
        if callee := op.attribute(r"\b(?:f|function|callee) = @(\w+)"):
            return self.call(callee, operands, past)
        writes = op.name in ("tf.Assign", "tf.AssignVariableOp")
        for i, operand in enumerate(operands):
            if isinstance(operand.content, str) and not (writes and i == 0):
                read = self.note("read", operand.content, Value(), past)
                operands[i] = Value(self.variables[operand.content], reads=frozenset([read]))
                past |= {read}
        if writes:
            self.variables[operands[0].content] = operands[1].content
            return operands[:1], past | {self.note("write", operands[0].content, operands[1], past)}
        if op.name == "tf.CheckNumerics":
            past |= {self.note("check", op.attribute('message = "(.*?)"'), operands[0], past)}
        content = KERNELS[op.name](op, *(operand.content for operand in operands))
        sources = [] if op.name in ("tf.Size", "tf.Rank") else operands
        return [Value(content, past, frozenset().union(*(value.reads for value in sources)))], past
