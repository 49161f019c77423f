"""Random programs with side effects, and a plain model of what each of their ops may access."""

import random
from dataclasses import dataclass, field

HANDLE = "tensor<!tf_type.resource<tensor<f32>>>"
FLOAT = "tensor<f32>"
BOOL = "tensor<i1>"
# Every function, branch and loop takes two handles. Each returns two, or else a predicate.
PAIR = f"{HANDLE}, {HANDLE}"
CALLS = {
    "func.call": "callee = @{}",
    "tf.LegacyCall": "f = @{}",
    "tf.PartitionedCall": 'f = @{}, config = "", config_proto = "", executor_type = ""',
    "tf.StatefulPartitionedCall": 'f = @{}, config = "", config_proto = "", executor_type = ""',
}
SIMPLE = ["read"] * 5 + ["write"] * 5 + ["variable", "identity", "send", "load", "enqueue"] * 2
NESTING = ["call"] * 4 + ["If", "Case", "While", "IfRegion", "WhileRegion", "launch"]

Access = tuple[str, bool]  # A resource, and whether it is written.
Handles = list[frozenset[str]]  # The resources that each of some handles may name.
# An op's name, its operands with their types, its attributes and its result types.
Spelling = tuple[str, list[tuple[str, str]], str, list[str]]


@dataclass
class Op:
    kind: str
    name: str
    handles: list[str]
    detail: str = ""
    callees: list[str] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)


@dataclass
class Block:
    arguments: list[str]
    ops: list[Op]
    results: list[str]  # Empty for a loop condition.


