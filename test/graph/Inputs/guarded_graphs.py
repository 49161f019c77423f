"""Random executor graphs in which only edges order the ops, with conditionals as V1 builds them.

Every two conflicting accesses are ordered, often by nothing but a path through other ops, and the
fetch depends on every effect. So a graph has one outcome for each value of its predicates.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from effect_programs import BOOL, CALLS, FLOAT, Access, conflict

MATRIX = "tensor<2x2xf32>"
HANDLE = f"tensor<!tf_type.resource<{MATRIX}>>"
REFERENCE = "tensor<2x2x!tf_type.f32ref>"
INT = "tensor<i32>"
CONTROL = "!tf_executor.control"
COMMON = ["constant", "add", "identity", "size", "size", "einsum", "check", "guarded write",
          "call", "call", "read", "read", "write", "write", "cond", "cond", "cond"]
VARIABLES = ["parameter", "named", "reference"]
OPEN_NAMED = '"tf.VarHandleOp"() {shared_name = "named"}'


@dataclass(eq=False)
class Node:
    name: str
    type: str
    branch: str  # Empty outside of conditionals.
    ancestors: set[str]  # The ops that have finished when it has, itself included.


@dataclass
class Scope:
    """The whole graph, or one branch."""

    pivot: Node | None
    values: list[Node]
    nodes: list[Node]  # Its own, and those around it.
    effects: list[tuple[Node, set[Access]]]  # The same.
    branch: str = ""
    depth: int = 0


@dataclass
class Graph:
    """`extras` are further kinds of op, which give a job something to do."""

    seed: int
    extras: Sequence[str] = ()
    lines: list[str] = field(default_factory=list)
    callees: list[str] = field(default_factory=list)
    handles: dict[str, Node] = field(default_factory=dict)

    def text(self) -> str:
        self.random = random.Random(self.seed)
        x = Node("x", MATRIX, "", set())
        top = Scope(None, [x], [], [])
        # Most accesses go to one variable, so that they conflict.
        self.variables = VARIABLES + [self.random.choice(VARIABLES)] * 9
        self.handles["parameter"] = Node("v", HANDLE, "", set())
        if "embedding" in self.extras:
            received = self.island(top, "RecvTPUEmbeddingActivations", [], 'config = ""')
            top.values.append(received)
            top.effects.append((received, set()))
        self.fill(top, 1 + self.seed % 7)
        result = top.values[-1]
        for node, _ in top.effects:
            if node.type == MATRIX and node is not result and self.random.random() < 0.5:
                result = self.island(top, "AddV2", [result, node])
        waits = self.unordered([node for node, _ in top.effects], [result])
        fetched = ", ".join([f"%{result.name}"] + [f"%{node.name}.done" for node in waits])
        return "\n".join([
            f"func.func @graph{self.seed}(%p0: {BOOL}, %p1: {BOOL}, %x: {MATRIX}, %v: {HANDLE}) "
            f"-> {MATRIX} {{", "%result = tf_executor.graph {", *self.lines,
            f"tf_executor.fetch {fetched} : {', '.join([MATRIX] + [CONTROL] * len(waits))}",
            "}", f"return %result : {MATRIX}", "}", *self.callees, ""])

    @staticmethod
    def unordered(needed: list[Node], inputs: list[Node]) -> list[Node]:
        """Those of `needed` that an op with these inputs has to name to come after them all."""
        waits: list[Node] = []
        for node in reversed(needed):
            if not any(node.name in other.ancestors for other in inputs + waits):
                waits.append(node)
        return waits

    def new_node(self, scope: Scope, type: str, inputs: list[Node]) -> Node:
        name = f"n{len(self.lines)}"
        return Node(name, type, scope.branch, {name}.union(*(node.ancestors for node in inputs)))

    def island(self, scope: Scope, op: str, operands: list[Node], attributes: str = "",
               type: str = MATRIX, waits: Sequence[Node] = ()) -> Node:
        waits = list(waits)
        if scope.nodes and self.random.random() < 0.2:
            waits.append(self.random.choice(scope.nodes))
        if scope.pivot and all(node.branch != scope.branch for node in operands + waits):
            waits.append(scope.pivot)
        node = self.new_node(scope, type, operands + waits)
        controls = ", ".join(f"%{wait.name}.done" for wait in dict.fromkeys(waits))
        self.lines.append(
            f"{f'%{node.name}, ' if type else ''}%{node.name}.done = tf_executor.island({controls})"
            f' wraps "tf.{op}"({", ".join(f"%{operand.name}" for operand in operands)}) '
            f'{{{attributes}}} : ({", ".join(operand.type for operand in operands)}) -> ({type}) '
            f'loc("{node.name}")')
        scope.nodes.append(node)
        return node

    def unguarded(self, op: str, attributes: str, type: str) -> Node:
        return self.island(Scope(None, [], [], []), op, [], attributes, type)

    def effect(self, scope: Scope, accesses: set[Access], op: str, operands: list[Node],
               attributes: str = "", type: str = MATRIX) -> Node:
        waits = self.unordered([node for node, earlier in scope.effects
                                if conflict(earlier, accesses)], operands)
        relay = self.random.choice(["", "", "NoOp", "Identity"]) if waits else ""
        if relay == "NoOp":
            waits = [self.island(scope, relay, [], type="", waits=waits)]
        elif relay:
            waits = [self.island(scope, relay, [self.value(scope)], waits=waits)]
        node = self.island(scope, op, operands, attributes, type, waits)
        scope.effects.append((node, accesses))
        return node

    def value(self, scope: Scope) -> Node:
        return self.random.choice(scope.values + scope.values[-1:] * 3)

    def handle(self, variable: str) -> Node:
        if variable not in self.handles:
            op, attributes, type = (("VarHandleOp", "", HANDLE) if variable == "named" else
                                    ("VariableV2", ", shape = #tf_type.shape<2x2>", REFERENCE))
            self.handles[variable] = self.unguarded(op, f'shared_name = "{variable}"{attributes}',
                                                    type)
        return self.handles[variable]

    def fill(self, scope: Scope, size: int) -> None:
        kinds = [kind for kind in COMMON + list(self.extras) * 2
                 if kind != "embedding" and (kind != "cond" or scope.depth < 2)]
        for kind in self.random.choices(kinds, k=size):
            for step in [kind, "read"] if kind in ("cond", "call") else [kind]:
                node = self.op(scope, step)
                if node.type == MATRIX:
                    scope.values.append(node)

    def op(self, scope: Scope, kind: str) -> Node:
        choose = self.random.choice
        a, b = self.value(scope), self.value(scope)
        if kind == "constant":
            return self.island(scope, "Const", [], f"value = dense<0.{choose('25')}> : {MATRIX}")
        if kind == "size":
            size = self.island(scope, choose(["Size", "Rank"]), [a], type=INT)
            scalar = self.island(scope, "Cast", [size], type=FLOAT)
            shape = self.unguarded("Const", "value = dense<2> : tensor<2xi32>", "tensor<2xi32>")
            return self.island(scope, "Fill", [shape, scalar])
        if kind == "bf16":
            narrow = self.island(scope, "Cast", [a], type="tensor<2x2xbf16>")
            return self.island(scope, "Cast", [narrow])
        if kind == "check":
            return self.effect(scope, set(), "CheckNumerics", [a], f'message = "{len(self.lines)}"')
        if kind in ("read", "write"):
            return self.access(scope, choose(self.variables), kind, a)
        if kind == "guarded write":
            guarded = self.island(scope, "AddV2", [a, b], waits=[self.op(scope, "check")])
            return self.access(scope, choose(self.variables), "write", guarded)
        if kind == "cond":
            return self.cond(scope, a)
        if kind in ("call", "compiled", "batched", "tpu"):
            return self.call(scope, kind, a)
        op, operands, attributes = {"add": ("AddV2", [a, b], ""), "identity": ("Identity", [a], ""),
                                    "einsum": ("Einsum", [a, b], 'equation = "ab,bc->ca"'),
                                    "sharding": ("XlaSharding", [a], "")}[kind]
        return self.island(scope, op, operands, attributes)

    def access(self, scope: Scope, variable: str, kind: str, value: Node) -> Node:
        handle, is_reference = self.handle(variable), variable == "reference"
        if kind == "read":
            return self.effect(scope, {(variable, False)},
                               "Identity" if is_reference else "ReadVariableOp", [handle])
        return self.effect(scope, {(variable, True)},
                           "Assign" if is_reference else "AssignVariableOp", [handle, value],
                           type=REFERENCE if is_reference else "")

    def call(self, scope: Scope, kind: str, value: Node) -> Node:
        """The callee reads, and may then write, a variable that it is given or opens itself."""
        choose = self.random.choice
        variable = choose([variable for variable in self.variables if variable != "reference"])
        writes, opens = choose([False, True]), variable == "named" and choose([False, True, True])
        name = f"callee{self.seed}_{len(self.callees)}"
        self.callees.append("\n".join(filter(None, [
            f"func.func private @{name}(%x: {MATRIX}{'' if opens else f', %v: {HANDLE}'}) "
            f"-> {MATRIX} {{",
            f"%v = {OPEN_NAMED} : () -> {HANDLE}" * opens,
            f'%old = "tf.ReadVariableOp"(%v) : ({HANDLE}) -> {MATRIX}',
            f'"tf.AssignVariableOp"(%v, %x) : ({HANDLE}, {MATRIX}) -> ()' * writes,
            f"return %old : {MATRIX}", "}"])))
        operands = [value] if opens else [value, self.handle(variable)]
        op = "StatefulPartitionedCall"
        attributes = CALLS[f"tf.{op}"].format(name)
        if kind == "batched":
            op = "BatchFunction"
            attributes = (f"f = @{name}, num_batch_threads = 1, max_batch_size = 2, "
                          "batch_timeout_micros = 1, "
                          f"operandSegmentSizes = array<i32: 1, {len(operands) - 1}>")
        elif kind == "tpu":
            op, attributes = "TPUPartitionedCall", f"f = @{name}"
            operands.append(self.island(scope, "TPUOrdinalSelector", [], type="tensor<?xi32>"))
        else:
            attributes += (", _XlaMustCompile = true" if kind == "compiled" else
                           choose(["", ', device = "/device:CPU:0"']))
        return self.effect(scope, {(variable, writes)}, op, operands, attributes)

    def switch(self, scope: Scope, value: Node, predicate: Node) -> list[Node]:
        guard = [scope.pivot] if scope.pivot and value.branch != scope.branch else []
        node = self.new_node(scope, value.type, [value] + guard)
        self.lines.append(
            f'%{node.name}.0, %{node.name}.1, %{node.name}.done = "tf_executor.Switch"('
            f'%{value.name}, %{predicate.name}{"".join(f", %{g.name}.done" for g in guard)}) : '
            f'({value.type}, {BOOL}{f", {CONTROL}" * len(guard)}) -> '
            f'({value.type}, {value.type}, {CONTROL})')
        return [Node(f"{node.name}.{side}", value.type, "", node.ancestors) for side in "01"]

    def cond(self, scope: Scope, value: Node) -> Node:
        predicate = Node(f"p{self.random.choice('01')}", BOOL, "", set())
        pivots = self.switch(scope, predicate, predicate)
        inputs = self.switch(scope, value, predicate)
        results, accesses = [], []
        for pivot, given in zip(pivots, inputs):
            given.branch = pivot.branch = pivot.name
            inner = Scope(None, [given], list(scope.nodes), list(scope.effects), pivot.name,
                          scope.depth + 1)
            inner.pivot = self.island(inner, "Identity", [pivot], type=BOOL)
            self.fill(inner, self.random.randint(0, 3))
            own, result = inner.effects[len(scope.effects):], inner.values[-1]
            waits = self.unordered([node for node, _ in own], [result])
            results.append(self.island(inner, "Identity", [result], waits=waits) if waits
                           else result)
            accesses += [used for _, used in own]
        merge = self.new_node(scope, MATRIX, [])
        merge.ancestors |= results[0].ancestors & results[1].ancestors
        self.lines.append(f"%{merge.name}, %{merge.name}.index, %{merge.name}.done = "
                          f"tf_executor.Merge %{results[0].name}, %{results[1].name} : {MATRIX} "
                          f'loc("{merge.name}")')
        scope.nodes.append(merge)
        if self.random.random() < 0.6:
            merge = self.island(scope, "Identity", [merge])
        if accesses:
            scope.effects.append((merge, set().union(*accesses)))
        return merge
