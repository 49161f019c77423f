"""What the library has to say, as data, exceptions and warnings."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from typing import NamedTuple


class Diagnostic(NamedTuple):
    """`severity` is "error", "warning" or "remark". `text` is the line that tfc-opt prints."""

    severity: str
    text: str
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        # Names come from the model, and must not steer a terminal.
        lines = "\n".join((self.text, *self.notes))
        return "".join(c if c.isprintable() or c == "\n" else "?" for c in lines)


class Error(Exception):
    """A call failed. `diagnostics` has all that it reported, in order."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ModelWarning(UserWarning):
    """A warning of a call that succeeded."""


def error(subject: str, message: str) -> Error:
    return Error([Diagnostic("error", f"{subject}: error: {message}")])


def report(diagnostic: Diagnostic) -> None:
    if diagnostic.severity == "remark":
        print(diagnostic, file=sys.stderr)
    else:
        # Past this function, the session, contextlib and the public function.
        warnings.warn(str(diagnostic), ModelWarning, stacklevel=5)
