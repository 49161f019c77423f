"""Generators of ops that compute."""

import numpy as np

from instances import FLOATS, REALS, TYPES, Array, Dice, Instance, Shape, generates


def operand(dice: Dice, element: str, shape: Shape) -> Array:
    return dice.tensor(element, shape, computes=True)


def terms(dice: Dice, element: str, shape: Shape) -> Array:
    """For sums and products, where the order decides what overflows."""
    return dice.tensor(element, shape, computes=True, extremes=element != "float64")


def magnitude(*arrays: Array) -> float:
    """Bounds the terms of a sum of products, apart from extreme ones."""
    result = 1.0
    for array in arrays:
        sizes = np.abs(array.astype(np.float64))
        result *= float(sizes[sizes < 100].max(initial=0))
    return result


@generates("""Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Elu Erf Erfc Exp Expm1 Floor Inv
              Invert IsFinite IsInf IsNan LeakyRelu Log Log1p LogicalNot Neg Reciprocal Relu Relu6
              Rint Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Square Tan Tanh""")
def unary(dice: Dice, op: str) -> Instance:
    attrs = {"alpha": dice.choice([0.0, 0.25, 0.3, 1.0, 3.0, -1.5])} if op == "LeakyRelu" else {}
    # These kernels subtract 1 from an exponential, or a rounded multiple of pi from an angle.
    scale = 1 if op in ("Elu", "Selu", "Cos", "Sin") else 0
    return Instance(op, [operand(dice, dice.element(REALS), dice.long_shape())], attrs,
                    rounds=True, scale=scale)


@generates("""Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Complex Div DivNoNan Equal FloorDiv
              FloorMod Greater GreaterEqual LeftShift Less LessEqual LogicalAnd LogicalOr Maximum
              Minimum Mod Mul MulNoNan NotEqual Pow RealDiv RightShift SquaredDifference Sub
              TruncateDiv TruncateMod Xdivy Xlogy""")
