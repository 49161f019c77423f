"""Judges one output of two models."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .inputs import is_real, shape_text
from .model import Array, Outcome


class Tolerance(NamedTuple):
    absolute: float
    relative: float
    equal_nan: bool


def type_text(array: Array) -> str:
    return f"{'string' if array.dtype.kind in 'OSU' else array.dtype}{shape_text(array.shape)}"


def _differences(gap: Array, size: Array) -> str:
    relative = np.where(gap == 0, 0, np.where(np.isinf(gap), np.inf, gap / size))
    return f"largest difference {gap.max(initial=0):.3g}, relative {relative.max(initial=0):.3g}"


def _verdict(wrong: Array, text: str) -> tuple[Outcome, str]:
    if wrong.any():
        return Outcome.DIFFERENT, f"{text}; {wrong.sum()} of {wrong.size} values differ"
    return Outcome.SAME, text


def _judge_floats(old: Array, new: Array, tolerance: Tolerance) -> tuple[Outcome, str]:
    old_nan, new_nan = np.isnan(old), np.isnan(new)
    gap = np.where((old == new) | old_nan | new_nan, 0, np.abs(new - old))
    gap = np.where(np.isnan(gap), np.inf, gap)
    too_far = np.isinf(gap) | (gap > tolerance.absolute + tolerance.relative * np.abs(old))
    outcome, text = _verdict(too_far | (old_nan != new_nan), _differences(gap, np.abs(old)))
    if old_nan.any() or new_nan.any():
        text += f"; NaNs: {old_nan.sum()} in OLD, {new_nan.sum()} in NEW"
    if outcome is Outcome.SAME and old_nan.any() and not tolerance.equal_nan:
        return Outcome.NOT_COMPARED, f"{text}. Give other --inputs, or --equal-nan"
    return outcome, text


def judge(old: Array, new: Array, tolerance: Tolerance) -> tuple[Outcome, str]:
    if type_text(old) != type_text(new):
        return Outcome.DIFFERENT, f"NEW gives {type_text(new)}"
    if not old.size:
        return Outcome.NOT_COMPARED, "it is empty. Give other --inputs"
    old, new = old.ravel(), new.ravel()
    with np.errstate(all="ignore"):
        if is_real(old.dtype) or old.dtype.kind == "c":
            wide = np.complex128 if old.dtype.kind == "c" else np.float64
            return _judge_floats(old.astype(wide), new.astype(wide), tolerance)
        if old.dtype.kind not in "biu":
            return _verdict(old != new, "compared exactly")
        # Subtracted so, no two integers overflow or round to the same number.
        gap = np.maximum(old, new).astype(np.uint64) - np.minimum(old, new).astype(np.uint64)
        return _verdict(old != new, _differences(gap.astype(float), np.abs(old.astype(float))))
