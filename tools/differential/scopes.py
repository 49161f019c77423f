"""The body of a program, function, branch or loop while it grows by random steps.

Values that later steps use have one of three shapes, which broadcast with each other. They must
keep every bit under every pipeline. What a pipeline may round is shown as an output and used no
further, so that no error grows and no branch depends on one.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Flag, IntEnum, auto
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf

from programs import Rounding

ops = tf.raw_ops
T = TypeVar("T")
WIDTH = 3
# Guards write this and all other effects read it, so a failure leaves one possible state.
PROGRESS = "progress"


def summed(tensor: Any, axes: int) -> Any:
    """Over the first axes. In double, since a fold may add in another order than the kernel."""
    total = ops.Sum(input=ops.Cast(x=tensor, DstT=tf.float64), axis=list(range(axes)))
    return ops.Cast(x=total, DstT=tf.float32)


class Kind(IntEnum):
    SCALAR = 0
    VECTOR = 1  # [WIDTH]
    ROWS = 2  # [any, WIDTH]


class Can(Flag):
    """What a step may need of its scope."""

    NOTHING = 0
    MIX_ROWS = auto()  # Not in a batch function, whose rows may be padding.
    NEST = auto()
    HOST = auto()  # Not under XLA.
    GUARD = auto()
    V1 = auto()  # Use Switch, Merge and Enter.
    SHOW = auto()  # Add an output to the program.
    OPEN = auto()  # Name a variable, instead of being given its handle.


@dataclass
class Value:
    tensor: Any
    kind: Kind


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one_of(self, *choices: T) -> T:
        return self.choice(choices)

    def build_one(self, *builders: Callable[[], Any]) -> Any:
        return self.choice(builders)()

    def reals(self, *shape: int, special: Sequence[float] = ()) -> Any:
        values = [self.choice(special) if special and self.chance(0.5) else self.uniform(-2, 2)
                  for _ in range(int(np.prod(shape)))]
        return np.array(values, np.float32).reshape(shape)


@dataclass
class Context:
    """What all scopes of a program share."""

    name: str
    dice: Dice
    rows: int | None  # If every turn has the same number.
    references: list[str]  # The variables that are not resources.
    omitted: frozenset[int]  # The seeds of steps.
    steps: dict[int, str] = field(default_factory=dict)
    functions: list[Any] = field(default_factory=list)
    shown: list[tuple[Any, Rounding | None]] = field(default_factory=list)
    guarded: bool = False
    has_v1_control_flow: bool = False
    count: int = 0

    def number(self) -> int:
        self.count += 1
        return self.count

    def shape(self, kind: Kind) -> Any:
        return tf.TensorShape([self.rows, WIDTH][2 - kind:])


def op_of(result: Any) -> Any:
    first = result[0] if isinstance(result, (list, tuple)) else result
    return getattr(first, "op", first)


def after(earlier: list[Any], build: Callable[[], Any]) -> Any:
    with tf.control_dependencies(earlier):
        result = build()
    # Python omits an edge that runs beside data. But data orders nothing once a call is inlined.
    op = op_of(result)
    op._add_control_inputs([other for other in earlier if other not in op.control_inputs])
    return result


class Order:
    """The control edges that leave no race, and leave independent effects unordered."""

    def __init__(self, start: Sequence[Any] = ()) -> None:
        self.writes: dict[str, Any] = {}
        self.reads: dict[str, list[Any]] = {}
        self.start = list(start)

    def before(self, reads: Iterable[str], writes: Iterable[str]) -> list[Any]:
        found = [self.writes[name] for name in (*reads, *writes) if name in self.writes]
        found += [op for name in writes for op in self.reads.get(name, ())]
        return list(dict.fromkeys(self.start + found))

    def record(self, op: Any, reads: Iterable[str], writes: Iterable[str]) -> None:
        for name in reads:
            self.reads.setdefault(name, []).append(op)
        for name in writes:
            self.writes[name], self.reads[name] = op, []

    def pending(self) -> list[Any]:
        return self.before((), list(self.reads))


@dataclass
class Scope:
    context: Context
    can: Can
    values: list[Value]
    index: Any  # An int32 from 0 to 3.
    alarm: Any  # A float for guards alone, so that they also fail while all else is finite.
    variables: dict[str, Any]  # Handles and references.
    order: Order = field(default_factory=Order)
    depth: int = 0

    @property
    def dice(self) -> Dice:
        return self.context.dice

    def add(self, tensor: Any, kind: Kind) -> None:
        self.values.append(Value(tensor, kind))

    def pick(self, *kinds: Kind) -> Value:
        """Prefers recent values, so that few steps are dead."""
        fitting = [value for value in self.values if not kinds or value.kind in kinds]
        return self.dice.choice(fitting[-2:] if self.dice.chance(0.7) else fitting)

    def gather(self, kind: Kind, count: int = 2) -> Any:
        """A value of the kind that depends on the latest steps."""
        tensor = self.pick(kind).tensor
        for value in self.values[-count:]:
            if value.tensor is not tensor:
                term = value.tensor
                if value.kind > kind:
                    term = summed(term, value.kind - kind)
                tensor = ops.AddV2(x=tensor, y=term)
        return tensor

    def show(self, tensor: Any, rounding: Rounding | None = None) -> None:
        self.context.shown.append((tensor, rounding))

    def effect(self, build: Callable[[], Any], reads: Sequence[str] = (),
               writes: Sequence[str] = ()) -> Any:
        """Builds an op, or its results, in order with the effects that it conflicts with."""
        if not reads and not writes:
            return build()
        reads = [*reads, PROGRESS]
        result = after(self.order.before(reads, writes), build)
        self.order.record(op_of(result), reads, writes)
        return result

    def after_effects(self, tensor: Any, name: str | None = None) -> Any:
        return after(self.order.pending(), lambda: ops.Identity(input=tensor, name=name))

    def grow(self, count: int) -> None:
        steps = [step for step in STEPS if step.needs in self.can]
        context, dice = self.context, self.dice
        for step in dice.choices(steps, [step.weight for step in steps], k=count):
            # Each step has a seed of its own, so that leaving one out keeps the others.
            seed = dice.getrandbits(32)
            if seed not in context.omitted:
                context.steps[seed] = step.take.__name__
                state = dice.getstate()
                dice.seed(seed)
                step.take(self)
                dice.setstate(state)

    def inner_can(self) -> Can:
        return self.can & ~Can.SHOW & ~(Can.NEST if self.depth else Can.NOTHING)


@dataclass
class Step:
    take: Callable[[Scope], None]
    weight: float
    needs: Can


STEPS: list[Step] = []


def step(weight: float, needs: Can = Can.NOTHING) -> Callable[[Callable[[Scope], None]], None]:
    def register(take: Callable[[Scope], None]) -> None:
        STEPS.append(Step(take, weight, needs))
        # A seed's program must not depend on the order of imports.
        STEPS.sort(key=lambda step: step.take.__name__)

    return register