def binary(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(REALS), dice.long_shape()
    derived = {"Tout": f"complex{2 * int(element[-2:])}"} if op == "Complex" else {}
    attrs = {"incompatible_shape_error": dice.chance()} if op in ("Equal", "NotEqual") else {}
    return Instance(op, [operand(dice, element, dice.broadcastable(shape)) for _ in range(2)],
                    attrs, derived, rounds=True, has_either_zero=op in ("Xdivy", "Xlogy"))


@generates("Conj Imag Real")
def of_complex(dice: Dice, op: str) -> Instance:
    element = dice.element()
    derived = {} if op == "Conj" else {"Tout": f"float{int(element[7:]) // 2}"}
    return Instance(op, [dice.tensor(element, dice.shape())], derived=derived)


@generates("Cast")
def cast(dice: Dice, op: str) -> Instance:
    return Instance(op, [operand(dice, dice.element(REALS), dice.long_shape())],
                    {"Truncate": dice.chance(0.2)}, {"DstT": dice.element(REALS)}, rounds=True)


@generates("Bitcast")
def bitcast(dice: Dice, op: str) -> Instance:
    source, target = dice.element(), dice.element()
    ratio = np.dtype(TYPES[target][1]).itemsize // np.dtype(TYPES[source][1]).itemsize
    shape = dice.shape(0, 2) + ([ratio] if ratio > 1 else [])
    return Instance(op, [dice.tensor(source, shape)], derived={"type": target})


@generates("ToBool")
def to_bool(dice: Dice, op: str) -> Instance:
    return Instance(op, [operand(dice, dice.element(REALS + ["string"]), dice.shape(0, 1))],
                    needs_shapes=True)


@generates("AddN")
def add_n(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(REALS), dice.shape()
    arrays = [terms(dice, element, shape) for _ in range(dice.randint(1, 4))]
    return Instance(op, [arrays], rounds=True, scale=max(map(magnitude, arrays)))


@generates("BiasAdd")
def bias_add(dice: Dice, op: str) -> Instance:
    element, shape, layout = dice.element(REALS), dice.shape(2, 5), dice.choice(["NHWC", "NCHW"])
    bias = operand(dice, element, [shape[1 if layout == "NCHW" else -1]])
    return Instance(op, [operand(dice, element, shape), bias], {"data_format": layout}, rounds=True)


@generates("ClipByValue")
def clip(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(REALS), dice.long_shape()
    bounds = [operand(dice, element, dice.choice([[], shape])) for _ in range(2)]
    return Instance(op, [operand(dice, element, shape), *bounds], rounds=True)


@generates("All Any Max Mean Min Prod Sum")
def reduction(dice: Dice, op: str) -> Instance:
    shape = dice.long_shape() if op != "Prod" else dice.shape(0, 2)
    axes = [axis - len(shape) * dice.randint(0, 1) for axis in range(len(shape))
            if dice.chance(0.6)]
    x = terms(dice, dice.element(REALS), shape)
    scale = magnitude(x) * x.size ** 0.5 if op in ("Mean", "Sum") else 0
    return Instance(op, [x, dice.ints(axes[0] if len(axes) == 1 and dice.chance() else axes)],
                    {"keep_dims": dice.chance()}, rounds=True, scale=scale)


@generates("ArgMax ArgMin")
def arg_extreme(dice: Dice, op: str) -> Instance:
    x = operand(dice, dice.element(REALS), dice.long_shape())
    return Instance(op, [x, dice.ints(dice.axis(x.ndim))],
                    derived={"output_type": dice.choice(["int32", "int64"])})


@generates("Cumprod Cumsum")
def scan(dice: Dice, op: str) -> Instance:
    x = terms(dice, dice.element(REALS), dice.shape(1))
    return Instance(op, [x, dice.ints(dice.axis(x.ndim))],
                    {"exclusive": dice.chance(), "reverse": dice.chance()}, rounds=True,
                    scale=magnitude(x) if op == "Cumsum" else 0)


@generates("LogSoftmax Softmax")
def softmax(dice: Dice, op: str) -> Instance:
    return Instance(op, [terms(dice, dice.element(), dice.long_shape())], rounds=True, scale=1)


@generates("BatchMatMul BatchMatMulV2 BatchMatMulV3 MatMul")
def product(dice: Dice, op: str) -> Instance:
    element, batch = dice.element(REALS), [] if op == "MatMul" else dice.shape(0, 2)
    rows, inner, columns = dice.shape(3, 3)
    names = ("transpose_a", "transpose_b") if op == "MatMul" else ("adj_x", "adj_y")
    attrs = {name: dice.chance() for name in names}
    derived, elements = {}, [element, element]
    if op == "BatchMatMulV3":
        derived = {"Tout": "int32" if element.endswith("int8") else element}
        elements[1] = dice.choice(["int8", "uint8"]) if element.endswith("int8") else element
    arrays = [terms(dice, own, (batch if op == "BatchMatMul" else dice.broadcastable(batch)) +
                    matrix[::-1 if attrs[name] else 1])
              for own, name, matrix in zip(elements, names, ([rows, inner], [inner, columns]))]
    return Instance(op, arrays, attrs, derived, rounds=True, scale=magnitude(*arrays),
                    has_either_zero=True)


@generates("Conv2D DepthwiseConv2dNative")
def convolution(dice: Dice, op: str) -> Instance:
    element, is_depthwise = dice.element(REALS), op != "Conv2D"
    groups = 1 if is_depthwise else dice.choice([1, 1, 2])
    taken, made = dice.randint(1, 3), dice.randint(1, 2) * groups
    strides = [dice.randint(1, 3)] * 2 if is_depthwise else [dice.randint(1, 3), dice.randint(1, 2)]
    dilations = [dice.choice([1, 1, 1, 2]) for _ in range(2)]
    padding, layout = dice.choice(["SAME", "VALID", "EXPLICIT"]), dice.choice(["NHWC", "NCHW"])

    def arranged(batch: Shape, spatial: Shape, channels: Shape) -> Shape:
        return batch + (spatial + channels if layout == "NHWC" else channels + spatial)

    margins = arranged([0, 0], [dice.randint(0, 2) for _ in range(4)], [0, 0])
    shape = arranged([dice.randint(1, 2)], [dice.size() + 2, dice.size() + 1], [taken * groups])
    arrays = [terms(dice, element, shape),
              terms(dice, element, [dice.randint(1, 3), dice.randint(1, 3), taken, made])]
    attrs = {"strides": arranged([1], strides, [1]), "dilations": arranged([1], dilations, [1]),
             "padding": padding, "explicit_paddings": margins if padding == "EXPLICIT" else [],
             "data_format": layout}
    return Instance(op, arrays, attrs, rounds=True, scale=2 * magnitude(*arrays))


@generates("Range")
def range_(dice: Dice, op: str) -> Instance:
    element = dice.element()
    bounds = [terms(dice, element, []) for _ in range(3)]
    if element in FLOATS and dice.chance(0.3):
        bounds = [np.array(value / 10, TYPES[element][1])
                  for value in (dice.randint(-9, 9), dice.randint(9, 30), dice.randint(1, 7))]
    start, limit, delta = map(float, bounds)
    if delta and 1000 < abs((limit - start) / delta) < 2 ** 40:
        return range_(dice, op)
    return Instance(op, bounds, rounds=True, scale=4 * max(map(magnitude, bounds)))


@generates("LinSpace")
def lin_space(dice: Dice, op: str) -> Instance:
    element = dice.element()
    ends = [terms(dice, element, []) for _ in range(2)]
    return Instance(op, [*ends, dice.ints(dice.randint(0, 9))], rounds=True,
                    scale=max(map(magnitude, ends)))


@generates("ScatterNd TensorScatterAdd TensorScatterUpdate")
def scatter(dice: Dice, op: str) -> Instance:
    adds = op != "TensorScatterUpdate"
    element = dice.element(REALS if adds else list(TYPES))
    shape, outer = dice.shape(1), dice.shape(0, 2)
    depth, index_type = dice.randint(1, len(shape)), dice.choice(["int32", "int64"])
    indices = np.stack([dice.indices(outer, size, index_type) for size in shape[:depth]], -1)
    base, updates = (terms(dice, element, sizes) for sizes in (shape, outer + shape[depth:]))
    operands = [base, indices, updates]
    if op == "ScatterNd":
        operands = [indices, updates, dice.ints(shape, index_type)]
    return Instance(op, operands, rounds=adds, scale=2 * magnitude(updates) if adds else 0)
