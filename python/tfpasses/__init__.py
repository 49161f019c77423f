"""TensorFlow's MLIR graph rewrites, from a model to a model. It needs no TensorFlow."""

from ._api import Pass, describe, passes, rewrite
from ._diagnostics import Diagnostic, Error, ModelWarning

__all__ = ["Diagnostic", "Error", "ModelWarning", "Pass", "describe", "passes", "rewrite"]
