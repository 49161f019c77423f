"""The values that both models get: the user's, or else seeded ones."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .model import Array, Input, Model, Problem


def read_npz(path: str) -> dict[str, Array]:
    try:
        with open(path, "rb") as file:
            if not zipfile.is_zipfile(file):
                raise Problem(f"{path} is no .npz file. Write one with numpy.savez")
        with np.load(path, allow_pickle=False) as arrays:
            return {name: np.asarray(array) for name, array in arrays.items()}
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"cannot read {path}: {error}") from error


def is_real(dtype: Any) -> bool:
    """numpy gives the kind V to bfloat16 and its kin."""
    return dtype.kind == "f" or (dtype.kind == "V" and "float" in dtype.name)


def shape_text(shape: tuple[int | None, ...]) -> str:
    return f"[{','.join('?' if size is None else str(size) for size in shape)}]"


def _convert(name: str, array: Array, wanted: Input) -> Array:
    if wanted.shape is not None and (len(wanted.shape) != array.ndim or any(
            size not in (None, given) for size, given in zip(wanted.shape, array.shape))):
        raise Problem(f"input '{name}' takes {shape_text(wanted.shape)}, and --inputs has "
                      f"{shape_text(array.shape)}")
    kinds = "biuf" if is_real(wanted.dtype) else {"O": "SU", "c": "biufc"}.get(
        wanted.dtype.kind, "biu")
    if array.dtype.kind in kinds:
        converted = array.astype(wanted.dtype)
        if wanted.dtype.kind not in "biu" or np.array_equal(converted, array):
            return converted
    raise Problem(f"the {array.dtype} values of --inputs do not fit input '{name}', which takes "
                  f"{'strings' if wanted.dtype.kind == 'O' else wanted.dtype}")


class Inputs(NamedTuple):
    given: Mapping[str, Array]
    seed: int
    size: int
    integers_below: int

    def check_names(self, model: Model) -> None:
        names = {name for key, signature in model.items()
                 for each in signature.inputs for name in (each, f"{key}/{each}")}
        for name in self.given:
            if name not in names:
                raise Problem(f"--inputs has '{name}', which is no input. The inputs are: "
                              f"{', '.join(sorted(names))}")

    def value(self, signature: str, name: str, wanted: Input) -> tuple[Array, str]:
        """With a few words on where it comes from."""
        for key in (f"{signature}/{name}", name):
            if key in self.given:
                return _convert(name, self.given[key], wanted), "from --inputs"
        dtype = wanted.dtype
        if wanted.is_component or not (is_real(dtype) or dtype.kind in "biuc"):
            what = "is part of a sparse or ragged tensor" if wanted.is_component else (
                f"takes {'strings' if dtype.kind == 'O' else dtype}")
            raise Problem(f"input '{name}' {what}, which cannot be made up. Give it with --inputs")
        if wanted.shape is None:
            raise Problem(f"input '{name}' has no known rank. Give it with --inputs")
        shape = [self.size if size is None else size for size in wanted.shape]
        random = np.random.default_rng([self.seed, *name.encode()])
        values: Array
        if dtype.kind in "biu":
            limit = 2 if dtype.kind == "b" else min(self.integers_below, np.iinfo(dtype).max + 1)
            values, origin = random.integers(limit, size=shape), f"seeded, from 0 to {limit - 1}"
        else:
            values, origin = random.standard_normal(shape), "seeded, normal"
            if dtype.kind == "c":
                values = values + 1j * random.standard_normal(shape)
        return np.asarray(values).astype(dtype), origin
