"""Builds the text of TensorFlow-dialect modules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Attrs = Mapping[str, str]

BATCH, WIDTH = 32, 64
CPU = "/job:worker/replica:0/task:0/device:CPU:0"
CONTROL = "!tf_executor.control"
ENTRY: Attrs = {"tf.entry_function": "{}"}


def tensor(*shape: int | str, of: str = "f32") -> str:
    return "tensor<" + "".join(f"{dim}x" for dim in shape) + of + ">"


def handle(stored: str) -> str:
    return tensor(of=f"!tf_type.resource<{stored}>")


def quote(text: str) -> str:
    return f'"{text}"'


def dictionary(attrs: Attrs) -> str:
    return "{" + ", ".join(f"{key} = {attrs[key]}" for key in sorted(attrs)) + "}"


ACTIVATION = tensor(BATCH, WIDTH)
KERNEL = tensor(WIDTH, WIDTH)
BIAS = tensor(WIDTH)
IDS = tensor(BATCH, of="i32")
INT = tensor(of="i32")
SCALAR = tensor()


@dataclass(frozen=True)
class Value:
    name: str
    type: str


def names(values: Sequence[Value]) -> str:
    return ", ".join(value.name for value in values)


def types(values: Sequence[Value]) -> str:
    return ", ".join(value.type for value in values)


def typed(values: Sequence[Value]) -> str:
    """The operand list of a terminator, with its leading space."""
    return f" {names(values)} : {types(values)}" if values else ""


@dataclass(frozen=True)
class Op:
    text: str  # The generic form, without the result names.
    result: Value | None
    control: Value  # Printed only when the op gets an island of its own.
    after: Sequence[Value]

    def plain(self) -> str:
        return f"{self.result.name} = {self.text}" if self.result else self.text

    def wrapped(self) -> str:
        results = [self.result, self.control] if self.result else [self.control]
        after = f"({names(self.after)})" if self.after else ""
        return f"{names(results)} = tf_executor.island{after} wraps {self.text}"


@dataclass
class Function:
    """A single-block function that can be printed in three forms."""

    name: str
    attrs: Attrs = field(default_factory=dict)
    public: bool = False
    common: Attrs = field(default_factory=dict)  # Added to each new op.
    args: list[Value] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.ops)

    def arg(self, type_: str) -> Value:
        self.args.append(Value(f"%arg{len(self.args)}", type_))
        return self.args[-1]

    def _add(
        self,
        name: str,
        operands: Sequence[Value],
        result: Value | None,
        attrs: Attrs,
        after: Sequence[Value],
    ) -> Op:
        merged = {**self.common, **attrs}
        attr_text = f" {dictionary(merged)}" if merged else ""
        signature = f"({types(operands)}) -> {result.type if result else '()'}"
        text = f'"tf.{name}"({names(operands)}){attr_text} : {signature}'
        self.ops.append(Op(text, result, Value(f"%c{len(self)}", CONTROL), after))
        return self.ops[-1]

    def op(self, name: str, operands: Sequence[Value], type_: str, **attrs: str) -> Value:
        """Add an op with one result and return that result."""
        result = Value(f"%v{len(self)}", type_)
        self._add(name, operands, result, attrs, ())
        return result

    def effect(
        self, name: str, operands: Sequence[Value], after: Sequence[Value] = (), /, **attrs: str
    ) -> Value:
        """Add an op without results and return its control token."""
        return self._add(name, operands, None, attrs, after).control

    def const(self, literal: str, type_: str) -> Value:
        return self.op("Const", [], type_, value=f"dense<{literal}> : {type_}")

    def variable(self, type_: str) -> Value:
        shared_name = quote(f"{self.name}/variable_{len(self)}")
        return self.op("VarHandleOp", [], handle(type_), container='""', shared_name=shared_name)

    def call(self, callee: Function, operands: Sequence[Value], type_: str, **attrs: str) -> Value:
        blank = {"config": '""', "config_proto": '""', "executor_type": '""'}
        return self.op(
            "StatefulPartitionedCall", operands, type_, f=f"@{callee.name}", **blank, **attrs
        )

    def _print(self, body: Sequence[str], results: Sequence[Value]) -> str:
        visibility = "" if self.public else "private "
        args = ", ".join(f"{arg.name}: {arg.type}" for arg in self.args)
        attrs = f" attributes {dictionary(self.attrs)}" if self.attrs else ""
        head = f"func.func {visibility}@{self.name}({args}) -> ({types(results)}){attrs} {{"
        lines = [f"  {line}" for line in (*body, f"func.return{typed(results)}")]
        return "\n".join([head, *lines, "}"])

    def _print_graph(self, body: Sequence[str], result: Value, targets: Sequence[Value]) -> str:
        fetch = f"tf_executor.fetch{typed([result, *targets])}"
        graph = ["%graph = tf_executor.graph {", *(f"  {line}" for line in (*body, fetch)), "}"]
        return self._print(graph, [Value("%graph", result.type)])

    def functional(self, *results: Value) -> str:
        """Print the ops directly in the function body."""
        return self._print([op.plain() for op in self.ops], results)

    def island_per_op(self, result: Value, targets: Sequence[Value]) -> str:
        """Print a graph as the GraphDef importer would."""
        return self._print_graph([op.wrapped() for op in self.ops], result, targets)

    def one_island(self, result: Value) -> str:
        """Print a graph as it is just before export."""
        island = [
            "%island, %done = tf_executor.island {",
            *(f"  {op.plain()}" for op in self.ops),
            f"  tf_executor.yield{typed([result])}",
            "}",
        ]
        return self._print_graph(island, Value("%island", result.type), [Value("%done", CONTROL)])


def module(*functions: str, devices: Sequence[str] = ()) -> str:
    versions = "{bad_consumers = [], min_consumer = 0 : i32, producer = 2129 : i32}"
    listed = f"tf.devices = [{', '.join(map(quote, devices))}], " if devices else ""
    head = f"module attributes {{{listed}tf.versions = {versions}}} {{"
    return "\n".join([head, *functions, "}"])


def entry(name: str = "main") -> Function:
    return Function(name, ENTRY, public=True)
