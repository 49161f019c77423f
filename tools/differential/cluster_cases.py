"""Random clusters that use variables through branches, loops, calls, launches and aliases."""

import random
from collections.abc import Callable

from xla_forms import ANONYMOUS

INT, BOOL = "tensor<i32>", "tensor<i1>"
HANDLE = "tensor<!tf_type.resource<tensor<i32>>>"
VARIABLES, DEPTH = 3, 3

Value = tuple[str, str]  # Its name and type.


def names(values: list[Value]) -> str:
    return ", ".join(name for name, _ in values)


def types(values: list[Value]) -> str:
    return ", ".join(of for _, of in values)


def declared(values: list[Value]) -> str:
    return ", ".join(f"{name}: {of}" for name, of in values)


class Program:
    def __init__(self, seed: int) -> None:
        self.name, self.rng = f"case{seed}", random.Random(seed)
        self.is_wild = seed % 2 == 1  # It also does what keeps a variable from being lifted.
        self.functions: list[str] = []
        self.reusable: list[str] = []  # Each takes a number and two handles, and gives one of each.
        self.count = 0

    def fresh(self, *of: str) -> list[Value]:
        self.count += 1
        return [(f"%v{self.count}_{i}", one) for i, one in enumerate(of)]

    def add_function(self, parameters: list[Value], body: "Block", results: list[Value],
                     name: str = "") -> str:
        name = name or f"@{self.name}_{len(self.functions)}"
        self.functions.append(f"func.func {name}({declared(parameters)}) -> ({types(results)}) "
                              + body.close("func.return", results))
        return name


