"""A function for each op that is decomposed, which runs it and returns all that it has touched."""

import random
from collections.abc import Iterator

from xla_forms import ANONYMOUS

FLOATS = ["f16", "f32", "f64"]
NUMBERS = [*FLOATS, "complex<f32>"]
NESTEROV = ["use_nesterov = false", "use_nesterov = true"]
TIMES_LR = ["multiply_linear_by_lr = false", "multiply_linear_by_lr = true"]

# Operands: V is a variable and W a large one, g has their shape, and s, n and z are scalars that
# are positive, negative and zero.
FORMULAS = [
    ("AssignAddVariableOp", "Vg", NUMBERS, [""]),
    ("AssignSubVariableOp", "Vg", NUMBERS, [""]),
    ("ResourceApplyGradientDescent", "Vsg", NUMBERS, [""]),
    ("ResourceApplyMomentum", "VVsgs", NUMBERS, NESTEROV),
    ("ResourceApplyKerasMomentum", "VVsgs", NUMBERS, NESTEROV),
    ("ResourceApplyAdagrad", "VWsg", NUMBERS, [""]),
    ("ResourceApplyAdagradV2", "VWssg", NUMBERS, [""]),
    ("ResourceApplyAdam", "VVWssssssg", NUMBERS, NESTEROV),
    ("ResourceApplyRMSProp", "VWVssssg", NUMBERS, [""]),
    ("ResourceApplyCenteredRMSProp", "VVWVssssg", NUMBERS, [""]),
    ("ResourceApplyProximalAdagrad", "VWsssg", ["f32", "f64"], [""]),
    ("ResourceApplyProximalAdagrad", "VWszsg", ["f32", "f64"], [""]),
    ("ResourceApplyFtrl", "VWVgsssn", FLOATS, TIMES_LR),
    ("ResourceApplyFtrlV2", "VWVgssssn", FLOATS, TIMES_LR),
]
RANGES = {"V": (-1, 1), "W": (3, 4), "g": (-1, 1), "s": (.3, .7), "n": (-.8, -.3), "z": (0, 0)}
OPS = {row[0] for row in FORMULAS} | {
    "ResourceGather", "ResourceScatterAdd", "ResourceScatterUpdate", "VariableShape",
    "RngReadAndSkip"}

Value = tuple[str, str]  # Its name and type.


class Case:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.variables: list[tuple[Value, str]] = []
        self.results: list[Value] = []

    def op(self, name: str, operands: list[Value], result: str = "", attrs: str = "") -> Value:
        value = f"%{len(self.lines)}"
        self.lines.append(
            f'{value} = ' * bool(result) + f'"tf.{name}"({", ".join(v for v, _ in operands)}) '
            f'{{{attrs}}} : ({", ".join(t for _, t in operands)}) -> ({result})')
        return value, result

    def constant(self, value: object, of: str) -> Value:
        return self.op("Const", [], f"tensor<{of}>", f"value = dense<{value}> : tensor<{of}>")

    def variable(self, initial: Value) -> Value:
        handle = self.op("VarHandleOp", [], f"tensor<!tf_type.resource<{initial[1]}>>",
                         f'shared_name = "{ANONYMOUS}"')
        self.op("AssignVariableOp", [handle, initial])
        self.variables.append((handle, initial[1]))
        return handle

    def function(self, name: str) -> str:
        values = self.results + [self.op("ReadVariableOp", [h], t) for h, t in self.variables]
        types = ", ".join(t for _, t in values)
        return "\n".join([f"func.func @{name}() -> ({types}) {{", *self.lines,
                          f"return {', '.join(v for v, _ in values)} : {types}", "}"])


def operand(case: Case, rng: random.Random, letter: str, element: str) -> Value:
    def number() -> str:
        real = f"{rng.uniform(*RANGES[letter]):.3f}"
        return f"({real}, {rng.uniform(0, .1):.3f})" if "complex" in element else real

    if letter in "snz":
        return case.constant(number(), element)
    value = case.constant(f"[{', '.join(number() for _ in range(8))}]", f"8x{element}")
    return case.variable(value) if letter.isupper() else value


def formulas(rng: random.Random) -> Iterator[Case]:
    for name, letters, elements, settings in FORMULAS:
        for element in elements:
            for attrs in settings:
                case = Case()
                case.op(name, [operand(case, rng, x, element) for x in letters], attrs=attrs)
                yield case


def accesses() -> Iterator[Case]:
    for index in ["i32", "i64"]:
        case = Case()
        table = case.variable(case.constant([[1., 2.], [3., 4.], [5., 6.]], "3x2xf32"))
        rows = case.constant([1, 0, 1], f"3x{index}")
        case.results = [
            case.op("ResourceGather", [table, rows], "tensor<3x2xf32>"),
            case.op("ResourceGather", [table, rows], "tensor<3xf32>", "batch_dims = 1"),
            case.op("VariableShape", [table], f"tensor<2x{index}>")]
        case.op("ResourceScatterAdd", [table, rows, case.results[0]])
        case.op("ResourceScatterUpdate",
                [table, case.constant([2], f"1x{index}"), case.constant([[7., 8.]], "1x2xf32")])
        yield case
    for counter in [5, -300, 2**63 - 1]:
        case = Case()
        state = case.variable(case.constant([counter, 7, 9], "3xi64"))
        case.results = [case.op("RngReadAndSkip",
                                [state, case.constant(1, "i32"), case.constant(3, "ui64")],
                                "tensor<3xi64>")]
        yield case


def module(seed: int) -> str:
    cases = [*formulas(random.Random(seed)), *accesses()]
    return "\n".join(case.function(f"case{i}") for i, case in enumerate(cases))
