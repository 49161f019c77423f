"""Builds the program of a seed, and its inputs, in the default graph."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

import control_steps  # noqa: F401
import image_steps  # noqa: F401
import value_steps  # noqa: F401
from effect_steps import open_variable
from functions import Interface, call
from programs import TURNS, Form, Program, Tensors, allows_v1_control_flow
from scopes import WIDTH, Can, Context, Dice, Kind, Scope, Value, ops

tf.compat.v1.disable_control_flow_v2()

ZEROS = (0.0, -0.0, -0.0)
# NaNs come last, since they stay in the variables.
SPECIAL_VALUES = ((), ZEROS, ZEROS, (-0.0, 1.0, math.nan, math.inf, -math.inf))


@dataclass
class Built:
    program: Program
    functions: list[Any]
    variables: dict[str, Any]  # Handles and references.


def draw_inputs(dice: Dice, turn: int, rows: int | None) -> Tensors:
    """In the order of the entry function's parameters."""
    special = SPECIAL_VALUES[turn]
    return {
        "rows": dice.reals((2, 2, 0, 2)[turn] if rows is None else rows, WIDTH, special=special),
        "vector": dice.reals(WIDTH, special=special),
        "scalar": dice.reals(special=special),
        "index": np.array(dice.randint(0, 3), np.int32),
        "alarm": np.array(math.nan if turn and dice.chance(0.5) else 0.5, np.float32),
    }


def grow_body(scope: Scope) -> list[Any]:
    scope.depth = 0
    scope.grow(scope.dice.randint(3, 8))
    # A sum would hide the sign of a zero, so the last values are also shown as they are.
    for value in scope.values[-2:]:
        scope.show(value.tensor)
    scope.show(scope.gather(Kind.ROWS, 4))
    return [tensor for tensor, _ in scope.context.shown]


def build_program(seed: int, form: Form, omitted: frozenset[int]) -> Built:
    dice = Dice(seed)
    rows = dice.one_of(None, None, None, 2, 2, 1, 0)
    program = Program(seed, [draw_inputs(dice, turn, rows) for turn in range(TURNS)])
    count = 0 if form is Form.FROZEN else dice.one_of(0, 1, 1, 2, 2)
    program.variables = {f"{program.name}_v{i}": dice.reals(WIDTH) for i in range(count)}
    references = [name for name in program.variables if form is Form.NODES and dice.chance(0.3)]
    context = Context(program.name, dice, rows, references, omitted)
    can = Can.MIX_ROWS | Can.NEST | Can.HOST | Can.SHOW
    can |= Can.OPEN if form is Form.NODES else Can.NOTHING
    can |= Can.V1 if allows_v1_control_flow(seed) else Can.NOTHING
    can |= Can.GUARD if dice.chance(0.25) else Can.NOTHING

    with tf.name_scope(program.name):
        inputs = {key: ops.Placeholder(dtype=array.dtype, name=key, shape=(
            context.shape(Kind.ROWS) if key == "rows" else array.shape))
            for key, array in program.turns[0].items()}
        variables = {name: open_variable(name, name in references) for name in program.variables}
        values = [Value(tensor, kind) for tensor, kind in zip(inputs.values(), reversed(Kind))]
        scope = Scope(context, can, values, inputs["index"], inputs["alarm"], variables)
        if form is Form.OBJECTS or dice.chance(0.75):
            interface = Interface(scope, can, all_variables=True)
            entry = interface.define("entry", lambda inner, _: grow_body(inner))
            results = call(scope, entry, interface.arguments())
        else:
            results = grow_body(scope)
        for i, (result, (_, rounding)) in enumerate(zip(results, context.shown)):
            program.outputs[f"out{i}"] = scope.after_effects(result, f"out{i}").name
            if rounding:
                program.rounding[f"out{i}"] = rounding

    program.inputs = {key: tensor.name for key, tensor in inputs.items()}
    program.steps = context.steps
    program.guarded = context.guarded
    program.has_v1_control_flow = context.has_v1_control_flow
    return Built(program, context.functions, variables)
