"""Steps that read and write variables, check values, and add control edges."""

from typing import Any

import tensorflow as tf

from scopes import PROGRESS, WIDTH, Can, Kind, Scope, ops, step


def open_variable(name: str, reference: bool) -> Any:
    op = ops.VariableV2 if reference else ops.VarHandleOp
    return op(dtype=tf.float32, shape=[WIDTH], shared_name=name)


def read_resource(handle: Any) -> Any:
    return ops.ReadVariableOp(resource=handle, dtype=tf.float32)


def choose_variable(scope: Scope) -> tuple[str, Any, bool]:
    """Its name, a handle or reference, and whether it is the latter."""
    name = scope.dice.choice(list(scope.variables))
    reference = name in scope.context.references
    if not reference and Can.OPEN in scope.can and scope.dice.chance(0.2):
        return name, open_variable(name, False), False
    return name, scope.variables[name], reference


@step(9)
def read(scope: Scope) -> None:
    if not scope.variables:
        return
    name, variable, reference = choose_variable(scope)
    # An Identity shares a reference's buffer, so the read lasts until an op has computed from it.
    # Grappler would merge a Neg or a Mul into its user, and so read later than the program says.
    # The op is exact, since a frozen variable has it evaluated.
    build = scope.dice.one_of(
        lambda: ops.Abs(x=variable), lambda: ops.Abs(x=ops.Identity(input=variable)),
        lambda: ops.Rint(x=variable)) if reference else lambda: read_resource(variable)
    scope.add(scope.effect(build, reads=[name]), Kind.VECTOR)


def write_variable(scope: Scope) -> None:
    if not scope.variables:
        return
    name, variable, reference = choose_variable(scope)
    value = scope.gather(Kind.VECTOR, scope.dice.randint(1, 2))
    if reference:
        op = scope.dice.one_of(ops.Assign, ops.AssignAdd, ops.AssignSub)
        scope.effect(lambda: op(ref=variable, value=value), writes=[name])
    else:
        op = scope.dice.one_of(ops.AssignVariableOp, ops.AssignAddVariableOp,
                               ops.AssignSubVariableOp)
        scope.effect(lambda: op(resource=variable, value=value), writes=[name])


@step(10, Can.MIX_ROWS)
def write(scope: Scope) -> None:
    write_variable(scope)


@step(10, Can.GUARD)
def guard(scope: Scope) -> None:
    dice, message = scope.dice, f"guard #{scope.context.number()}"
    scope.context.guarded = True
    x = scope.pick()
    checked = ops.AddV2(x=x.tensor, y=scope.alarm) if dice.chance(0.5) else scope.alarm
    if dice.chance(0.25):
        finite = ops.IsFinite(x=scope.alarm)
        scope.effect(lambda: ops.Assert(condition=finite, data=[message]), writes=[PROGRESS])
    else:
        result = scope.effect(lambda: ops.CheckNumerics(tensor=checked, message=message),
                              writes=[PROGRESS])
        if dice.chance(0.3):
            scope.add(result, Kind.SCALAR if checked is scope.alarm else x.kind)
    write_variable(scope)


@step(2)
def control_edge(scope: Scope) -> None:
    """An edge that orders no effects, which passes may keep or drop."""
    x, source = scope.pick(), scope.pick().tensor.op
    if source.type == "Placeholder":
        return
    if scope.dice.chance(0.5):
        with tf.control_dependencies([source]):
            source = ops.NoOp()
    with tf.control_dependencies([source]):
        scope.add(ops.Identity(input=x.tensor), x.kind)
