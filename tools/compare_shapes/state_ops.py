"""Instances of the ops on variables, lists, random numbers, sparse tensors, strings and TPUs."""

from typing import Any

from instances import Dice, Op, Shape, Variable, draws, ints, ones, op

FLOATS = {"element_dtype": "float32"}


@draws("ReadVariableOp VariableShape VarIsInitializedOp VarHandleOp")
def variable(d: Dice, name: str) -> Op:
    if name == "VarHandleOp":
        return op(name, dtype="float32", shape=d.shape())
    attrs = {"dtype": "float32"} if name == "ReadVariableOp" else {}
    return op(name, Variable(ones(d.shape())), **attrs)


@draws("HashTableV2 LookupTableSizeV2 LookupTableFindV2")
def table(d: Dice, name: str) -> Op:
    types = {"key_dtype": "int64", "value_dtype": "float32"}
    handle = op("MutableHashTableV2", shared_name="table", **types)
    return {"HashTableV2": op(name, **types), "LookupTableSizeV2": op(name, handle),
            "LookupTableFindV2": op(name, handle, ones(d.shape(), "int64"), ones([]))}[name]


def element_shape(d: Dice, item: Shape) -> Any:
    return ints(-1 if d.random() < 0.3 else [size if d.flip() else -1 for size in item])


def list_of(d: Dice, name: str, item: Shape) -> Op:
    shape, rows, both = element_shape(d, item), ones([2, *item]), ints([0, 1])
    empty = op("EmptyTensorList", shape, ints(-1), **FLOATS)
    reserved = op("TensorListReserve", shape, ints(2), **FLOATS)
    other = ones(d.choice([item, item, d.shape(0, 2)]))
    return {"EmptyTensorList": empty, "TensorListReserve": reserved,
            "TensorListFromTensor": op(name, rows, shape),
            "TensorListScatterV2": op(name, rows, both, shape, ints(3)),
            "TensorListScatter": op(name, rows, both, shape),
            "TensorListPushBack": op(name, op(name, empty, other), ones(item)),
            "TensorListSetItem": op(name, reserved, ints(d.randint(0, 1)), other),
            "TensorListScatterIntoExistingList": op(name, reserved, rows, both),
            "TensorListResize": op(name, op("TensorListFromTensor", rows, shape), ints(3))}[name]


@draws("""EmptyTensorList TensorListReserve TensorListFromTensor TensorListScatterV2
    TensorListPushBack TensorListSetItem TensorListScatterIntoExistingList TensorListResize
    TensorListScatter""")
def make_list(d: Dice, name: str) -> Op:
    return list_of(d, name, d.shape(0, 2))


@draws("""TensorListGetItem TensorListPopBack TensorListStack TensorListGather
    TensorListElementShape TensorListLength""")
def read_list(d: Dice, name: str) -> Op:
    item = d.shape(0, 2)
    maker = d.choice("""Reserve FromTensor ScatterV2 PushBack SetItem ScatterIntoExistingList
        Resize""".split())
    source, shape = list_of(d, f"TensorList{maker}", item), element_shape(d, item)
    return {"TensorListGetItem": op(name, source, ints(d.randint(0, 1)), shape, **FLOATS),
            "TensorListPopBack": op(name, source, shape, **FLOATS),
            "TensorListStack": op(name, source, shape, num_elements=d.choice([-1, 2]), **FLOATS),
            "TensorListGather": op(name, source, ints([0, 1, 0]), shape, **FLOATS),
            "TensorListElementShape": op(name, source, shape_type="int32"),
            "TensorListLength": op(name, source)}[name]


@draws("TensorListConcatV2")
def concatenate_list(d: Dice, name: str) -> Op:
    item = d.shape(1, 3)
    source = list_of(d, "TensorListFromTensor", item)
    return op(name, source, element_shape(d, item), ints([], "int64"), **FLOATS)


@draws("""TensorArrayV3 TensorArrayGradV3 TensorArrayReadV3 TensorArrayGatherV3 TensorArraySizeV3
    TensorArrayConcatV3 TensorArrayScatterV3 TensorArraySplitV3 TensorArrayWriteV3""")