class Block:
    def __init__(self, program: Program, number: Value, handles: list[Value], depth: int) -> None:
        self.program, self.rng, self.depth = program, program.rng, depth
        self.number, self.handles = number, list(handles)  # All that is read is mixed into it.
        self.lines: list[str] = []

    def op(self, name: str, operands: list[Value], *of: str, rest: str = "") -> list[Value]:
        results = self.program.fresh(*of)
        self.lines.append(f"{names(results)} = " * bool(of) + f'"{name}"({names(operands)}) {rest}'
                          f" : ({types(operands)}) -> ({types(results)})")
        return results

    def close(self, terminator: str, values: list[Value], arguments: str = "") -> str:
        self.op(terminator, values)
        return "\n".join(["{", f"^entry({arguments}):" * bool(arguments), *self.lines, "}"])

    def constant(self, value: int) -> Value:
        return self.op("tf.Const", [], INT, rest=f"{{value = dense<{value}> : {INT}}}")[0]

    def with_number(self, name: str, x: Value, y: int, of: str = INT) -> Value:
        return self.op(name, [x, self.constant(y)], of)[0]

    def mix(self, value: Value) -> None:
        total = self.op("tf.AddV2", [self.with_number("tf.Mul", self.number, 31), value], INT)[0]
        self.number = self.with_number("tf.FloorMod", total, 100003)

    def open(self, name: str) -> Value:
        return self.op("tf.VarHandleOp", [], HANDLE, rest=f'{{shared_name = "{name}"}}')[0]

    def inner(self, handles: list[Value], number: Value | None = None) -> "Block":
        return Block(self.program, number or self.number, handles, self.depth + 1).fill()

    def two_handles(self) -> list[Value]:
        return self.rng.sample(self.handles if self.program.is_wild else self.handles[:2], 2)

    def fill(self) -> "Block":
        steps: list[Callable[[], None]] = [self.read, self.assign] * 3
        steps += [self.identity, self.local]
        if self.depth < DEPTH:
            steps += [self.branch, self.region_branch, self.loop, self.call]
        if self.program.is_wild:
            steps.append(self.rng.choice([self.add, self.reopen, self.launch]))
        for _ in range(self.rng.randint(0 if self.depth else 3, 6 - self.depth)):
            self.rng.choice(steps)()
        return self

    def read(self) -> None:
        self.mix(self.op("tf.ReadVariableOp", [self.rng.choice(self.handles)], INT)[0])

    def assign(self, op: str = "tf.AssignVariableOp") -> None:
        self.mix(self.constant(1))
        self.op(op, [self.rng.choice(self.handles), self.number])

    def add(self) -> None:
        self.assign("tf.AssignAddVariableOp")

    def identity(self) -> None:
        self.handles += self.op("tf.Identity", [self.rng.choice(self.handles)], HANDLE)

    def local(self) -> None:
        self.handles.append(self.open(ANONYMOUS))
        self.op("tf.AssignVariableOp", [self.handles[-1], self.number])

    def reopen(self) -> None:
        self.handles.append(self.open(f"{self.program.name}_{self.rng.randrange(VARIABLES)}"))

    def launch(self) -> None:
        body = self.inner(self.handles)
        region = body.close("tf_device.return", [body.number])
        self.mix(self.op("tf_device.launch", [], INT, rest=f'({region}) {{device = "CPU"}}')[0])

    def function(self) -> str:
        if self.program.reusable and self.rng.random() < .3:
            return self.rng.choice(self.program.reusable)
        parameters = self.program.fresh(INT, HANDLE, HANDLE)
        body = self.inner(parameters[1:], parameters[0])
        name = self.program.add_function(parameters, body, [body.number, parameters[2]])
        self.program.reusable.append(name)
        return name

    def run(self, op: str, first: list[Value], handles: list[Value], rest: str) -> None:
        number, handle = self.op(op, [*first, *handles], INT, HANDLE, rest=rest)
        self.mix(number)
        self.handles.append(handle)

    def call(self) -> None:
        self.run("tf.StatefulPartitionedCall", [self.number], self.two_handles(),
                 f'{{f = {self.function()}, config = "", config_proto = "", executor_type = ""}}')

    def choice(self, count: int) -> Value:
        index = self.with_number("tf.FloorMod", self.number, count)
        return self.with_number("tf.Less", index, 1, BOOL) if count == 2 else index

    def branch(self) -> None:
        callees = [self.function() for _ in range(self.rng.choice([2, 3]))]
        op, attrs = (("tf.If", f"then_branch = {callees[0]}, else_branch = {callees[1]}")
                     if len(callees) == 2 else ("tf.Case", f"branches = [{', '.join(callees)}]"))
        self.run(op, [self.choice(len(callees)), self.number], self.two_handles(),
                 f"{{{attrs}, is_stateless = false}}")

    def region_branch(self) -> None:
        bodies = [self.inner(self.handles) for _ in range(self.rng.choice([2, 3]))]
        handle = self.rng.choice(self.handles)
        regions = ", ".join(body.close("tf.Yield", [body.number, handle]) for body in bodies)
        self.run("tf.IfRegion" if len(bodies) == 2 else "tf.CaseRegion", [self.choice(len(bodies))],
                 [], f"({regions}) {{is_stateless = false}}")

    def loop(self) -> None:
        has_regions = self.rng.random() < .5
        tested, carried = (self.program.fresh(INT, INT, HANDLE, HANDLE) for _ in range(2))
        condition = Block(self.program, tested[1], tested[2:], DEPTH)
        condition.read()
        limit = condition.with_number("tf.FloorMod", condition.number, 4)
        goes_on = condition.op("tf.Less", [tested[0], limit], BOOL)
        body = self.inner(carried[2:] + self.handles * has_regions, carried[1])
        step = [body.with_number("tf.AddV2", carried[0], 1), body.number, *carried[2:]]
        if has_regions:
            rest = (f"({condition.close('tf.Yield', goes_on, declared(tested))}, "
                    f"{body.close('tf.Yield', step, declared(carried))}) {{")
        else:
            rest = (f"{{cond = {self.program.add_function(tested, condition, goes_on)}, "
                    f"body = {self.program.add_function(carried, body, step)}, ")
        results = self.op("tf.WhileRegion" if has_regions else "tf.While",
                          [self.constant(0), self.number, *self.two_handles()],
                          INT, INT, HANDLE, HANDLE, rest=rest + "is_stateless = false}")
        self.mix(results[1])
        self.handles.append(results[2])


def functions(seed: int, is_entry: bool = False) -> list[str]:
    program = Program(seed)
    host = Block(program, ("", INT), [], -1)
    host.number = host.constant(seed)
    for i in range(VARIABLES):
        host.handles.append(host.open(f"{program.name}_{i}"))
        host.op("tf.AssignVariableOp", [host.handles[i], host.constant(i + 1)])
    if program.is_wild:
        host.reopen()
    if is_entry:
        host.fill().loop()
    else:
        body = host.inner(host.handles)
        region = body.close("tf_device.return", [body.number])
        host.mix(host.op("tf_device.cluster", [], INT, rest=f"({region})")[0])
    if program.reusable:
        host.call()
    values = [host.op("tf.ReadVariableOp", [handle], INT)[0] for handle in host.handles]
    program.add_function([], host, [host.number, *values],
                         "@main" if is_entry else f"@{program.name}")
    return program.functions


def module(seeds: range) -> str:
    return "\n".join(function for seed in seeds for function in functions(seed))


def entry_module(seed: int) -> str:
    """The steps stand in @main itself."""
    return "\n".join(functions(seed, is_entry=True))
