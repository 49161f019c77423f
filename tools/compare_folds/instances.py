"""An op on constants, and the dice that generators draw one with."""

import random
from dataclasses import dataclass, field
from typing import Any, Callable, Sequence

import ml_dtypes
import numpy as np

Array = Any
Shape = list[int]

# By TensorFlow's name: MLIR's, and NumPy's type.
TYPES: dict[str, tuple[str, Any]] = {
    "bool": ("i1", np.bool_),
    **{f"int{bits}": (f"i{bits}", np.dtype(f"int{bits}")) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (f"ui{bits}", np.dtype(f"uint{bits}")) for bits in (8, 16, 32, 64)},
    "bfloat16": ("bf16", ml_dtypes.bfloat16),
    **{f"float{bits}": (f"f{bits}", np.dtype(f"float{bits}")) for bits in (16, 32, 64)},
    "complex64": ("complex<f32>", np.complex64),
    "complex128": ("complex<f64>", np.complex128),
    "string": ("!tf_type.string", np.object_),
}
FLOATS = [name for name in TYPES if "float" in name]
REALS = [name for name in TYPES if name != "string" and "complex" not in name]


def type_name(array: Array) -> str:
    return "string" if array.dtype == object else str(array.dtype)


@dataclass
class Instance:
    op: str
    operands: list[Array | list[Array]]  # A list for each that is declared as one.
    attrs: dict[str, Any] = field(default_factory=dict)
    # Attributes that only TensorFlow is given, since MLIR derives them. Types go by name.
    derived: dict[str, Any] = field(default_factory=dict)
    rounds: bool = False  # Otherwise floats have to agree in every bit.
    scale: float = 0  # Rounding is relative to at least this.
    # Where we give +0, the kernel gives either zero, by the size and the place in the tensor.
    has_either_zero: bool = False
    needs_shapes: bool = False  # In the types of its results, to verify or to fold.

    def flat_operands(self) -> list[Array]:
        return [array for operand in self.operands
                for array in (operand if isinstance(operand, list) else [operand])]


class Dice(random.Random):
    allowed: list[str]  # The element types of the op's first type attribute.

    def chance(self, probability: float = 0.5) -> bool:
        return self.random() < probability

    def element(self, among: Sequence[str] = tuple(TYPES)) -> str:
        names = [name for name in self.allowed if name in among]
        return self.choice(names + [name for name in names if name in FLOATS])

    def size(self) -> int:
        return 0 if self.chance(0.03) else self.choice([1, 1, 2, 2, 3, 3, 4, 5])

    def shape(self, least: int = 0, most: int = 3) -> Shape:
        return [self.size() for _ in range(self.randint(least, most))]

    def long_shape(self) -> Shape:
        """Often long enough for both the vector and the scalar code of a kernel."""
        return [self.randint(17, 70)] if self.chance() else self.shape()

    def broadcastable(self, shape: Shape) -> Shape:
        if self.chance():
            return shape
        return [1 if self.chance(0.3) else size for size in shape[self.randint(0, len(shape)):]]

    def axis(self, rank: int) -> int:
        return self.randrange(-rank, rank) if rank else 0

    def ints(self, values: Any, element: str | None = None) -> Array:
        return np.array(values, element or self.choice(["int32", "int64"]))

    def indices(self, shape: Shape, end: int, element: str | None = None) -> Array:
        values = [self.randrange(max(end, 1)) for _ in range(int(np.prod(shape)))]
        return self.ints(values, element).reshape(shape)

    def special_floats(self, element: str, computes: bool, extremes: bool) -> list[float]:
        limits = ml_dtypes.finfo(TYPES[element][1])
        values = [0.0, 0.0, 1.0, np.inf, np.nan]
        if extremes:
            values += [float(limits.max), float(limits.tiny)]
            # The kernels flush denormals, and only narrower floats can be checked in f64.
            if element != "float64" or not computes:
                values += [float(limits.smallest_subnormal), float(limits.tiny) / 4]
        return values + [-value for value in values]

    def numbers(self, element: str, count: int, computes: bool, extremes: bool) -> list[Any]:
        specials: list[Any]
        if element in FLOATS:
            specials = self.special_floats(element, computes, extremes and self.chance())
            plain = [self.randint(-12, 12) / 2 if self.chance(0.3) else
                     self.gauss(0, self.choice([0.5, 4])) for _ in range(count)]
        else:
            limits = np.iinfo(element)
            specials = [0, limits.min, limits.min + 1, limits.max, limits.max // 2 + 1,
                        max(-1, limits.min)]
            least = max(self.choice([-9, 1]), limits.min)
            plain = [self.randint(least, 9) or 2 for _ in range(count)]
        share = self.choice([0, 0.1, 0.5])
        if self.chance(0.1):
            share, specials = 1, self.sample(specials, 2)
        return [self.choice(specials) if self.chance(share) else value for value in plain]

    def tensor(self, element: str, shape: Shape, computes: bool = False,
               extremes: bool = True) -> Array:
        count = int(np.prod(shape))
        if element.startswith("complex"):
            part = "float32" if element == "complex64" else "float64"
            return self.tensor(part, [count, 2]).view(element).reshape(shape)
        values: list[Any]
        if element == "bool":
            values = [self.chance() for _ in range(count)]
        elif element == "string":
            values = [self.choice([b"", b"a", b"bc", b'"\0\xff']) for _ in range(count)]
        else:
            values = self.numbers(element, count, computes, extremes)
        if self.chance(0.1):
            values = values[:1] * count
        return np.array(values, TYPES[element][1]).reshape(shape)


Generator = Callable[[Dice, str], Instance]
GENERATORS: dict[str, Generator] = {}


def generates(names: str) -> Callable[[Generator], Generator]:
    def register(generator: Generator) -> Generator:
        GENERATORS.update(dict.fromkeys(names.split(), generator))
        return generator
    return register


def damage(dice: Dice, instance: Instance) -> None:
    """Changes a shape, an integer or an attribute, which often makes the instance invalid."""
    numbers = [name for name, value in instance.attrs.items() if type(value) is int]
    if numbers and dice.chance(0.3):
        instance.attrs[dice.choice(numbers)] += dice.choice([-3, -1, 1, 3])
        return
    holder: list[Any] = instance.operands
    position = dice.randrange(len(holder))
    if isinstance(holder[position], list):
        holder, position = holder[position], dice.randrange(len(holder[position]))
    array = holder[position].copy()
    if array.size and array.dtype.kind == "i" and dice.chance(0.6):
        array.flat[dice.randrange(array.size)] = dice.randint(-6, 6)
    elif array.size:
        shape = list(array.shape)
        at = dice.randint(0, len(shape))
        shape[at:at + dice.randint(0, 1)] = dice.shape(0, 1)
        array = np.resize(array, shape) if shape else array.reshape(-1)[:1].reshape([])
    holder[position] = array