def tensor_array(d: Dice, name: str) -> Op:
    item, flow, both = d.shape(1, 3), ones([]), ints([0, 1])
    declared = d.choice([item, item, None, [size if d.flip() else None for size in item]])
    array = op("TensorArrayV3", ints(2), dtype="float32", element_shape=declared,
               identical_element_shapes=d.flip())
    rows = ones([2, *item])
    filled = op("TensorArrayScatterV3", array, both, rows, flow)
    return {"TensorArrayV3": array, "TensorArrayScatterV3": filled,
            "TensorArrayGradV3": op(name, array, filled, source="gradients"),
            "TensorArrayReadV3": op(name, array, ints(1), filled, dtype="float32"),
            "TensorArrayGatherV3": op(name, array, both, filled, dtype="float32",
                                      element_shape=d.choice([None, item])),
            "TensorArrayConcatV3": op(name, array, filled, dtype="float32"),
            "TensorArraySizeV3": op(name, array, flow),
            "TensorArraySplitV3": op(name, array, ones([2 * item[0], *item[1:]]),
                                     ints([item[0]] * 2, "int64"), flow),
            "TensorArrayWriteV3": op(name, array, ints(0), ones(item), flow)}[name]


@draws("ParameterizedTruncatedNormal StatelessParameterizedTruncatedNormal")
def truncated_normal(d: Dice, name: str) -> Op:
    seed, one = [ints([1, 2])] * name.startswith("Stateless"), ones([])
    return op(name, ints(d.shape(1)), *seed, one, one, -one, one)


@draws("""OptionalFromValue OptionalHasValue OptionalNone OptionalGetValue IteratorGetNext
    IteratorGetNextSync""")
def optional(d: Dice, name: str) -> Op:
    shape = d.shape()
    value = op("OptionalFromValue", [ones(shape)])
    outputs = {"output_types": ["float32"], "output_shapes": [shape]}
    return {"OptionalFromValue": value, "OptionalHasValue": op(name, value),
            "OptionalNone": op(name), "OptionalGetValue": op(name, value, **outputs),
            }.get(name, op(name, op("AnonymousIteratorV3", **outputs), **outputs))


@draws("""RandomStandardNormal RandomUniform RandomUniformInt TruncatedNormal StatelessRandomNormal
    StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformV2
    StatelessRandomUniformInt StatelessRandomUniformIntV2 StatelessRandomUniformFullIntV2
    StatelessTruncatedNormal StatelessTruncatedNormalV2 StatelessRandomUniformFullInt""")
def random_numbers(d: Dice, name: str) -> Op:
    seeds = [ints([1, 2])] * name.startswith("Stateless")
    if name.endswith("V2"):
        seeds = [ones([1], "uint64"), ones([2], "uint64"), ints(1)]
    if "UniformInt" in name:
        return op(name, ints(d.shape()), *seeds, ints(0), ints(9))
    return op(name, ints(d.shape()), *seeds, dtype="int32" if "FullInt" in name else "float32")


@draws("""Multinomial StatelessMultinomial RandomGamma RandomPoissonV2 StatelessRandomGetKeyCounter
    StatelessRandomGetKeyCounterAlg RngReadAndSkip""")
def samples(d: Dice, name: str) -> Op:
    seed = [ints([1, 2])] * name.startswith("Stateless")
    if name == "RngReadAndSkip":
        return op(name, Variable(ones([3], "int64")), ints(1), ones([], "uint64"))
    if name.endswith("Multinomial"):
        return op(name, ones(d.sizes(2)), ints(d.size()), *seed)
    return op(name, *(seed or [ints(d.shape(0, 2)), ones(d.shape(0, 2))]))


@draws("""StatelessRandomBinomial StatelessRandomGammaV2 StatelessRandomGammaV3
    StatelessRandomPoisson StatelessShuffle""")
def distribution(d: Dice, name: str) -> Op:
    shape, seed, one = d.shape(1), ints([1, 2]), ones([])
    state = ones([1], "uint64"), ones([2], "uint64"), ints(1)
    return {"StatelessRandomBinomial": op(name, ints(shape), seed, one, one),
            "StatelessRandomGammaV2": op(name, ints(shape), seed, one),
            "StatelessRandomGammaV3": op(name, ints(shape), *state, one),
            "StatelessRandomPoisson": op(name, ints(shape), seed, one, dtype="int32"),
            "StatelessShuffle": op(name, ones(shape), *state)}[name]


