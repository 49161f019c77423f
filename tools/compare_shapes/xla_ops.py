"""Instances of the ops that stand for XLA's own. They run compiled."""

from instances import Dice, Function, Op, Shape, draws, ints, ones, op

REDUCER, COMPARATOR = Function("f32"), Function("i1")


def serialized(fields: dict[int, int | Shape]) -> bytes:
    """A protocol buffer of small numbers and lists of them."""
    return b"".join(bytes([number << 3 | 2, len(value), *value] if isinstance(value, list)
                          else [number << 3, value]) for number, value in fields.items())


@draws("XlaReduceWindow")
def reduce_window(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    lists = [d.integers([len(shape)], 1, 4) for _ in range(4)]
    return op(name, ones(shape), ones([]), *lists, d.integers([len(shape), 2], 0, 3),
              computation=REDUCER)


@draws("XlaSelectAndScatter")
def select_and_scatter(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    steps = ints([1] * len(shape))
    return op(name, ones(shape), steps, steps, ints([[0, 0]] * len(shape)), ones(shape), ones([]),
              select=COMPARATOR, scatter=REDUCER)


@draws("XlaConv XlaConvV2")
def convolution(d: Dice, name: str) -> Op:
    axes, groups = d.randint(1, 2), d.randint(1, 2)
    batch, taken, made = d.sizes(3)
    given, kernel, output = (d.sample(range(axes + 2), axes + 2) for _ in range(3))

    def laid_out(order: Shape, sizes: Shape) -> Shape:
        return [sizes[order.index(axis)] for axis in range(axes + 2)]

    numbers = serialized({3: kernel[0], 4: kernel[1], 6: kernel[2:], 7: given[0], 8: given[1],
                          9: output[0], 10: output[1], 11: given[2:], 12: output[2:]})
    attrs = {"preferred_element_type": "float32"} if name == "XlaConvV2" else {}
    return op(name, ones(laid_out(given, [batch, taken * groups, *d.sizes(axes)])),
              ones(laid_out(kernel, [taken, made * groups, *d.sizes(axes)])),
              d.integers([axes], 1, 3), d.integers([axes, 2], 0, 3), d.integers([axes], 1, 3),
              d.integers([axes], 1, 3), ints(groups), dimension_numbers=numbers,
              precision_config="", **attrs)


@draws("XlaGather")
def gather(d: Dice, name: str) -> Op:
    shape, batch = d.shape(1, 3), d.shape(0, 2)
    collapsed = [0] * d.flip()
    sizes = [1 if axis in collapsed else d.randint(1, size) for axis, size in enumerate(shape)]
    kept, vector_axis = len(shape) - len(collapsed), d.randint(0, len(batch))
    offsets = sorted(d.sample(range(kept + len(batch)), kept))
    if vector_axis < len(batch) or d.flip():
        batch.insert(vector_axis, 1)
    return op(name, ones(shape), d.integers(batch, 0, 1), ints(sizes), indices_are_sorted=False,
              dimension_numbers=serialized({1: offsets, 2: collapsed, 3: [0], 4: vector_axis}))


@draws("XlaSetDynamicDimensionSize XlaBroadcastHelper XlaReduce XlaVariadicReduceV2")
def on_axes(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    axes = sorted(d.sample(range(len(shape)), d.randint(1, len(shape))))
    value, reduction = ones(shape), {"dimensions_to_reduce": axes, "reducer": REDUCER}
    pair = [value, ones([shape[axis] for axis in axes])][::d.choice([1, -1])]
    return {"XlaSetDynamicDimensionSize": op(name, value, ints(axes[0]), ints(1)),
            "XlaBroadcastHelper": op(name, *pair, ints(axes)),
            "XlaReduce": op(name, value, ones([]), **reduction),
            "XlaVariadicReduceV2": op(name, [value], [ones([])], **reduction)}[name]


@draws("XlaSort XlaKeyValueSort XlaVariadicSort XlaOptimizationBarrier XlaReducePrecision")
def same_shape(d: Dice, name: str) -> Op:
    value = ones(d.shape(1))
    return {"XlaSort": op(name, value), "XlaKeyValueSort": op(name, value, value),
            "XlaVariadicSort": op(name, [value], ints(0), comparator=COMPARATOR, is_stable=True),
            "XlaOptimizationBarrier": op(name, [value, ones(d.shape())]),
            "XlaReducePrecision": op(name, value, exponent_bits=5, mantissa_bits=7)}[name]
