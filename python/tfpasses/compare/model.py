"""What the comparison needs of a model, whichever runtime runs it."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Array = Any


class Outcome(enum.IntEnum):
    """In rising order of what decides the whole."""

    SAME = 0
    NOT_COMPARED = 1
    DIFFERENT = 2

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Problem(Exception):
    """Why something cannot be loaded, fed or run."""


class Input(NamedTuple):
    dtype: Any  # numpy's. Strings are objects.
    shape: tuple[int | None, ...] | None
    # A part of a sparse or ragged tensor, which has to agree with the other parts.
    is_component: bool = False


class Signature(NamedTuple):
    inputs: Mapping[str, Input]
    run: Callable[[Mapping[str, Array]], Mapping[str, Array]]  # Raises Problem.


Model = Mapping[str, Signature]
