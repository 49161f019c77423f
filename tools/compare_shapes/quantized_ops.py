"""Instances of the quantized ops."""

from typing import Any

from instances import Dice, Op, Quantized, Shape, draws, ints, ones, op

RANGE = (-ones([]), ones([]))
BITS = {"quint8": "uint8", "qint8": "int8", "qint32": "int32"}


def quantized(shape: Shape, dtype: str = "quint8") -> Quantized:
    return Quantized(ones(shape, BITS[dtype]), dtype)


@draws("QuantizeV2 Dequantize")
def convert(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    axis = d.choice([-1, d.randrange(len(shape))])
    high = ones([] if axis < 0 else [shape[axis]])
    if name == "Dequantize":
        return op(name, quantized(shape), -high, high, axis=axis)
    return op(name, ones(shape), -high, high, T="quint8", axis=axis)


@draws("""QuantizeDownAndShrinkRange Requantize RequantizationRange QuantizedRelu QuantizedRelu6
    QuantizedReshape""")
def unary(d: Dice, name: str) -> Op:
    shape = d.shape(1)
    wide = quantized(shape, "qint32")
    return {"QuantizeDownAndShrinkRange": op(name, wide, *RANGE, out_type="quint8"),
            "Requantize": op(name, wide, *RANGE * 2, out_type="quint8"),
            "RequantizationRange": op(name, wide, *RANGE),
            "QuantizedReshape": op(name, quantized(shape), ints([-1, shape[0]]), *RANGE),
            }.get(name, op(name, quantized(shape), *RANGE))


@draws("QuantizedAdd QuantizedMul QuantizedBiasAdd QuantizedMatMul QuantizedConcat")
def binary(d: Dice, name: str) -> Op:
    shape = d.shape(2, 2 if name == "QuantizedMatMul" else 4)
    first = quantized(shape)
    if name == "QuantizedConcat":
        return op(name, ints(d.randrange(len(shape))), [first] * 3, [RANGE[0]] * 3, [RANGE[1]] * 3)
    if name == "QuantizedMatMul":
        flips = d.flip()
        second = quantized([shape[1], d.size()][::-1 if flips else 1])
        return op(name, first, second, *RANGE * 2, transpose_b=flips)
    attrs = {"out_type": "qint32"} if name == "QuantizedBiasAdd" else {}
    return op(name, first, quantized(d.choice([shape[-1:], shape[-1:] if attrs else shape])),
              *RANGE * 2, **attrs)


@draws("""QuantizedConv2D QuantizedAvgPool QuantizedMaxPool QuantizedResizeBilinear
    QuantizedInstanceNorm QuantizedBatchNormWithGlobalNormalization""")
def on_images(d: Dice, name: str) -> Op:
    batch, height, width, channels = d.sizes(4)
    images, taps = quantized([batch, height + 4, width + 4, channels]), d.sizes(2)
    window = {"strides": [1, *[d.randint(1, 3)] * 2, 1], "padding": d.choice(["SAME", "VALID"])}
    return {
        "QuantizedConv2D": op(name, images, quantized([*taps, channels, d.size()]), *RANGE * 2,
                              **window),
        "QuantizedResizeBilinear": op(name, images, ints(taps), *RANGE),
        "QuantizedInstanceNorm": op(name, images, *RANGE),
        "QuantizedBatchNormWithGlobalNormalization": op(
            name, images, *RANGE, *[quantized([channels]), *RANGE] * 4, out_type="qint32",
            variance_epsilon=0.5, scale_after_normalization=True),
    }.get(name, op(name, images, *RANGE, ksize=[1, *taps, 1], **window))


def limits(*prefixes: str) -> dict[str, Any]:
    return {f"{prefix}quantization_{end}_val": value
            for prefix in prefixes for end, value in (("min", -128), ("max", 127))}


@draws("""UniformQuantize UniformDequantize UniformRequantize UniformQuantizedAdd
    UniformQuantizedClipByValue UniformQuantizedDot UniformQuantizedDotHybrid""")
def uniform(d: Dice, name: str) -> Op:
    shape, scale = d.shape(), (ones([]), ints(0))
    rows, inner, columns = d.sizes(3)
    wide, weights = quantized(shape, "qint32"), quantized([inner, columns], "qint8")
    all_limits = limits("lhs_", "rhs_", "output_")
    return {
        "UniformQuantize": op(name, ones(shape), *scale, Tout="qint8", **limits("")),
        "UniformDequantize": op(name, wide, *scale, Tout="float32", **limits("")),
        "UniformRequantize": op(name, wide, *scale * 2, Tout="qint8",
                                **limits("input_", "output_")),
        "UniformQuantizedAdd": op(name, wide, quantized(d.broadcasting_to(shape), "qint32"),
                                  *scale * 3, **all_limits),
        "UniformQuantizedClipByValue": op(name, wide, *[quantized([], "qint32")] * 2, *scale,
                                          **limits("")),
        "UniformQuantizedDot": op(name, quantized([rows, inner], "qint8"), weights, *scale * 3,
                                  Tout="qint32", **all_limits),
        "UniformQuantizedDotHybrid": op(name, ones([rows, inner]), weights, *scale, Tout="float32",
                                        **limits("rhs_"))}[name]


@draws("FakeQuantWithMinMaxVarsGradient FakeQuantWithMinMaxVarsPerChannelGradient")
def fake_gradient(d: Dice, name: str) -> Op:
    shape = d.sizes(d.choice([1, 2, 4]))
    high = ones(shape[-1:] if "PerChannel" in name else [])
    return op(name, ones(shape), ones(shape), -high, high)
