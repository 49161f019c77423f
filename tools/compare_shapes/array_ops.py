"""Instances of the ops that make, rearrange, slice and gather tensors."""

import math

from instances import Dice, Op, Variable, draws, ints, ones, op


@draws("Fill BroadcastTo Empty Placeholder PlaceholderWithDefault")
def filled(d: Dice, name: str) -> Op:
    shape = d.shape()
    return {"Fill": op(name, ints(shape), d.data([])),
            "BroadcastTo": op(name, d.data(d.broadcasting_to(shape)), ints(shape)),
            "Empty": op(name, ints(shape), dtype="float32"),
            "Placeholder": op(name, dtype="float32", shape=shape + [None]),
            "PlaceholderWithDefault": op(name, ones(shape + [2]), shape=shape + [None])}[name]


@draws("Range LinSpace")
def sequence(d: Dice, name: str) -> Op:
    if name == "LinSpace":
        return op(name, ones([]), ones([]), ints(d.size()))
    start, sign = d.randint(-3, 9), d.choice([1, -1])
    return op(name, ints(start), ints(start + sign * d.randint(0, 9)), ints(sign * d.size()))


@draws("OneHot")
def one_hot(d: Dice, name: str) -> Op:
    shape = d.shape()
    return op(name, ones(shape, "int32"), ints(d.size()), ones([]), ones([]),
              axis=d.randint(-1, len(shape)))


@draws("Reshape")
def reshape(d: Dice, name: str) -> Op:
    shape = d.shape()
    cut = d.randint(0, len(shape))
    target = [math.prod(shape[:cut]), *shape[cut:]]
    d.shuffle(target)
    if d.flip():
        target[d.axis(len(target))] = -1
    return op(name, d.data(shape), ints(target))


@draws("ExpandDims Squeeze")
def unit_axes(d: Dice, name: str) -> Op:
    shape = d.broadcasting_to(d.shape())
    if name == "ExpandDims":
        return op(name, d.data(shape), ints(d.axis(len(shape) + 1)))
    axes = [i - len(shape) * d.flip() for i, size in enumerate(shape) if size == 1 and d.flip()]
    return op(name, d.data(shape), axis=axes)


@draws("Transpose ConjugateTranspose InvertPermutation")
def transpose(d: Dice, name: str) -> Op:
    shape = d.shape()
    order = ints(d.sample(range(len(shape)), len(shape)))
    return op(name, order) if name == "InvertPermutation" else op(name, d.data(shape), order)


