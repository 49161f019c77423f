"""Generators of ops that move data, or compute with shapes."""

import numpy as np

from instances import REALS, Dice, Instance, generates


@generates("OnesLike Rank Shape Size Snapshot StopGradient ZerosLike")
def of_any_tensor(dice: Dice, op: str) -> Instance:
    return Instance(op, [dice.tensor(dice.element(), dice.shape())])


@generates("IdentityN ShapeN")
def of_list(dice: Dice, op: str) -> Instance:
    element = dice.element()
    return Instance(op, [[dice.tensor(element, dice.shape()) for _ in range(dice.randint(1, 3))]])


@generates("EnsureShape")
def ensure_shape(dice: Dice, op: str) -> Instance:
    shape = dice.shape(1)
    demanded = tuple(None if dice.chance(0.3) else size for size in shape)
    return Instance(op, [dice.tensor(dice.element(), shape)], {"shape": demanded},
                    needs_shapes=True)


@generates("Empty")
def empty(dice: Dice, op: str) -> Instance:
    return Instance(op, [dice.ints(dice.shape(), "int32")], {"init": True},
                    {"dtype": dice.element()}, needs_shapes=True)


@generates("Fill")
def fill(dice: Dice, op: str) -> Instance:
    return Instance(op, [dice.ints(dice.shape()), dice.tensor(dice.element(), [])])


@generates("BroadcastTo")
def broadcast_to(dice: Dice, op: str) -> Instance:
    shape = dice.shape()
    return Instance(op, [dice.tensor(dice.element(), dice.broadcastable(shape)), dice.ints(shape)])


