"""Instances of convolutions, pooling, normalizations, losses and image ops."""

from typing import Any

from instances import Dice, Op, Shape, draws, ints, ones, op


class Window:
    """A window that slides over an input, with the output size that this gives."""

    def __init__(self, d: Dice, name: str, may_dilate: bool) -> None:
        count = 3 if "3D" in name else 2
        self.is_channels_first = d.random() < 0.25 and "Argmax" not in name
        self.batch, self.channels = d.sizes(2)
        self.space = [size + 4 for size in d.sizes(count)]
        self.taps = [d.randint(1, 3) for _ in self.space]
        stride = d.randint(1, 3)
        dilation = 2 if may_dilate and stride == 1 and d.flip() else 1
        may_be_explicit = name in ("Conv2D", "DepthwiseConv2dNative", "MaxPool")
        padding = d.choice(["SAME", "VALID"] + ["EXPLICIT"] * may_be_explicit)
        letters = "DHW"[-count:]
        self.attrs: dict[str, Any] = {
            "strides": self.lay_out(1, [stride] * count, 1), "padding": padding}
        if "Argmax" not in name:
            self.attrs["data_format"] = f"NC{letters}" if self.is_channels_first else f"N{letters}C"
        if may_dilate:
            self.attrs["dilations"] = self.lay_out(1, [dilation] * count, 1)
        if padding == "EXPLICIT":
            margins = self.lay_out(0, [taps - 1 for taps in self.taps], 0)
            self.attrs["explicit_paddings"] = [m * side for m in margins for side in (1, d.flip())]
        self.positions = [(size - 1 - (padding != "SAME") * (taps - 1) * dilation) // stride + 1
                          for size, taps in zip(self.space, self.taps)]
        self.input = self.lay_out(self.batch, self.space, self.channels)

    def lay_out(self, batch: int, space: Shape, channels: int) -> Shape:
        return [batch, channels, *space] if self.is_channels_first else [batch, *space, channels]

    def output(self, channels: int) -> Any:
        return ones(self.lay_out(self.batch, self.positions, channels))


@draws("""Conv2D Conv3D DepthwiseConv2dNative Conv2DBackpropInput Conv3DBackpropInputV2
    DepthwiseConv2dNativeBackpropInput Conv2DBackpropFilter Conv3DBackpropFilterV2
    DepthwiseConv2dNativeBackpropFilter""")
def convolution(d: Dice, name: str) -> Op:
    window, count = Window(d, name, name in ("Conv2D", "Conv3D")), d.size()
    kernel = [*window.taps, window.channels, count]
    gradient = window.output(count * window.channels if name.startswith("Depthwise") else count)
    if "BackpropInput" in name:
        sizes = window.space if name == "Conv2DBackpropInput" and d.flip() else window.input
        return op(name, ints(sizes), ones(kernel), gradient, **window.attrs)
    if "BackpropFilter" in name:
        return op(name, ones(window.input), ints(kernel), gradient, **window.attrs)
    return op(name, ones(window.input), ones(kernel), **window.attrs)


@draws("""AvgPool AvgPool3D MaxPool MaxPool3D MaxPoolV2 MaxPoolWithArgmax MaxPoolGrad MaxPoolGradV2
    MaxPool3DGrad AvgPoolGrad AvgPool3DGrad""")
def pool(d: Dice, name: str) -> Op:
    window = Window(d, name, False)
    attrs = window.attrs | {"ksize": window.lay_out(1, window.taps, 1)}
    operands, output = [ones(window.input)], window.output(window.channels)
    if "Grad" in name:
        operands = [ints(window.input), output] if "Avg" in name else [*operands, output, output]
    if name.endswith("V2"):
        operands += [ints(attrs.pop("ksize")), ints(attrs.pop("strides"))]
    return op(name, *operands, **attrs)


@draws("ExtractImagePatches")
def patches(d: Dice, name: str) -> Op:
    lists = {key: [1, d.randint(1, 2), d.randint(1, 2), 1]
             for key in ("ksizes", "strides", "rates")}
    return op(name, ones([size + 3 for size in d.sizes(4)]), padding=d.choice(["SAME", "VALID"]),
              **lists)


@draws("BiasAdd BiasAddV1 BiasAddGrad")
def bias(d: Dice, name: str) -> Op:
    shape = d.shape(2)
    attrs = {"data_format": "NCHW"} if name != "BiasAddV1" and d.flip() else {}
    vector = ones([shape[1 if attrs else -1]])
    return op(name, ones(shape), *[vector] * (name != "BiasAddGrad"), **attrs)


@draws("""FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 FusedBatchNormGrad FusedBatchNormGradV2
    FusedBatchNormGradV3""")
def batch_norm(d: Dice, name: str) -> Op:
    layout = d.choice(["NHWC", "NCHW"] + ["NDHWC", "NCDHW"] * name.endswith("V3"))
    shape = d.sizes(len(layout))
    tensors = 1 + ("Grad" in name)
    vectors = [ones([shape[layout.index("C")]])] * (5 - tensors + name.endswith("GradV3"))
    return op(name, *[ones(shape)] * tensors, *vectors, data_format=layout, is_training=d.flip())


@draws("""Softmax LogSoftmax LRN LRNGrad AdjustContrastv2 AdjustHue AdjustSaturation HSVToRGB
    RGBToHSV""")
def on_images(d: Dice, name: str) -> Op:
    images = [ones([*d.sizes(3), 3])] * (3 if name == "LRNGrad" else 1)
    return op(name, *images, *[ones([])] * name.startswith("Adjust"))


@draws("SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits")
def cross_entropy(d: Dice, name: str) -> Op:
    shape = d.sizes(2)
    is_sparse = name.startswith("Sparse")
    labels = ints([0] * shape[0]) if is_sparse else ones([d.choice([1, shape[0]]), shape[1]])
    return op(name, ones(shape), labels)


@draws("""ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad
    ResizeBicubicGrad ResizeBilinearGrad ImageProjectiveTransformV3 CropAndResize""")
def resize(d: Dice, name: str) -> Op:
    shape, sizes, boxes = d.sizes(4), d.sizes(2), d.size()
    if name == "CropAndResize":
        return op(name, ones(shape), ones([boxes, 4]), ints([0] * boxes), ints(sizes))
    if name == "ImageProjectiveTransformV3":
        return op(name, ones(shape), ones([1, 8]), ints(sizes), ones([]), interpolation="NEAREST")
    if name in ("ResizeBicubicGrad", "ResizeBilinearGrad"):
        return op(name, ones(shape), ones([shape[0], *sizes, shape[3]]))
    return op(name, ones(shape), ints(sizes))
