"""Steps without effects: arithmetic, ops that fold, einsums and bf16."""

from typing import Any

import numpy as np
import tensorflow as tf

from programs import Rounding
from scopes import WIDTH, Can, Kind, Scope, ops, step


def constant(scope: Scope) -> Any:
    return tf.constant(scope.dice.reals(*scope.dice.one_of((), (WIDTH,))))


def whole(tensor: Any) -> Any:
    """Small integers, whose sums and products are exact in any order, even in bf16."""
    return ops.Floor(x=ops.Maximum(x=ops.Minimum(x=tensor, y=3.0), y=-3.0))


def unsigned_zeros(tensor: Any) -> Any:
    """The sign of a sum that is zero depends on how it was summed."""
    return ops.AddV2(x=tensor, y=0.0)


def row_count(tensor: Any) -> Any:
    return ops.StridedSlice(input=ops.Shape(input=tensor), begin=[0], end=[1], strides=[1],
                            shrink_axis_mask=1)


@step(10)
def binary(scope: Scope) -> None:
    op = scope.dice.one_of(ops.AddV2, ops.Add, ops.Sub, ops.Mul, ops.SquaredDifference)
    x, y = scope.pick(), scope.pick()
    for _ in range(scope.dice.one_of(1, 1, 2)):  # A repeat is for cse.
        scope.add(op(x=x.tensor, y=y.tensor), max(x.kind, y.kind))


@step(5)
def unary(scope: Scope) -> None:
    x = scope.pick()
    choices = ("Neg", "Abs", "Square", "Identity", "Round", "Rint", "Floor", "StopGradient",
               "Snapshot", "ZerosLike", "OnesLike")
    name, tensor = scope.dice.choice(choices), x.tensor
    for _ in range(scope.dice.one_of(1, 2)):
        takes_input = name in ("Identity", "StopGradient", "Snapshot")
        tensor = getattr(ops, name)(**{"input" if takes_input else "x": tensor})
    scope.add(tensor, x.kind)


@step(7)
def neutral_operand(scope: Scope) -> None:
    dice, x = scope.dice, scope.pick()
    op, number = dice.one_of((ops.AddV2, 0.0), (ops.AddV2, -0.0), (ops.Add, 0.0), (ops.Sub, 0.0),
                             (ops.Sub, -0.0), (ops.Mul, 1.0), (ops.Mul, -1.0), (ops.RealDiv, 1.0))
    kind = dice.one_of(Kind.SCALAR, Kind.SCALAR, Kind.VECTOR)
    operands = [x.tensor, tf.constant(np.full([WIDTH] * kind, number, np.float32))]
    if op is not ops.RealDiv:
        dice.shuffle(operands)
    scope.add(op(x=operands[0], y=operands[1]), max(x.kind, kind))


@step(3)
def constant_arithmetic(scope: Scope) -> None:
    op = scope.dice.one_of(ops.AddV2, ops.Sub, ops.Mul)
    tensor = op(x=constant(scope), y=constant(scope))
    scope.add(tensor, Kind(tensor.shape.rank))


@step(2)
def select(scope: Scope) -> None:
    x, y = scope.pick(), scope.pick()
    test = scope.dice.one_of(ops.IsNan, ops.IsFinite, ops.IsInf,
                             lambda x: ops.LogicalNot(x=ops.Less(x=x, y=0.5)))
    scope.add(ops.SelectV2(condition=test(x=x.tensor), t=y.tensor, e=x.tensor),
              max(x.kind, y.kind))


@step(4, Can.MIX_ROWS)
def measure(scope: Scope) -> None:
    x = scope.pick()
    if scope.dice.chance(0.3):
        scope.add(ops.Fill(dims=ops.Shape(input=x.tensor), value=scope.pick(Kind.SCALAR).tensor),
                  x.kind)
        return
    number = scope.dice.one_of(
        ops.Size, ops.Rank, lambda input: ops.Sum(input=ops.Shape(input=input), axis=[0]))
    scope.add(ops.Cast(x=number(input=x.tensor), DstT=tf.float32), Kind.SCALAR)


@step(3, Can.MIX_ROWS)
def reshape_chain(scope: Scope) -> None:
    dice = scope.dice
    tensor = x = scope.pick(Kind.ROWS).tensor
    for _ in range(dice.randint(1, 2)):
        tensor = ops.Reshape(tensor=tensor, shape=dice.one_of([-1], [WIDTH, -1], [1, -1, WIDTH]))
    shape = dice.build_one(lambda: ops.Shape(input=x), lambda: [-1, WIDTH],
                           lambda: ops.Pack(values=[row_count(x), WIDTH]))
    scope.add(ops.Reshape(tensor=tensor, shape=shape), Kind.ROWS)


@step(1, Can.SHOW)
def empty_reshape_chain(scope: Scope) -> None:
    """The kernel works out the -1 of an empty tensor from the other sizes of its operand."""
    empty = ops.Slice(input=scope.pick(Kind.ROWS).tensor, begin=[0, 0], size=[0, -1])
    first = ops.Reshape(tensor=empty, shape=[0, scope.dice.randint(1, 6)])
    scope.show(ops.Reshape(tensor=first, shape=scope.dice.one_of([0, -1], [-1, 2], [-1])))