@generates("BroadcastArgs BroadcastGradientArgs")
def broadcast_args(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(), dice.shape(0, 4)
    return Instance(op, [dice.ints(dice.broadcastable(shape), element) for _ in range(2)])


@generates("Select SelectV2")
def select(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(), dice.shape()
    shapes: list[list[int]] = [dice.choice([[], shape[:1], shape]), shape, shape]
    if op == "SelectV2":
        shapes = [dice.broadcastable(shape) for _ in shapes]
    return Instance(op, [dice.tensor(kind, sizes)
                         for kind, sizes in zip(["bool", element, element], shapes)])


@generates("Reshape")
def reshape(dice: Dice, op: str) -> Instance:
    shape = dice.shape()
    target = dice.sample(shape + [1], len(shape) + 1)
    if dice.chance():
        target[0] = -1
    return Instance(op, [dice.tensor(dice.element(), shape), dice.ints(target)])


@generates("ExpandDims")
def expand_dims(dice: Dice, op: str) -> Instance:
    x = dice.tensor(dice.element(), dice.shape())
    return Instance(op, [x, dice.ints(dice.axis(x.ndim + 1))])


@generates("Squeeze")
def squeeze(dice: Dice, op: str) -> Instance:
    shape = dice.shape(0, 4)
    axes = [axis - len(shape) * dice.randint(0, 1) for axis, size in enumerate(shape)
            if dice.chance(0.6 if size == 1 else 0.05)]
    return Instance(op, [dice.tensor(dice.element(), shape)], {"squeeze_dims": axes})


@generates("Transpose")
def transpose(dice: Dice, op: str) -> Instance:
    x = dice.tensor(dice.element(), dice.shape(0, 4))
    return Instance(op, [x, dice.ints(dice.sample(range(x.ndim), x.ndim))])


@generates("InvertPermutation")
def invert_permutation(dice: Dice, op: str) -> Instance:
    count = dice.size()
    return Instance(op, [dice.ints(dice.sample(range(count), count))])


@generates("Tile")
def tile(dice: Dice, op: str) -> Instance:
    x = dice.tensor(dice.element(), dice.shape(0, 2))
    return Instance(op, [x, dice.ints(dice.shape(x.ndim, x.ndim))])


@generates("Pack")
def pack(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(), dice.shape()
    return Instance(op, [[dice.tensor(element, shape) for _ in range(dice.randint(1, 3))]],
                    {"axis": dice.axis(len(shape) + 1)})


@generates("Unpack")
def unpack(dice: Dice, op: str) -> Instance:
    shape = dice.shape(1)
    axis = dice.axis(len(shape))
    shape[axis] = dice.randint(1, 3)
    return Instance(op, [dice.tensor(dice.element(), shape)], {"axis": axis}, {"num": shape[axis]})


@generates("Concat ConcatOffset ConcatV2")
def concat(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(), dice.shape(1)
    axis = dice.axis(len(shape))
    parts = []
    for size in dice.shape(2, 3):
        shape[axis] = size
        parts.append(dice.ints(shape, element) if op == "ConcatOffset" else
                     dice.tensor(element, shape))
    return Instance(op, [parts, dice.ints(axis)] if op == "ConcatV2" else
                    [dice.ints(axis, "int32"), parts])


@generates("Split SplitV")
def split(dice: Dice, op: str) -> Instance:
    shape, sizes = dice.shape(1), dice.shape(1)
    axis = dice.axis(len(shape))
    shape[axis] = sum(sizes) if op == "SplitV" else sizes[0] * len(sizes)
    if dice.chance():
        sizes[dice.axis(len(sizes))] = -1
    x, where = dice.tensor(dice.element(), shape), dice.ints(axis, "int32")
    return Instance(op, [x, dice.ints(sizes), where] if op == "SplitV" else [where, x],
                    derived={"num_split": len(sizes)})


@generates("Slice")
def slice_(dice: Dice, op: str) -> Instance:
    shape, index_type = dice.shape(), dice.choice(["int32", "int64"])
    begin = [dice.randint(0, size) // 2 for size in shape]
    sizes = [dice.randint(-1, size - first) for size, first in zip(shape, begin)]
    return Instance(op, [dice.tensor(dice.element(), shape), dice.ints(begin, index_type),
                         dice.ints(sizes, index_type)])


@generates("StridedSlice")
def strided_slice(dice: Dice, op: str) -> Instance:
    shape, index_type = dice.shape(1), dice.choice(["int32", "int64"])
    count = dice.randint(1, len(shape))
    lists = [[dice.choice(choices) for _ in range(count)]
             for choices in ([0, 0, 1, -1, -3, 7], [-1, -9, 0, 2, 3, 9], [1, 1, 1, 2, -1, -2])]
    masks = {f"{name}_mask": dice.getrandbits(count) if dice.chance(0.4) else 0
             for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")}
    return Instance(op, [dice.tensor(dice.element(), shape),
                         *(dice.ints(values, index_type) for values in lists)], masks)


@generates("Gather GatherV2")
def gather(dice: Dice, op: str) -> Instance:
    shape = dice.shape(1)
    params = dice.tensor(dice.element(), shape)
    if op == "Gather":
        return Instance(op, [params, dice.indices(dice.shape(0, 2), shape[0])])
    axis = dice.axis(len(shape))
    batch = dice.randint(0, axis % len(shape))
    indices = dice.indices(shape[:batch] + dice.shape(0, 2), shape[axis])
    return Instance(op, [params, indices, dice.ints(axis)], {"batch_dims": batch})


@generates("GatherNd")
def gather_nd(dice: Dice, op: str) -> Instance:
    shape, outer = dice.shape(1), dice.shape(0, 2)
    indices = np.stack([dice.indices(outer, size, "int32") for size in shape], -1)
    return Instance(op, [dice.tensor(dice.element(), shape),
                         dice.ints(indices[..., :dice.randint(0, len(shape))])])


@generates("MirrorPad Pad PadV2")
def pad(dice: Dice, op: str) -> Instance:
    element, shape = dice.element(), dice.shape(0, 2)
    margins = dice.ints([dice.randint(0, size) for size in shape for _ in range(2)]).reshape(-1, 2)
    filler = [dice.tensor(element, [])] if op == "PadV2" else []
    attrs = {"mode": dice.choice(["REFLECT", "SYMMETRIC"])} if op == "MirrorPad" else {}
    return Instance(op, [dice.tensor(element, shape), margins, *filler], attrs)


@generates("ReverseV2")
def reverse(dice: Dice, op: str) -> Instance:
    x = dice.tensor(dice.element(), dice.shape())
    return Instance(op, [x, dice.ints([dice.axis(x.ndim) for _ in range(dice.randint(0, 2))])])


@generates("Roll")
def roll(dice: Dice, op: str) -> Instance:
    x, shape = dice.tensor(dice.element(), dice.shape(1)), dice.shape(0, 1)
    return Instance(op, [x, dice.tensor(dice.choice(["int32", "int64"]), shape),
                         dice.indices(shape, 2 * x.ndim) - x.ndim])


@generates("OneHot")
def one_hot(dice: Dice, op: str) -> Instance:
    element, shape, depth = dice.element(), dice.shape(0, 2), dice.size()
    indices = dice.indices(shape, depth + 2, dice.choice(["uint8", "int32", "int64"]))
    return Instance(op, [np.where(indices > depth, -1, indices.astype(int)).astype(indices.dtype),
                         dice.ints(depth, "int32"), dice.tensor(element, []),
                         dice.tensor(element, [])], {"axis": dice.randint(-1, len(shape))})


@generates("Where")
def where(dice: Dice, op: str) -> Instance:
    return Instance(op, [dice.tensor(dice.element(REALS), dice.shape(), computes=True)])


@generates("ListDiff")
def list_diff(dice: Dice, op: str) -> Instance:
    both = dice.tensor(dice.element(), [dice.randint(0, 20)], computes=True)
    return Instance(op, [both[:12], both[10:]],
                    derived={"out_idx": dice.choice(["int32", "int64"])})


@generates("DynamicStitch")
def stitch(dice: Dice, op: str) -> Instance:
    element, item, rows = dice.element(), dice.shape(0, 2), dice.randint(1, 4)
    indices = [dice.indices(dice.shape(0, 2), rows, "int32") for _ in range(dice.randint(1, 3))]
    return Instance(op, [indices, [dice.tensor(element, [*part.shape, *item]) for part in indices]])


@generates("Diag")
def diag(dice: Dice, op: str) -> Instance:
    return Instance(op, [dice.tensor(dice.element(), dice.shape(1, 2))])


@generates("MatrixBandPart")
def band_part(dice: Dice, op: str) -> Instance:
    shape, index_type = dice.shape(2), dice.choice(["int32", "int64"])
    return Instance(op, [dice.tensor(dice.element(), shape),
                         *(dice.ints(dice.randint(-1, size), index_type) for size in shape[-2:])])


@generates("MatrixDiagV3")
def matrix_diag(dice: Dice, op: str) -> Instance:
    element, lower, length = dice.element(), dice.randint(-2, 1), dice.size()
    upper = lower + dice.randint(0, 3)
    shape = dice.shape(0, 1) + ([upper - lower + 1] if lower < upper else []) + [length]
    k = dice.choice([lower, [lower], [lower, upper]]) if lower == upper else [lower, upper]
    sizes = [dice.choice([-1, least, least, least + 2])
             for least in (length - min(upper, 0), length + max(lower, 0))]
    align = "_".join(dice.choices(["LEFT", "RIGHT"], k=2))
    return Instance(op, [dice.tensor(element, shape),
                         *(dice.ints(value, "int32") for value in (k, *sizes)),
                         dice.tensor(element, [])], {"align": align})


@generates("DepthToSpace SpaceToDepth")
def blocks(dice: Dice, op: str) -> Instance:
    block, layout = dice.randint(2, 3), dice.choice(["NHWC", "NCHW"])
    factors = [1, block, block, 1] if op == "SpaceToDepth" else [1, 1, 1, block * block]
    shape = [factor * min(dice.size(), 2) for factor in factors]
    x = dice.tensor(dice.element(), shape)
    return Instance(op, [x if layout == "NHWC" else x.transpose(0, 3, 1, 2).copy()],
                    {"block_size": block, "data_format": layout})


@generates("DataFormatDimMap DataFormatVecPermute")
def data_format(dice: Dice, op: str) -> Instance:
    letters = dice.choice(["NHWC", "NHWC", "NDHWC"])
    count = len(letters)
    attrs = {name: "".join(dice.sample(letters, count)) for name in ("src_format", "dst_format")}
    x = dice.tensor(dice.element(), [dice.choice([count, count - 2])] + dice.choice([[], [2]]))
    if op == "DataFormatDimMap":
        x = np.asarray(dice.indices(dice.shape(), 2 * count, str(x.dtype)) - x.dtype.type(count))
    return Instance(op, [x], attrs)
