"""Our side: an instance as a function, and the constants that `canonicalize` makes of it."""

import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from instances import FLOATS, TYPES, Array, Dice, Instance, type_name

ELEMENTS = {spelling: name for name, (spelling, _) in TYPES.items()}
CONSTANT = re.compile(r'(%\w+) = "tf.Const"\(\) <\{value = dense(_resource)?<(.*)> : '
                      r"tensor<((?:\d+x)*)(.*?)>\}>")


def tensor_type(element: str, shape: tuple[int, ...] | None) -> str:
    sizes = "*x" if shape is None else "".join(f"{size}x" for size in shape)
    return f"tensor<{sizes}{TYPES[element][0]}>"


def literal(array: Array) -> str:
    if not array.size:
        return ""
    if array.dtype.kind not in "Ob":
        return f'"0x{array.tobytes().hex()}"'
    if array.ndim:
        return "[" + ", ".join(literal(array[i, ...]) for i in range(len(array))) + "]"
    if array.dtype == bool:
        return str(array).lower()
    return '"' + "".join(f"\\{byte:02X}" for byte in array.item()) + '"'


def attribute(value: Any) -> str:
    if isinstance(value, tuple):
        return "#tf_type.shape<" + "x".join("?" if n is None else str(n) for n in value) + ">"
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value} : f32" if isinstance(value, float) else str(value).lower()


def function_text(name: str, instance: Instance, results: list[str], dice: Dice) -> str:
    """Some operands are dense_resource blobs, named by their position."""
    lines, types, blobs = [], [], []
    for i, array in enumerate(instance.flat_operands()):
        types.append(tensor_type(type_name(array), array.shape))
        value = f"dense<{literal(array)}>"
        if array.size and array.dtype != object and dice.chance(0.1):
            value = f"dense_resource<blob{i}>"
            blobs.append(f'blob{i}: "0x01000000{array.tobytes().hex()}"')
        lines.append(f'%c{i} = "tf.Const"() {{value = {value} : {types[i]}}} : () -> {types[i]}')
    values = ", ".join(f"%r{i}" for i in range(len(results)))
    operands = ", ".join(f"%c{i}" for i in range(len(types)))
    attrs = ", ".join(f"{key} = {attribute(value)}" for key, value in instance.attrs.items())
    given = ", ".join(results)
    lines += [f'{values} = "tf.{instance.op}"({operands}) {{{attrs}}} : '
              f'({", ".join(types)}) -> ({given})', f"return {values} : {given}"]
    resources = f'{{-# dialect_resources: {{builtin: {{{", ".join(blobs)}}}}} #-}}\n'
    return (f"func.func @{name}() -> ({given}) {{\n  " + "\n  ".join(lines) + "\n}\n" +
            (resources if blobs else ""))


def parse_elements(text: str, element: str) -> Array:
    dtype = np.dtype(TYPES[element][1])
    if element == "string":
        return np.array([re.sub(rb"\\(\w\w)", lambda escape: bytes.fromhex(escape[1].decode()),
                                word.encode()) for word in re.findall(r'"(.*?)"', text)], dtype)
    if element.startswith("complex"):
        return parse_elements(text, f"float{dtype.itemsize * 4}").view(dtype)
    words = re.findall(r"[-+.\w]+", text)
    if element not in FLOATS:
        return np.array([word == "true" if element == "bool" else int(word) for word in words],
                        dtype)
    bits = f"uint{dtype.itemsize * 8}"
    return np.array([int(word, 16) if word.startswith("0x") else
                     np.array(float(word), dtype).view(bits) for word in words], bits).view(dtype)


def returned_constants(body: str, instance: Instance) -> list[Array] | None:
    constants = {}
    for name, is_blob, text, sizes, element in CONSTANT.findall(body):
        shape = [int(size) for size in sizes.split("x")[:-1]]
        values = (instance.flat_operands()[int(text.removeprefix("blob"))] if is_blob else
                  parse_elements(text, ELEMENTS[element]))
        constants[name] = (np.broadcast_to(values.reshape([]), shape) if values.size == 1 else
                           values.reshape(shape))
    names = re.findall(r"%[\w#]+", body.partition("return ")[2])
    return [constants[name] for name in names] if set(names) <= constants.keys() else None


def canonicalize(tool: Path, functions: list[str]) -> dict[str, str]:
    """The bodies by name, without the functions that do not verify."""
    run = subprocess.run([tool, "-canonicalize", "-split-input-file", "-mlir-disable-threading",
                          "-mlir-print-elementsattrs-with-hex-if-larger=-1"], text=True,
                         input="// -----\n".join(functions), capture_output=True)
    if run.returncode not in (0, 1):
        raise RuntimeError(f"{tool} ended with status {run.returncode}: {run.stderr[-2000:]}")
    return dict(re.findall(r"func @(\w+)\((.*?)\n  }", run.stdout, re.S))