@draws("""SparseAdd SparseConcat SparseSlice SparseDenseCwiseAdd SparseDenseCwiseDiv
    SparseDenseCwiseMul SparseSoftmax SparseTensorDenseAdd""")
def sparse_arithmetic(d: Dice, name: str) -> Op:
    shape = d.shape(2)
    count = min(shape)
    tensor = (ints([[i] * len(shape) for i in range(count)], "int64"), ones([count]),
              ints(shape, "int64"))
    return {"SparseAdd": op(name, *tensor, *tensor, ones([])),
            "SparseConcat": op(name, *[[part] * 2 for part in tensor], concat_dim=0),
            "SparseSlice": op(name, *tensor, tensor[2] * 0, tensor[2]),
            "SparseSoftmax": op(name, *tensor)}.get(name, op(name, *tensor, ones(shape)))


@draws("""SparseToDense SparseReshape SparseReorder SparseFillEmptyRows SparseFillEmptyRowsGrad
    SparseTensorDenseMatMul SparseCross SparseCrossHashed""")
def sparse(d: Dice, name: str) -> Op:
    count, rows, columns = d.sizes(3)
    rows += count
    indices, values = ints([[i, 0] for i in range(count)], "int64"), ones([count])
    shape, flips = ints([rows, columns], "int64"), (d.flip(), d.flip())
    dense = ones([rows if flips[0] else columns, d.size()][::-1 if flips[1] else 1])
    features = [indices], [ones([count], "string")], [shape], [ones([rows, 2], "string")]
    return {
        "SparseToDense": op(name, indices, shape, values, ones([])),
        "SparseReshape": op(name, indices, shape, ints([-1] + [1] * d.size(), "int64")),
        "SparseReorder": op(name, indices, values, shape),
        "SparseFillEmptyRows": op(name, indices, values, shape, ones([])),
        "SparseFillEmptyRowsGrad": op(name, ints(range(count), "int64"), ones([rows])),
        "SparseTensorDenseMatMul": op(name, indices, values, shape, dense, adjoint_a=flips[0],
                                      adjoint_b=flips[1]),
        "SparseCross": op(name, *features, hashed_output=True, num_buckets=9, hash_key=1,
                          out_type="int64", internal_type="string"),
        "SparseCrossHashed": op(name, *features, ints(9, "int64"), ones([], "bool"),
                                ints([1, 2], "int64"))}[name]


@draws("""StaticRegexFullMatch StaticRegexReplace StringLength StringLower StringStrip
    StringToHashBucketFast StringToHashBucketStrong StringToNumber StringJoin StringSplitV2
    ShardedFilename""")
def strings(d: Dice, name: str) -> Op:
    texts, text = ones(d.shape(), "string"), ones([], "string")
    return {"StaticRegexFullMatch": op(name, texts, pattern="a"),
            "StaticRegexReplace": op(name, texts, pattern="a", rewrite="b"),
            "StringToHashBucketFast": op(name, texts, num_buckets=9),
            "StringToHashBucketStrong": op(name, texts, num_buckets=9, key=[1, 2]),
            "StringJoin": op(name, d.choices([texts, text], k=3)),
            "StringSplitV2": op(name, ones(d.sizes(1), "string"), text),
            "ShardedFilename": op(name, text, ints(0), ints(1))}.get(name, op(name, texts))


@draws("StatelessRandomGetAlg TPUOrdinalSelector TPUCompilationResult XlaReplicaId")
def without_operands(d: Dice, name: str) -> Op:
    return op(name)


@draws("""TPUReplicatedInput TPUReplicatedOutput CrossReplicaSum CollectivePermute
    CollectiveReduceV2 AllToAll""")
def replicated(d: Dice, name: str) -> Op:
    value, groups = ones([2 * size for size in d.shape(2, 3)]), ints([[0, 1]])
    split, joined = d.sample(range(value.ndim), 2)
    return {"TPUReplicatedInput": op(name, [value] * d.size()),
            "TPUReplicatedOutput": op(name, value, num_replicas=d.size()),
            "CollectiveReduceV2": op(name, value, ints(1), ints(1), ints(d.getrandbits(30)), [],
                                     merge_op="Add", final_op="Id"),
            "AllToAll": op(name, value, groups, concat_dimension=joined, split_dimension=split,
                           split_count=2)}.get(name, op(name, value, groups))