@draws("ReverseV2 Roll Tile")
def moved(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    axes = ints([d.axis(len(shape))])
    rest = {"ReverseV2": [axes], "Roll": [ints([1]), axes],
            "Tile": [d.integers([len(shape)], 0, 4)]}
    return op(name, d.data(shape), *rest[name])


@draws("ReverseSequence")
def reverse_sequence(d: Dice, name: str) -> Op:
    shape = d.shape(2)
    return op(name, ones(shape), ones(shape[:1], "int32"), seq_dim=1)


@draws("Pad PadV2 MirrorPad MirrorPadGrad")
def pad(d: Dice, name: str) -> Op:
    shape = [size + 6 for size in d.shape(1, 3)]
    attrs = {"mode": "SYMMETRIC"} if name.startswith("Mirror") else {}
    return op(name, ones(shape), d.integers([len(shape), 2], 0, 3),
              *[ones([])] * (name == "PadV2"), **attrs)


@draws("SpaceToBatchND BatchToSpaceND")
def space_and_batch(d: Dice, name: str) -> Op:
    blocks = d.shape(1, 2)
    batch, space = d.size(), [block * (d.size() + 1) - 1 for block in blocks]
    if name == "BatchToSpaceND":
        batch *= math.prod(blocks)
    margins = [d.choice([[0, 1], [1, 0]]) for _ in blocks]
    return op(name, ones([batch, *space, *d.shape(0, 1)]), ints(blocks), ints(margins))


@draws("SpaceToDepth DepthToSpace")
def space_and_depth(d: Dice, name: str) -> Op:
    return op(name, ones([4 * size for size in d.sizes(4)]), block_size=2,
              data_format=d.choice(["NHWC", "NCHW"]))


@draws("Pack Unpack")
def pack(d: Dice, name: str) -> Op:
    if name == "Pack":
        shape = d.shape(0, 2)
        return op(name, [d.integers(shape, 0, 9) for _ in range(d.size())],
                  axis=d.axis(len(shape) + 1))
    shape = d.shape(1, 3)
    axis = d.axis(len(shape))
    return op(name, d.data(shape), num=shape[axis], axis=axis)


@draws("Concat ConcatV2 ConcatOffset Split SplitV")
def parts(d: Dice, name: str) -> Op:
    shape, sizes = d.shape(1, 3), d.shape(2, 3)
    axis = d.axis(len(shape))

    def having(size: int) -> list[int]:
        return [size if i == axis % len(shape) else other for i, other in enumerate(shape)]

    pieces = [d.integers(having(size), 0, 9) for size in sizes]
    return {
        "Concat": op(name, ints(axis % len(shape)), pieces),
        "ConcatV2": op(name, pieces, ints(axis)),
        "ConcatOffset": op(name, ints(axis), [ints(having(size)) for size in sizes]),
        "Split": op(name, ints(axis), d.data(having(sizes[0] * sizes[1])), num_split=sizes[0]),
        "SplitV": op(name, d.data(having(sum(sizes))), ints([d.choice([-1, sizes[0]]), *sizes[1:]]),
                     ints(axis), num_split=len(sizes))}[name]


@draws("DynamicPartition")
def partition(d: Dice, name: str) -> Op:
    shape = d.shape(0, 2)
    return op(name, ones(shape + d.shape(0, 2)), d.integers(shape, 0, 2), num_partitions=2)


@draws("DynamicStitch ParallelDynamicStitch")
def stitch(d: Dice, name: str) -> Op:
    item, count = d.shape(0, 1), d.size()
    indices = [ints(range(count)), d.integers(d.shape(0, 1), 0, count + 1)]
    return op(name, indices, [d.integers([*index.shape, *item], 0, 9) for index in indices])


@draws("Slice XlaDynamicSlice XlaDynamicUpdateSlice")
def plain_slice(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    begin = [d.randrange(size) for size in shape]
    sizes = [d.randint(-(name == "Slice"), size - first) for size, first in zip(shape, begin)]
    if name == "XlaDynamicUpdateSlice":
        return op(name, ones(shape), ones(sizes), ints(begin))
    return op(name, d.data(shape), ints(begin), ints(sizes))


@draws("StridedSlice")
def strided_slice(d: Dice, name: str) -> Op:
    shape = d.shape(1, d.choice([1, 4]))
    count = d.randint(1, len(shape) + d.flip())
    masks = {f"{kind}_mask": d.getrandbits(count) & d.getrandbits(count)
             for kind in ("begin", "end", "new_axis", "shrink_axis")}
    strides = ints(d.choices([1, 1, 1, 2, -1, -2], k=count))
    return op(name, d.data(shape), d.integers([count], -4, 4), d.integers([count], -6, 7), strides,
              ellipsis_mask=(d.random() < 0.3) << d.randrange(count), **masks)


@draws("StridedSliceGrad TensorStridedSliceUpdate")
def into_a_slice(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    whole = ints(shape) if name == "StridedSliceGrad" else ones(shape)
    return op(name, whole, ints([0]), ints([1]), ints([1]), ones([1, *shape[1:]]))


@draws("Gather GatherV2 ResourceGather")
def gather(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    batch = 0 if name == "Gather" else d.randrange(len(shape))
    axis = d.randrange(batch, len(shape)) if name == "GatherV2" else batch
    indices = d.integers(shape[:batch] + d.shape(0, 2), 0, shape[axis])
    if name == "ResourceGather":
        return op(name, Variable(ones(shape)), indices, dtype="float32", batch_dims=batch)
    if name == "Gather":
        return op(name, d.data(shape), indices)
    return op(name, d.data(shape), indices, ints(axis - len(shape) * d.flip()), batch_dims=batch)


@draws("""GatherNd ResourceGatherNd ScatterNd TensorScatterAdd TensorScatterMax TensorScatterMin
    TensorScatterSub TensorScatterUpdate""")
def by_coordinates(d: Dice, name: str) -> Op:
    outer, indexed, item = d.shape(1, 2), d.shape(1, 2), d.shape(0, 2)
    whole, updates = ones(indexed + item), ones(outer + item)
    indices = d.integers([*outer, len(indexed)], 0, 1)
    return {"GatherNd": op(name, whole, indices),
            "ResourceGatherNd": op(name, Variable(whole), indices, dtype="float32"),
            "ScatterNd": op(name, indices, updates, ints(indexed + item)),
            }.get(name, op(name, whole, indices, updates))


@draws("""UnsortedSegmentJoin UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd
    UnsortedSegmentSum""")
def unsorted_segments(d: Dice, name: str) -> Op:
    shape, count = d.shape(1, 2), d.size()
    data = ones(shape + d.shape(0, 2), "string" if name.endswith("Join") else "float32")
    return op(name, data, d.integers(shape, 0, count), ints(count))


@draws("""SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum SparseSegmentMean
    SparseSegmentSqrtN SparseSegmentSum SparseSegmentMeanWithNumSegments
    SparseSegmentSqrtNWithNumSegments SparseSegmentSumWithNumSegments SparseSegmentMeanGrad
    SparseSegmentSqrtNGrad SparseSegmentSumGrad SparseSegmentMeanGradV2 SparseSegmentSqrtNGradV2
    SparseSegmentSumGradV2""")
def segments(d: Dice, name: str) -> Op:
    shape = d.shape(1, 3)
    ids = ints(sorted(d.integers(shape[:1], 0, shape[0])))
    count = [ints(shape[0] + d.size())] * ("Grad" in name or "WithNum" in name)
    return op(name, ones(shape), *[ids] * (1 + name.startswith("Sparse")), *count)


@draws("InplaceAdd InplaceSub InplaceUpdate Reverse MatrixSetDiagV2")
def update(d: Dice, name: str) -> Op:
    shape = d.shape(2)
    if name == "Reverse":
        return op(name, d.data(shape), ints([d.flip() for _ in shape], "bool"))
    if name == "MatrixSetDiagV2":
        return op(name, ones(shape), ones([*shape[:-2], min(shape[-2:])]), ints(0))
    return op(name, ones(shape), ints([0]), ones([1, *shape[1:]]))


@draws("DataFormatDimMap DataFormatVecPermute")
def data_format(d: Dice, name: str) -> Op:
    shape = d.shape(0, 2) if name == "DataFormatDimMap" else d.choice([[4], [4, 2], [2]])
    return op(name, d.integers(shape, 0, 4))


@draws("SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2")
def counted_segments(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    return op(name, ones(shape), ints([0] * shape[0]), ints(d.size()))
