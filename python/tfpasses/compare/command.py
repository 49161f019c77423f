"""The flags and the exit status of `compare`. Its help needs neither numpy nor TensorFlow."""

from __future__ import annotations

import argparse
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

from .._capi import Format
from .._diagnostics import Error
from .._session import session
from .model import Model, Outcome, Problem

_STATUS = {Outcome.SAME: 0, Outcome.DIFFERENT: 1, Outcome.NOT_COMPARED: 2}


def _at_least(least: int, convert: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= convert(text) < math.inf:
            raise argparse.ArgumentTypeError(f"takes a number from {least} on, not {text}")
        return convert(text)
    return number


def _names(text: str) -> list[str]:
    return text.split(",")


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = ("Runs every signature of two SavedModels, GraphDefs or .tflite files on "
                          "the same inputs, in TensorFlow on the CPU, and compares outputs and "
                          "latencies.")
    parser.epilog = ("A float agrees if |NEW - OLD| <= atol + rtol * |OLD|; all else has to be "
                     "equal. The exit status is 0 if everything agrees, 1 if something differs, "
                     "and else 2 if something could not be compared.")
    add = parser.add_argument
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    add("--inputs", metavar="FILE.npz", help="arrays named INPUT or SIGNATURE/INPUT")
    for flag, least, default, meaning in (
            ("--atol", 0, 1e-5, "the absolute tolerance"),
            ("--rtol", 0, 1e-4, "the relative tolerance"),
            ("--seed", 0, 0, "for the inputs that are not given"),
            ("--size", 1, 3, "of their unknown dimensions"),
            ("--integers-below", 1, 2, "the limit of their integers, which may be indices"),
            ("--runs", 0, 10, "further runs, whose median is the latency"),
            ("--timeout", 0, 600.0, "the seconds that one run may take")):
        add(flag, type=_at_least(least, type(default)), default=default, metavar="N",
            help=f"{meaning} (default: %(default)g)")
    add("--equal-nan", action="store_true", help="let NaNs in the same places agree")
    add("--signature", action="append", default=[], metavar="NAME",
        help="compare only this one; may be repeated")
    add("--tags", type=_names, default=[], metavar="TAG,...", help="load only this meta graph")
    add("--fetch", type=_names, default=[], metavar="TENSOR,...",
        help="compare these, in place of the signatures or of a GraphDef's unused nodes")
    add("--feed", type=_names, default=[], metavar="TENSOR,...",
        help="with a GraphDef or --fetch: inputs beside the placeholders")


def _format_of(path: str) -> Format:
    with session() as opened:
        kind = opened.recognize(path)
    if kind in (Format.MLIR, Format.BYTECODE):
        raise Problem(f"{path} is MLIR and no model, so TensorFlow cannot run it")
    return kind


def _load(arguments: argparse.Namespace) -> tuple[Model, Model]:
    """The only place that knows formats and runtimes."""
    paths = {"OLD": arguments.old, "NEW": arguments.new}
    kinds = {label: _format_of(path) for label, path in paths.items()}
    if arguments.tags and Format.SAVED_MODEL not in kinds.values():
        raise Problem("--tags applies only to a SavedModel")
    if arguments.feed and not arguments.fetch and Format.SAVED_MODEL in kinds.values():
        raise Problem("with a SavedModel, --feed needs --fetch")
    if (arguments.feed or arguments.fetch) and Format.TFLITE in kinds.values():
        raise Problem("--feed and --fetch do not apply to a .tflite file")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from . import lite_models
    from .tensorflow_models import Choices, Loaded
    choices = Choices(arguments.tags, arguments.feed, arguments.fetch, arguments.timeout)
    loaded: list[Loaded | Model] = []
    for label, path in paths.items():
        try:
            loaded.append(lite_models.load(Path(path)) if kinds[label] is Format.TFLITE
                          else Loaded(Path(path), kinds[label], choices))
        except Problem as problem:
            raise Problem(f"TensorFlow cannot load {label}, {path}: {problem}") from problem
    old, new = loaded
    if isinstance(old, Loaded) and isinstance(new, Loaded):
        return old.model(old if new.is_bare else new), new.model(old)
    return (old.model(old) if isinstance(old, Loaded) else old,
            new.model(new) if isinstance(new, Loaded) else new)


def _compare(arguments: argparse.Namespace) -> Outcome:
    from .comparison import Comparison
    from .inputs import Inputs, read_npz
    from .outputs import Tolerance
    inputs = Inputs(read_npz(arguments.inputs) if arguments.inputs else {}, arguments.seed,
                    arguments.size, arguments.integers_below)
    tolerance = Tolerance(arguments.atol, arguments.rtol, arguments.equal_nan)
    return Comparison(inputs, tolerance, arguments.runs).run(*_load(arguments), arguments.signature)


def run(arguments: argparse.Namespace) -> int:
    try:
        return _STATUS[_compare(arguments)]
    except Error as error:
        print(error, file=sys.stderr)
    except (Problem, MemoryError) as problem:
        print(f"compare: error: {problem}", file=sys.stderr)
    except ImportError as error:
        print(f"compare: error: it needs TensorFlow in this Python: {error}", file=sys.stderr)
    return _STATUS[Outcome.NOT_COMPARED]
