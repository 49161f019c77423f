"""Instances of elementwise ops, reductions and matrix ops."""

import numpy as np

from instances import Dice, Op, draws, ints, ones, op

ZERO = np.array(0, "float32")


@draws("""Abs Acos Acosh Asin Asinh Atan Atanh BesselI0e BesselI1e Ceil Cos Cosh Digamma Elu Erf
    Erfc Erfinv Exp Expm1 Floor Inv IsFinite IsInf IsNan LeakyRelu Lgamma Log Log1p Ndtri Reciprocal
    Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Square Tan Tanh
    FakeQuantWithMinMaxArgs L2Loss ToBool RandomShuffle BesselI0 BesselI1 BesselJ0 BesselJ1 BesselK0
    BesselK0e BesselK1 BesselK1e BesselY0 BesselY1 Dawsn Expint FresnelCos FresnelSin Spence""")
def unary(d: Dice, name: str) -> Op:
    return op(name, ones(d.shape()))


@draws("""Identity StopGradient Snapshot PreventGradient DeepCopy GuaranteeConst XlaSharding
    ZerosLike OnesLike Shape Size Rank""")
def unary_on_any(d: Dice, name: str) -> Op:
    return op(name, d.data(d.shape()))


@draws("Neg Invert PopulationCount AsString")
def unary_on_integers(d: Dice, name: str) -> Op:
    return op(name, d.integers(d.shape(0, 2), -5, 5))


@draws("Angle ComplexAbs Conj Imag Real LogicalNot")
def unary_on_others(d: Dice, name: str) -> Op:
    return op(name, ones(d.shape(), "bool" if name == "LogicalNot" else "complex64"))


@draws("Bucketize CheckNumerics Cast Bitcast EnsureShape")
def unary_with_attribute(d: Dice, name: str) -> Op:
    shape = d.shape()
    if name == "Bitcast":
        dtype = d.choice(["int8", "float32", "int64"])
        return op(name, ones(shape + [2] * (dtype == "int64"), "int32"), type=dtype)
    attrs: dict[str, dict[str, object]] = {
        "Bucketize": {"boundaries": [0.5]}, "CheckNumerics": {"message": "m"},
        "Cast": {"DstT": d.choice(["int64", "bool", "float32"])},
        "EnsureShape": {"shape": [size if d.flip() else None for size in shape]}}
    return op(name, ones(shape) if name == "CheckNumerics" else d.data(shape), **attrs[name])


@draws("""ClipByValue FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel
    QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4""")
