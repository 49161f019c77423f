"""What the tester knows of a program once it is built, and what a run of it shows."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy.typing as npt

Array = npt.NDArray[Any]
Tensors = dict[str, Array]

SEEDS_PER_MODEL = 20
TURNS = 4
GUARD_PATTERN = r"guard #\d+"


class Form(Enum):
    NODES = "SavedModel"
    OBJECTS = "SavedModel with an object graph"
    FROZEN = "frozen graph"


class Runtime(Enum):
    PLAIN = "session without optimizers"
    DEFAULT = "default session"
    PYTHON = "tf.saved_model.load"


class Rounding(Enum):
    """A family of ops whose results some pipeline may round differently."""

    EINSUM = "einsum"
    COMPOSITE = "composite"
    BF16 = "bf16"
    SCALES = "scales"


@dataclass
class Program:
    seed: int
    turns: list[Tensors]  # The inputs of each run. Variables carry over from one to the next.
    variables: Tensors = field(default_factory=dict)  # Initial values.
    inputs: dict[str, str] = field(default_factory=dict)  # Tensor names, by key.
    outputs: dict[str, str] = field(default_factory=dict)
    rounding: dict[str, Rounding] = field(default_factory=dict)  # By the key of an output.
    steps: dict[int, str] = field(default_factory=dict)  # The name of each, by its seed.
    guarded: bool = False  # Whether it is meant to fail on some inputs.
    has_v1_control_flow: bool = False

    @property
    def name(self) -> str:
        return f"p{self.seed}"

    @property
    def state_signature(self) -> str:
        return f"{self.name}_state"

    @property
    def entry_function(self) -> str:
        return f"{self.name}_entry"


@dataclass
class Turn:
    error: str | None
    tensors: Tensors  # The outputs, unless the run failed, and the variables afterwards.


Observation = list[Turn]


class Failure(Exception):
    """A whole model could not be rewritten, loaded or run."""


def allows_v1_control_flow(seed: int) -> bool:
    """Goes by the model, since one Switch makes some passes refuse all of it."""
    return seed // SEEDS_PER_MODEL % 11 in (1, 3, 5, 8)


def plan_of(seed: int) -> tuple[Form, list[Runtime]]:
    """The form of the model that holds a program, and what runs it."""
    model = seed // SEEDS_PER_MODEL
    if model % 25 == 2:
        return Form.OBJECTS, [Runtime.PLAIN, Runtime.PYTHON]
    form = Form.FROZEN if model % 7 == 3 else Form.NODES
    return form, [Runtime.PLAIN, Runtime.DEFAULT] if model % 12 == 1 else [Runtime.PLAIN]