@step(3, Can.MIX_ROWS)
def rearrange(scope: Scope) -> None:
    x, y = scope.pick(Kind.ROWS).tensor, scope.pick(Kind.ROWS).tensor
    scope.add(scope.dice.build_one(
        lambda: ops.Transpose(x=ops.Transpose(x=x, perm=[1, 0]), perm=[1, 0]),
        lambda: ops.Unpack(value=ops.Pack(values=[x, y]), num=2)[1],
        lambda: ops.Squeeze(input=ops.ExpandDims(input=x, axis=1), axis=[1]),
        lambda: ops.Pad(input=x, paddings=[[0, 0], [1, 0]])[:, :WIDTH],
        lambda: ops.ConcatV2(values=[x, y], axis=1)[:, 1:WIDTH + 1],
        lambda: ops.BroadcastTo(input=scope.pick().tensor, shape=ops.Shape(input=x)),
    ), Kind.ROWS)


def random_einsum(scope: Scope, exact: bool) -> tuple[Any, int]:
    """The result and its rank."""
    dice = scope.dice
    sizes = {"j": WIDTH, "k": 2, "l": 1, "m": 2}
    x = scope.pick(Kind.ROWS, Kind.VECTOR)
    terms, operands = ["bj"[2 - x.kind:]], [x.tensor]
    if dice.chance(0.3):
        terms.append("bj")
        operands.append(scope.pick(Kind.ROWS).tensor)
    operands = [whole(operand) if exact else operand for operand in operands]
    if len(terms) == 1 and dice.chance(0.85):
        terms.append("".join(dice.choices("jjklm", k=dice.randint(0, 3))))
        weights = dice.reals(*(sizes[label] for label in terms[1]))
        operands.append(tf.constant(np.floor(weights) if exact else weights))
    labels = sorted(set("".join(terms)))
    result = "".join(dice.sample(labels, dice.randint(0, len(labels))))
    if dice.chance(0.5):
        terms, operands = terms[::-1], operands[::-1]
    equation = f"{','.join(terms)}->{result}"
    if "b" in result and dice.chance(0.3):
        equation = equation.replace("b", "...")
    return ops.Einsum(inputs=operands, equation=equation), len(result)


@step(3, Can.MIX_ROWS)
def exact_einsum(scope: Scope) -> None:
    tensor, rank = random_einsum(scope, exact=True)
    tensor = unsigned_zeros(tensor)
    if Can.SHOW in scope.can:
        scope.show(tensor)
    scope.add(ops.Sum(input=tensor, axis=list(range(rank))), Kind.SCALAR)


@step(3, Can.SHOW)
def rounded_einsum(scope: Scope) -> None:
    scope.show(random_einsum(scope, exact=False)[0], Rounding.EINSUM)


@step(3, Can.SHOW)
def composite(scope: Scope) -> None:
    x, y = scope.pick(Kind.ROWS).tensor, scope.pick(Kind.ROWS).tensor
    scope.show(scope.dice.build_one(
        lambda: ops.AddN(inputs=[x, y, x]), lambda: ops.Softmax(logits=x),
        lambda: ops.LogSoftmax(logits=x), lambda: ops.L2Loss(t=x), lambda: ops.Selu(features=x),
        lambda: ops.Reciprocal(x=x), lambda: ops.DivNoNan(x=x, y=y), lambda: ops.MulNoNan(x=x, y=y),
        lambda: ops.Xdivy(x=x, y=y), lambda: ops.Xlogy(x=x, y=y), lambda: ops.TanhGrad(y=x, dy=y),
        lambda: ops.BiasAddGrad(out_backprop=x), lambda: ops.Roll(input=x, shift=1, axis=1),
    ), Rounding.COMPOSITE)


@step(3, Can.SHOW)
def scaled_product(scope: Scope) -> None:
    dice = scope.dice
    # Operands within 1 bound the error that cancellation can leave.
    x, weights = ops.Tanh(x=scope.pick(Kind.ROWS).tensor), tf.constant(dice.reals(WIDTH, WIDTH))
    y = dice.build_one(
        lambda: ops.MatMul(a=x, b=weights, transpose_b=dice.chance(0.5)),
        lambda: ops.BatchMatMulV2(x=x, y=weights, adj_y=dice.chance(0.5)))
    for _ in range(dice.randint(1, 3)):
        operands = [y, constant(scope)]
        dice.shuffle(operands)
        y = dice.build_one(
            lambda: dice.one_of(ops.AddV2, ops.Sub, ops.Mul)(x=operands[0], y=operands[1]),
            lambda: ops.RealDiv(x=y, y=dice.reals(WIDTH) + 3),
            lambda: ops.BiasAdd(value=y, bias=dice.reals(WIDTH)))
    scope.show(y, Rounding.SCALES)


def in_bf16(scope: Scope, *operands: Any) -> Any:
    x, y = (ops.Cast(x=operand, DstT=tf.bfloat16) for operand in operands)
    result = scope.dice.one_of(ops.AddV2, ops.Sub, ops.Mul)(x=x, y=y)
    return ops.Cast(x=result, DstT=tf.float32)


@step(2)
def exact_bf16(scope: Scope) -> None:
    x, y = scope.pick(), scope.pick()
    if scope.dice.chance(0.5):
        scope.add(in_bf16(scope, whole(x.tensor), whole(y.tensor)), max(x.kind, y.kind))
    else:  # Deliberate rounding, which has to stay.
        scope.add(ops.Cast(x=ops.Cast(x=x.tensor, DstT=tf.bfloat16), DstT=tf.float32), x.kind)


@step(2, Can.SHOW)
def rounded_bf16(scope: Scope) -> None:
    # Operands within 1 bound the error that cancellation can leave.
    operands = [ops.Tanh(x=scope.pick().tensor) for _ in range(2)]
    scope.show(in_bf16(scope, *operands), Rounding.BF16)
