"""Steps on images: ops that have a data format, and the Transposes that move between them."""

from typing import Any

import numpy as np
import tensorflow as tf

from scopes import WIDTH, Can, Kind, Scope, ops, step
from value_steps import unsigned_zeros, whole

SIZES = (4, 2, WIDTH)  # Height, width and channels, which all differ.


def weights(scope: Scope, *shape: int) -> Any:
    return tf.constant(np.floor(scope.dice.reals(*shape)))


def image(scope: Scope) -> Any:
    """Finite small integers, so that the order of a sum does not matter."""
    rows = scope.pick(Kind.ROWS).tensor
    rows = whole(ops.SelectV2(condition=ops.IsFinite(x=rows), t=rows, e=1.0))
    return ops.AddV2(x=ops.Reshape(tensor=rows, shape=[-1, 1, 1, WIDTH]),
                     y=weights(scope, 1, *SIZES))


def layer(scope: Scope, x: Any) -> Any:
    dice, channels = scope.dice, x.shape[3]
    window = {"strides": [1, dice.randint(1, 2), 1, 1], "padding": "SAME"}
    padded = {"strides": [1, 1, 2, 1], "padding": "EXPLICIT",
              "explicit_paddings": [0, 0, 1, 0, 1, 1, 0, 0]}
    return dice.build_one(
        lambda: ops.Conv2D(input=x, filter=weights(scope, 2, 1, channels, 2), **window),
        lambda: ops.Conv2D(input=x, filter=weights(scope, 1, 2, channels, 3), **padded),
        lambda: ops.DepthwiseConv2dNative(input=x, filter=weights(scope, 2, 1, channels, 1),
                                          strides=[1, 1, 1, 1], padding="SAME"),
        lambda: ops.MaxPool(input=x, ksize=[1, 2, 1, 1], **window),
        lambda: ops.MaxPool(input=x, ksize=[1, 2, 2, 1], **padded),
        lambda: ops.BiasAdd(value=x, bias=weights(scope, channels)),
        lambda: ops.Mul(x=x, y=weights(scope, *dice.one_of((), (channels,), (1, 1, 1, channels)))),
        lambda: ops.AddV2(x=x, y=ops.Relu(features=x)),
        lambda: ops.Pad(input=x, paddings=[[0, 0], [1, 0], [0, 2], [0, 0]]),
        lambda: ops.ConcatV2(values=[x, ops.Neg(x=x)], axis=dice.one_of(1, 2, -1)),
    )


def reduced(scope: Scope, x: Any, op: Any) -> Any:
    axes = [axis - scope.dice.one_of(0, 4)
            for axis in scope.dice.sample(range(4), scope.dice.randint(1, 3))]
    return op(input=x, axis=axes, keep_dims=scope.dice.chance(0.5))


@step(3, Can.SHOW)
def image_layers(scope: Scope) -> None:
    x = image(scope)
    for _ in range(scope.dice.randint(1, 4)):
        x = layer(scope, x)
    scope.show(unsigned_zeros(reduced(scope, x, ops.Sum) if scope.dice.chance(0.4) else x))


@step(2, Can.SHOW)
def transposed_image(scope: Scope) -> None:
    dice = scope.dice
    order = dice.sample(range(4), 4)
    x = ops.Transpose(x=image(scope), perm=order)
    x = ops.Relu(features=ops.Sub(x=x, y=ops.Transpose(x=image(scope), perm=order)))
    if dice.chance(0.5):
        x = ops.Pad(input=x, paddings=[[0, 1], [2, 0], [0, 0], [1, 1]])
    if dice.chance(0.7):
        x = reduced(scope, x, ops.Mean)
    else:
        x = ops.Transpose(x=x, perm=dice.sample(range(4), 4))
    scope.show(unsigned_zeros(x))
