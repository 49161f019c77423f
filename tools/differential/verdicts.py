"""Decides whether two runs of a program agree."""

import re

import numpy as np

from programs import GUARD_PATTERN, Array, Observation, Program, Rounding, Turn

# Shares of a tensor's largest finite magnitude, or of 1 if that is less.
TOLERANCES = {Rounding.EINSUM: 2.0**-19, Rounding.COMPOSITE: 2.0**-20, Rounding.BF16: 2.0**-6,
              Rounding.SCALES: 2.0**-17}
# Grappler reassociates and drops `x + 0`, wherever the shapes that it can see allow.
GRAPPLER_TOLERANCE = 2.0**-17


def same_values(old: Array, new: Array, tolerance: float) -> bool:
    """Without a tolerance, only the bits of a NaN may differ."""
    if old.tobytes() == new.tobytes():
        return True
    if not tolerance:
        same = (old == new) & (np.signbit(old) == np.signbit(new))
        return bool(np.all(same | (np.isnan(old) & np.isnan(new))))
    scale = float(np.max(np.abs(old), where=np.isfinite(old), initial=1))
    return bool(np.allclose(new, old, rtol=0, atol=tolerance * scale, equal_nan=True))


def outcome(turn: Turn) -> str:
    if turn.error is None:
        return "succeeds"
    guard = re.search(GUARD_PATTERN, turn.error)
    return f"stops at {guard[0]}" if guard else f"fails with: {turn.error}"


def stray_error(observation: Observation) -> str | None:
    """An error that no guard raised, which would leave nothing to compare."""
    errors = (turn.error for turn in observation if turn.error is not None)
    return next((error for error in errors if not re.search(GUARD_PATTERN, error)), None)


def difference(program: Program, before: Observation, after: Observation,
               rounds: frozenset[Rounding], optimized: bool) -> str | None:
    for number, (old, new) in enumerate(zip(before, after, strict=True)):
        if outcome(old) != outcome(new):
            return f"turn {number} {outcome(new)}, but the original {outcome(old)}"
        if old.tensors.keys() != new.tensors.keys():
            return f"turn {number} gives {sorted(new.tensors)}, not {sorted(old.tensors)}"
        for key, expected in old.tensors.items():
            found, rounding = new.tensors[key], program.rounding.get(key)
            if (found.dtype, found.shape) != (expected.dtype, expected.shape):
                return (f"turn {number}: {key} is {found.dtype}{list(found.shape)}, "
                        f"not {expected.dtype}{list(expected.shape)}")
            tolerance = TOLERANCES[rounding] if rounding and rounding in rounds else 0
            if not same_values(expected, found, tolerance + optimized * GRAPPLER_TOLERANCE):
                return (f"turn {number}: {key} is {found.ravel().tolist()}, "
                        f"not {expected.ravel().tolist()}")
    return None
