"""How an instance of an op is written down and drawn at random."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Shape = list[int]


@dataclass
class Op:
    """An op on concrete operands: arrays, variables, other ops' first results, or lists of them."""

    name: str
    operands: tuple[Any, ...]
    attrs: dict[str, Any]


@dataclass
class Variable:
    value: Any


@dataclass
class Quantized:
    """The bits of a tensor of a type that numpy lacks."""

    bits: Any
    dtype: str


@dataclass
class Function:
    """An attribute: a function of two float scalars, which returns this element type."""

    element: str


def op(name: str, /, *operands: Any, **attrs: Any) -> Op:
    return Op(name, operands, attrs)


def ints(values: Any, dtype: str = "int32") -> Any:
    return np.array(values, dtype)


def ones(shape: Sequence[int], dtype: str = "float32") -> Any:
    return np.full(shape, b"1", object) if dtype == "string" else np.ones(shape, dtype)


class Dice(random.Random):
    def flip(self) -> bool:
        return self.random() < 0.5

    def size(self) -> int:
        return self.randint(1, 5)

    def shape(self, least: int = 0, most: int = 4) -> Shape:
        return [self.size() for _ in range(self.randint(least, most))]

    def sizes(self, count: int) -> Shape:
        return self.shape(count, count)

    def axis(self, rank: int) -> int:
        return self.randrange(-rank, rank)

    def broadcasting_to(self, shape: Shape) -> Shape:
        return [1 if self.random() < 0.3 else size
                for size in shape[self.choice([0, self.randint(0, len(shape))]):]]

    def integers(self, shape: Shape, low: int, high: int, dtype: str = "int32") -> Any:
        """Elements from `low` up to but excluding `high`."""
        values = [self.randrange(low, high) for _ in range(int(np.prod(shape)))]
        return ints(values, dtype).reshape(shape)

    def data(self, shape: Shape) -> Any:
        """Often small integers, so that the tracking of values is put to the test as well."""
        if len(shape) <= 2 and self.flip():
            return self.integers(shape, 0, 9)
        return ones(shape)


Generator = Callable[[Dice, str], Op]
GENERATORS: dict[str, Generator] = {}


def draws(names: str) -> Callable[[Generator], Generator]:
    """Registers a function that draws a valid instance of any of these ops."""
    def register(generator: Generator) -> Generator:
        GENERATORS.update(dict.fromkeys(names.split(), generator))
        return generator
    return register