class Generator:
    """Makes one family of functions. Some call only later ones, and some are recursive."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.count = 0
        self.bodies = [f"body{seed}_{i}" for i in range(4)]
        self.condition = f"condition{seed}"
        recursive = seed % 4 == 0
        self.callable = self.bodies if recursive else self.bodies[-1:]
        self.functions = {self.condition: self.block([], 2, 0, returns=False)}
        for i, name in enumerate(self.bodies):
            self.callable = self.bodies if recursive else self.bodies[i + 1:]
            self.functions[name] = self.block([], 12 if i == 0 else 4, 2)

    def fresh(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def block(self, outer: list[str], size: int, depth: int, arguments: bool = True,
              returns: bool = True) -> Block:
        block = Block([self.fresh(), self.fresh()] if arguments else [], [], [])
        visible = outer + block.arguments
        for _ in range(self.random.randint(0, size)):
            op = self.op(visible, depth)
            block.ops.append(op)
            if op.kind in NESTING:
                visible = visible + [f"{op.name}#0", f"{op.name}#1"]
            elif op.kind in ("variable", "identity"):
                visible = visible + [op.name]
        block.results = self.random.choices(visible, k=2) if returns else []
        return block

    def op(self, visible: list[str], depth: int) -> Op:
        choose = self.random.choice
        kinds = SIMPLE + ["unknown"] + (NESTING if depth and self.callable else [])
        op = Op(choose(kinds), self.fresh(), self.random.choices(visible, k=2), choose("012"))
        if op.kind == "call":
            op.detail, op.callees = choose(list(CALLS)), [choose(self.callable)]
        elif op.kind in ("If", "Case"):
            op.callees = self.random.choices(self.callable, k=2)
        elif op.kind == "While":
            op.callees = [self.condition, choose(self.callable)]
        elif op.kind == "WhileRegion":
            op.blocks = [self.block(visible, 1, 0, returns=False),
                         self.block(visible, 3, depth - 1)]
        elif op.kind in NESTING:
            op.blocks = [self.block(visible, 3, depth - 1, arguments=False)
                         for _ in range(2 if op.kind == "IfRegion" else 1)]
        return op


def spelling(op: Op) -> Spelling:
    pair = [(handle, HANDLE) for handle in op.handles]
    value, predicate, index = ("%value", FLOAT), ("%predicate", BOOL), ("%index", "tensor<i32>")
    first, second = (op.callees * 2 + ["", ""])[:2]
    stateful, two = "is_stateless = false", [HANDLE, HANDLE]
    if op.kind == "call":
        return op.detail, pair, CALLS[op.detail].format(first), two
    spellings: dict[str, Spelling] = {
        "read": ("tf.ReadVariableOp", pair[:1], "", [FLOAT]),
        "write": ("tf.AssignVariableOp", [pair[0], value], "", []),
        "variable": ("tf.VarHandleOp", [], f'shared_name = "{op.detail}"', [HANDLE]),
        "identity": ("tf.Identity", pair[:1], "", [HANDLE]),
        "unknown": ("tf.Unknown", [], "", []),
        "send": ("tf._XlaSendFromHost", [value, ("%key", "tensor<3x!tf_type.string>")],
                 f'key = "{op.detail}", device_ordinal = 0', []),
        "load": ("tf.LoadTPUEmbeddingStochasticGradientDescentParameters", [value],
                 "num_shards = 1, shard_id = 0", []),
        "enqueue": ("tf.EnqueueTPUEmbeddingIntegerBatch",
                    [index, ("%key", "tensor<3x!tf_type.string>")],
                    f"device_ordinal = {op.detail}", []),
        "If": ("tf.If", [predicate] + pair,
               f"then_branch = @{first}, else_branch = @{second}, {stateful}", two),
        "Case": ("tf.Case", [index] + pair, f"branches = [@{first}, @{second}], {stateful}", two),
        "While": ("tf.While", pair, f"cond = @{first}, body = @{second}, {stateful}", two),
        "IfRegion": ("tf.IfRegion", [predicate], stateful, two),
        "WhileRegion": ("tf.WhileRegion", pair, stateful, two),
        "launch": ("tf_device.launch", [], 'device = "CPU:0"', two),
    }
    return spellings[op.kind]


def op_text(op: Op, position: int | None) -> str:
    name, operands, attributes, results = spelling(op)
    if position is not None:
        attributes += f"{', ' if attributes else ''}position = {position}"
    terminator = "tf_device.return" if op.kind == "launch" else "tf.Yield"
    regions = ", ".join(f"{{\n^entry({parameters(block)}):\n{block_text(block, terminator)}\n}}"
                        for block in op.blocks)
    defined = f"{op.name}:{len(results)} = " if results else ""
    return (f'{defined}"{name}"({", ".join(value for value, _ in operands)}) '
            f'{f"({regions})" if regions else ""} {{{attributes}}} : '
            f'({", ".join(kind for _, kind in operands)}) -> ({", ".join(results)})')


def parameters(block: Block) -> str:
    return ", ".join(f"{argument}: {HANDLE}" for argument in block.arguments)


def block_text(block: Block, terminator: str) -> str:
    numbered = terminator == "func.return"
    lines = [op_text(op, i if numbered else None) for i, op in enumerate(block.ops)]
    results, types = (", ".join(block.results), PAIR) if block.results else ("%predicate", BOOL)
    return "\n".join(lines + [f'"{terminator}"({results}) : ({types}) -> ()'])


def function_text(name: str, block: Block) -> str:
    """Each op of the body is marked with its `position`."""
    return f"""func.func @{name}({parameters(block)}) -> ({PAIR if block.results else BOOL}) {{
%value = "tf.Const"() {{value = dense<1.0> : {FLOAT}}} : () -> {FLOAT}
%predicate = "tf.Const"() {{value = dense<true> : {BOOL}}} : () -> {BOOL}
%index = "tf.Const"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
%key = "tf.Const"() {{value = dense<"k"> : tensor<3x!tf_type.string>}}
    : () -> tensor<3x!tf_type.string>
{block_text(block, "func.return")}
}}
"""


class Model:
    """Runs functions on sets of resources until nothing new turns up.

    As in TensorFlow, the parameters of a function differ from each other and from the variables
    that it names.
    """

    PARAMETERS = ("parameter 0", "parameter 1")

    def __init__(self, functions: dict[str, Block]) -> None:
        self.results: dict[str, Handles] = {name: [frozenset()] * 2 for name in functions}
        # For each function, those of each op of its body.
        self.accesses: dict[str, list[set[Access]]] = {name: [] for name in functions}
        before = None
        while before != (before := (dict(self.results), dict(self.accesses))):
            for name, body in functions.items():
                given = [frozenset([parameter]) for parameter in self.PARAMETERS]
                self.results[name], self.accesses[name] = self.run_block(body, {}, given)

    def run_block(self, block: Block, outer: dict[str, frozenset[str]],
                  given: Handles) -> tuple[Handles, list[set[Access]]]:
        names = outer | dict(zip(block.arguments, given))
        accesses: list[set[Access]] = []
        for op in block.ops:
            accesses.append(set())
            for i, resources in enumerate(self.run_op(op, names, accesses[-1])):
                names[f"{op.name}#{i}" if op.kind in NESTING else op.name] = resources
        return [names[result] for result in block.results], accesses

    def run_part(self, part: str | Block, names: dict[str, frozenset[str]], given: Handles,
                 found: set[Access]) -> Handles:
        if isinstance(part, Block):
            results, accesses = self.run_block(part, names, given)
            found.update(*accesses)
            return results
        actual = dict(zip(self.PARAMETERS, given))
        found.update((resource, writes) for accesses in self.accesses[part]
                     for formal, writes in accesses for resource in actual.get(formal, [formal]))
        return [frozenset().union(*(actual.get(formal, [formal]) for formal in result))
                for result in self.results[part]]

    def run_op(self, op: Op, names: dict[str, frozenset[str]], found: set[Access]) -> Handles:
        given = [names[handle] for handle in op.handles]
        parts: list[str | Block] = [*op.callees, *op.blocks]
        if op.kind in ("While", "WhileRegion"):
            while True:
                self.run_part(parts[0], names, given, found)
                wider = [a | b for a, b in zip(given, self.run_part(parts[1], names, given, found))]
                if wider == given:
                    return given
                given = wider
        if parts:
            results = [self.run_part(part, names, given, found) for part in parts]
            return [frozenset().union(*alternatives) for alternatives in zip(*results)]
        if op.kind in ("variable", "identity"):
            return [given[0] if op.kind == "identity" else frozenset([f"variable {op.detail}"])]
        if op.kind in ("read", "write"):
            found.update((resource, op.kind == "write") for resource in given[0])
        elif op.kind in ("send", "enqueue"):
            found.add((f"{op.kind} {op.detail}", True))
        else:
            found.add((op.kind, op.kind == "unknown"))
        return []


def conflict(first: set[Access], second: set[Access]) -> bool:
    """An unknown op may touch anything but the channel of a send."""
    return any((a == b or ("unknown" in (a, b) and "send" not in a + b)) and (writes or also)
               for a, writes in first for b, also in second)
