"""Folds random convolutions, and checks their outputs and filter gradients on numpy."""

import json
import random
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
CASES = 60


def tensor(shape: Sequence[int]) -> str:
    return "tensor<" + "".join(f"{size}x" for size in shape) + "f32>"


def program(rng: random.Random) -> tuple[str, list[list[int]]]:
    block, has_pad = rng.randint(2, 4), rng.random() < 0.8
    image = [2, block * rng.randint(2, 4), block * rng.randint(2, 4), 3]
    pads = [[rng.randint(0, 5) if has_pad and axis in (1, 2) else 0 for _ in range(2)]
            for axis in range(4)]
    padded = [size + sum(pad) for size, pad in zip(image, pads)]
    taps = [rng.randint(1, min(7, size)) for size in padded[1:3]] + [3, 2]
    output = [2, (padded[1] - taps[0]) // block + 1, (padded[2] - taps[1]) // block + 1, 2]
    x, p, w, y = map(tensor, (image, padded, taps, output))
    window = f'{{padding = "VALID", strides = [1, {block}, {block}, 1]}}'
    first = f'"tf.Pad"(%x, %pads) : ({x}, tensor<4x2xi32>)' if has_pad else f'"tf.Cast"(%x) : ({x})'
    return f"""
func.func @main(%w: {w}, %it: tensor<!tf_type.resource>) {{
  %x = "tf.IteratorGetNext"(%it) {{device = "/cpu:0"}} : (tensor<!tf_type.resource>) -> {x}
  %r:2 = "tf_device.cluster_func"(%x, %w) {{func = @step}} : ({x}, {w}) -> ({y}, {w})
  return
}}
func.func private @step(%x: {x}, %w: {w}) -> ({y}, {w}) {{
  %pads = "tf.Const"() {{value = dense<{pads}> : tensor<4x2xi32>}} : () -> tensor<4x2xi32>
  %sizes = "tf.Const"() {{value = dense<{taps}> : tensor<4xi32>}} : () -> tensor<4xi32>
  %p = {first} -> {p}
  %q = "tf.Cast"(%p) : ({p}) -> {p}
  %y = "tf.Conv2D"(%q, %w) {window} : ({p}, {w}) -> {y}
  %g = "tf.Conv2DBackpropFilter"(%q, %sizes, %y) {window} : ({p}, tensor<4xi32>, {y}) -> {w}
  return %y, %g : {y}, {w}
}}""", [image, taps]


def number(text: str, prefix: str) -> int:
    return int(re.findall(re.escape(prefix) + r"(\d+)", text)[0])


def declared_shape(text: str) -> list[int]:
    return [int(size) for size in re.findall(r"(\d+)x", text.split("->")[-1])]


def windows(text: str, x: Array, taps: Sequence[int]) -> Array:
    stride = number(text, "strides = [1, ")
    views = np.lib.stride_tricks.sliding_window_view(x, (taps[0], taps[1]), (1, 2))  # type: ignore
    return np.asarray(views[:, ::stride, ::stride])


def space_to_depth(x: Array, block: int) -> Array:
    n, h, w, _ = x.shape
    blocks = x.reshape(n, h // block, block, w // block, block, -1).swapaxes(2, 3)
    return blocks.reshape(n, h // block, w // block, -1)


KERNELS: dict[str, Callable[..., Any]] = {
    "Cast": lambda _, x: x,
    "Const": lambda text: np.broadcast_to(json.loads(re.findall("dense<(.*?)>", text)[0]),
                                          declared_shape(text)),
    "Conv2D": lambda text, x, w: np.einsum("nyxchw,hwck->nyxk", windows(text, x, w.shape), w),
    "Conv2DBackpropFilter":
        lambda text, x, sizes, y: np.einsum("nyxchw,nyxk->hwck", windows(text, x, sizes), y),
    "Pad": lambda _, x, pads: np.pad(x, pads),
    "Reshape": lambda _, x, shape: x.reshape(shape),
    "Slice": lambda _, x, begin, size: x[tuple(map(slice, begin, begin + size))],
    "Transpose": lambda _, x, axes: x.transpose(axes),
}


def evaluate(module: str, images: Array, taps: Array) -> Iterator[Array]:
    host, step = module.split("func private @step")
    if "SpaceToDepth" in host:
        images = space_to_depth(images, number(host, "block_size = "))
    values = {"%arg0": images, "%arg1": taps}
    for result, name, operands, text in re.findall(r'(%\w+) = "tf\.(\w+)"\((.*?)\)(.*)', step):
        values[result] = KERNELS[name](text, *map(values.get, re.findall(r"%\w+", operands)))
        assert list(values[result].shape) == declared_shape(text), f"{result} in {module}"
    return (values[name] for name in re.findall(r"%\w+", step.split("return")[1]))


def optimize(source: str, *flags: str) -> list[str]:
    command = ["tfc-opt", "-split-input-file", *flags]
    return subprocess.check_output(command, input=source, text=True).split("// -----")


def main() -> None:
    rng, data = random.Random(1), np.random.default_rng(1)
    programs, shapes = zip(*(program(rng) for _ in range(CASES)))
    source = "\n// -----\n".join(programs)
    folded = optimize(source, "-tf-tpu-space-to-depth-pass")
    for before, after, sizes in zip(optimize(source), folded, shapes, strict=True):
        assert "SpaceToDepth" in after, after
        inputs = [data.integers(-9, 9, size) for size in sizes]
        for old, new in zip(evaluate(before, *inputs), evaluate(after, *inputs), strict=True):
            assert np.array_equal(old, new), after


if __name__ == "__main__":
    main()