def within_range(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    bound = ones(shape[-1:] if name.endswith("Channel") else [])
    return op(name, ones(shape), np.array(bound * 0), bound, *[ints(8)] * name.endswith("V3"))


@draws("""ApproximateEqual EluGrad InvGrad LeakyReluGrad ReciprocalGrad Relu6Grad ReluGrad RsqrtGrad
    SeluGrad SigmoidGrad SoftplusGrad SoftsignGrad SqrtGrad TanhGrad
    FakeQuantWithMinMaxArgsGradient""")
def alike(d: Dice, name: str) -> Op:
    return op(name, *[ones(d.shape())] * 2)


@draws("AddN IdentityN ShapeN")
def of_a_list(d: Dice, name: str) -> Op:
    shape = d.shape()
    return op(name, [ones(shape if name == "AddN" else d.shape()) for _ in range(d.size())])


def broadcast(d: Dice, name: str, *dtypes: str) -> Op:
    shape = d.shape()
    return op(name, *[ones(d.broadcasting_to(shape), dtype) for dtype in dtypes])


@draws("""Atan2 Complex Div DivNoNan Igamma Igammac Mod MulNoNan Polygamma Pow RealDiv
    SquaredDifference TruncateMod Xdivy Xlog1py Xlogy Zeta IgammaGradA NextAfter RandomGammaGrad""")
def binary(d: Dice, name: str) -> Op:
    return broadcast(d, name, "float32", "float32")


@draws("""Add AddV2 Sub Mul FloorDiv FloorMod Maximum Minimum Less LessEqual Greater GreaterEqual
    BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift TruncateDiv LogicalAnd LogicalOr""")
def binary_on_integers(d: Dice, name: str) -> Op:
    shape, dtype = d.shape(0, 3), "bool" if name.startswith("Logical") else "int32"
    low, high = (0, 2) if dtype == "bool" else (-7, 8)
    return op(name, *[d.integers(d.broadcasting_to(shape), low, high, dtype) for _ in "xy"])


@draws("Equal NotEqual")
def equality(d: Dice, name: str) -> Op:
    if d.flip():
        return binary_on_integers(d, name)
    return op(name, ones(d.shape(0, 2)), ones(d.shape(0, 2)), incompatible_shape_error=False)


@draws("Select SelectV2")
def select(d: Dice, name: str) -> Op:
    shape = d.shape(0, 3)
    shapes = [shape[:d.choice([0, 1, len(shape)])], shape, shape]
    if name == "SelectV2":
        shapes = [d.broadcasting_to(shape) for _ in shapes]
    return op(name, d.integers(shapes[0], 0, 2, "bool"), *[d.integers(s, 0, 9) for s in shapes[1:]])


@draws("BroadcastArgs BroadcastGradientArgs")
def broadcast_arguments(d: Dice, name: str) -> Op:
    shape = d.shape()
    return op(name, ints(d.broadcasting_to(shape)), ints(d.broadcasting_to(shape)))


@draws("All Any EuclideanNorm Max Mean Min Prod Sum")
def reduction(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    axes = [axis - len(shape) * d.flip() for axis in range(len(shape)) if d.flip()]
    data = ones(shape, "bool") if name in ("All", "Any") else d.data(shape)
    return op(name, data, ints(axes[0] if axes and d.flip() else axes), keep_dims=d.flip())


@draws("ArgMax ArgMin Cumprod Cumsum CumulativeLogsumexp")
def along_an_axis(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    return op(name, ones(shape), ints(d.axis(len(shape))))


@draws("Betainc CheckNumericsV2 HistogramFixedWidth NthElement ReduceJoin")
def with_parameters(d: Dice, name: str) -> Op:
    data = ones(d.shape(1))
    return {"Betainc": op(name, *[data if d.flip() else ones([]) for _ in "abx"]),
            "CheckNumericsV2": op(name, data, message="m"),
            "HistogramFixedWidth": op(name, data, ints([0, 2], "float32"), ints(d.size())),
            "NthElement": op(name, data, ints(0)),
            "ReduceJoin": op(name, ones(data.shape, "string"), ints([d.axis(data.ndim)]),
                             keep_dims=d.flip())}[name]


@draws("ApproxTopK")
def approximate_top_k(d: Dice, name: str) -> Op:
    shape = d.shape(1, 2)
    axis = d.axis(len(shape))
    return op(name, ones(shape), k=d.randint(1, shape[axis]), reduction_dimension=axis)


@draws("TopKV2")
def top_k(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    return op(name, ones(shape), ints(d.randint(0, shape[-1])))


@draws("InTopKV2 LowerBound UpperBound")
def search(d: Dice, name: str) -> Op:
    rows, columns, count = d.sizes(3)
    if name == "InTopKV2":
        return op(name, ones([rows, columns]), ints([0] * rows), ints(1))
    return op(name, ones([rows, columns]), ones([rows, count]))


@draws("Where")
def where(d: Dice, name: str) -> Op:
    return op(name, d.integers(d.shape(), 0, 2, "bool"))


@draws("Unique UniqueWithCounts ListDiff")
def sets(d: Dice, name: str) -> Op:
    return op(name, *[d.integers(d.sizes(1), 0, 5) for _ in range(1 + (name == "ListDiff"))])


@draws("Bincount DenseBincount")
def bincount(d: Dice, name: str) -> Op:
    return op(name, d.integers(d.shape(1, 2), 0, 5), ints(d.size()), ones([0]))


@draws("MatMul SparseMatMul BatchMatMul BatchMatMulV2 BatchMatMulV3")
def product(d: Dice, name: str) -> Op:
    (rows, inner, columns), flips = d.sizes(3), (d.flip(), d.flip())
    a, b = [rows, inner][::-1 if flips[0] else 1], [inner, columns][::-1 if flips[1] else 1]
    if not name.startswith("Batch"):
        return op(name, ones(a), ones(b), transpose_a=flips[0], transpose_b=flips[1])
    batch = d.shape(0, 2)
    a, b = [(d.broadcasting_to(batch) if "V" in name else batch) + matrix for matrix in (a, b)]
    extra = {"Tout": "float32"} if name.endswith("V3") else {}
    return op(name, ones(a), ones(b), adj_x=flips[0], adj_y=flips[1], **extra)


@draws("Einsum XlaEinsum")
def einsum(d: Dice, name: str) -> Op:
    sizes, batch = dict(zip("abcd", d.sizes(4))), d.shape(0, 2)
    dots = "..." * d.flip()
    terms = [d.choices("abcd", k=d.randint(0, 3)) for _ in range(2 - (name == "Einsum") * d.flip())]
    labels = sorted({label for term in terms for label in term})
    equation = (",".join(dots + "".join(term) for term in terms) + "->" + dots
                + "".join(d.sample(labels, d.randint(0, len(labels)))))
    operands = [ones(d.broadcasting_to(batch) * bool(dots) + [sizes[label] for label in term])
                for term in terms]
    return op(name, *([operands] if name == "Einsum" else operands), equation=equation)


@draws("Cholesky MatrixInverse")
def square_matrices(d: Dice, name: str) -> Op:
    return op(name, ones(d.shape(0, 2) + [1, 1]) * np.eye(d.size(), dtype="float32"))


@draws("MatrixDiag MatrixDiagV3 MatrixDiagPart MatrixDiagPartV3 MatrixBandPart")
def diagonals(d: Dice, name: str) -> Op:
    offset = ints(d.choice([0, 0, 1, -1, [-1, 1]]))
    rest = {"MatrixDiagV3": [offset, ints(d.choice([-1, 7])), ints(-1), ZERO],
            "MatrixDiagPartV3": [offset, ZERO], "MatrixBandPart": [ints(-1), ints(0)]}
    return op(name, ones(d.shape(2)), *rest.get(name, []))


@draws("MatrixSetDiag MatrixSetDiagV3")
def set_diagonal(d: Dice, name: str) -> Op:
    shape = d.shape(2)
    diagonal = ones(shape[:-2] + [min(shape[-2:])])
    return op(name, ones(shape), diagonal, *[ints(0)] * name.endswith("V3"))
