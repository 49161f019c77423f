"""The public functions: what Python's values mean as inputs, and what comes back."""

from __future__ import annotations

import ctypes
import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, TypeVar, Union, overload

from . import _capi
from ._capi import Format, ReadOptions, ref
from ._diagnostics import Diagnostic
from ._session import Session, path_ref, session


class GraphDef(Protocol):
    def SerializeToString(self) -> bytes: ...


class ConcreteFunction(Protocol):
    @property
    def captured_inputs(self) -> Any: ...


FilePath = Union[str, "os.PathLike[str]"]
Source = Union[FilePath, bytes, GraphDef, ConcreteFunction]
Names = Union[str, Iterable[str]]
Emit = Literal[
    "mlir", "bytecode", "graphdef", "graphdef-text", "saved-model", "artifact", "tflite"]
Listener = Callable[[Diagnostic], object]
InMemory = TypeVar("InMemory", bound=Union[bytes, GraphDef, ConcreteFunction])

_EMITTED = {kind.name.lower().replace("_", "-"): kind for kind in Format}
_SUFFIXES = {".mlir": Format.MLIR, ".mlirbc": Format.BYTECODE, ".pb": Format.GRAPHDEF,
             ".pbtxt": Format.GRAPHDEF_TEXT, ".tflite": Format.TFLITE}
# What any MLIR or text GraphDef has, and hardly a path.
_MARKS_TEXT = re.compile(r"[{\n]| @")


class Pass(TypedDict):
    name: str
    summary: str
    anchor: str


def passes() -> list[Pass]:
    """Our passes, by name. MLIR's generic ones, such as `cse`, also work in pipelines."""
    library = _capi.library()
    found = (Pass(name=library.tfcGetPassName(index).read().decode(),
                  summary=library.tfcGetPassSummary(index).read().decode(),
                  anchor=library.tfcGetPassAnchor(index).read().decode())
             for index in range(library.tfcGetNumPasses()))
    return sorted(found, key=lambda entry: entry["name"])


def _joined(names: Names) -> str:
    return names if isinstance(names, str) else ",".join(names)


def _options(tags: Names, keep: Names, feed: Names, op_list: FilePath) -> ReadOptions:
    lists = (ref(_joined(names)) for names in (tags, keep, feed))
    return ReadOptions(ctypes.sizeof(ReadOptions), *lists, path_ref(op_list))


def _is_function(source: object) -> bool:
    # Whoever has a function has imported TensorFlow.
    tf = sys.modules.get("tensorflow")
    return tf is not None and isinstance(source, tf.types.experimental.ConcreteFunction)


def _is_graph_def(source: object) -> bool:
    return getattr(getattr(source, "DESCRIPTOR", None), "name", None) == "GraphDef"


def _read(opened: Session, source: Any, options: ReadOptions, base_model: FilePath = "") -> None:
    known = None
    if _is_graph_def(source):
        source, known = source.SerializeToString(), Format.GRAPHDEF
    elif isinstance(source, os.PathLike):
        source = os.fsdecode(source)
    elif not isinstance(source, (str, bytes)):
        raise TypeError("the source has to be a path, MLIR text, bytes, a GraphDef or a "
                        f"ConcreteFunction, not {type(source).__name__}")
    elif isinstance(source, str) and _MARKS_TEXT.search(source) and not os.path.exists(source):
        source = source.encode()
    opened.read(source, options, path_ref(base_model), known)


@overload
def rewrite(source: Source, pipeline: Names, output: FilePath, *, emit: Emit | None = ...,
            overwrite: bool = ..., base_model: FilePath = ..., tags: Names = ..., keep: Names = ...,
            feed: Names = ..., op_list: FilePath = ...,
            on_diagnostic: Listener | None = ...) -> Path: ...


@overload
def rewrite(source: FilePath, pipeline: Names, *, tags: Names = ..., keep: Names = ...,
            feed: Names = ..., op_list: FilePath = ...,
            on_diagnostic: Listener | None = ...) -> str: ...


@overload
def rewrite(source: InMemory, pipeline: Names, *, keep: Names = ..., feed: Names = ...,
            op_list: FilePath = ..., on_diagnostic: Listener | None = ...) -> InMemory: ...


@overload
def rewrite(source: Source, pipeline: Names, *, emit: Emit, tags: Names = ..., keep: Names = ...,
            feed: Names = ..., op_list: FilePath = ...,
            on_diagnostic: Listener | None = ...) -> Any: ...


def rewrite(source: Any, pipeline: Names, output: FilePath | None = None, *,
            emit: Emit | None = None, overwrite: bool = False, base_model: FilePath = "",
            tags: Names = (), keep: Names = (), feed: Names = (), op_list: FilePath = "",
            on_diagnostic: Listener | None = None) -> Any:
    """Runs `pipeline`, such as "tfc-lower-einsum,cse" or a list of passes, on a copy of `source`.

    With `output` it writes there, and returns that path. Without, a path gives MLIR text, and text,
    bytes, a GraphDef or a ConcreteFunction give their own kind. The other arguments are tfc-opt's
    flags. It raises Error, and hands warnings and remarks to `on_diagnostic` if there is one.
    """
    if emit is not None and emit not in _EMITTED:
        raise ValueError(f"emit takes {', '.join(_EMITTED)}, not {emit!r}")
    if output is None and (emit == "saved-model" or overwrite or base_model):
        raise ValueError("a SavedModel, overwrite and base_model need an output")
    kind = _EMITTED[emit] if emit else _SUFFIXES.get(Path(output or "").suffix)
    with session(on_diagnostic) as opened:
        call = None
        if _is_function(source):
            from . import _functions
            if output is None and kind is None:
                call = _functions.Call(source)
                source = call.graph_def
            elif kind in (None, Format.SAVED_MODEL):
                source = _functions.save(source, opened.scratch())
            else:
                source = _functions.freeze(source)
        _read(opened, source, _options(tags, keep, feed, op_list), base_model)
        if kind is None and base_model:
            kind = Format.SAVED_MODEL
        elif kind is None:
            is_file = isinstance(source, os.PathLike) or (
                isinstance(source, str) and os.path.exists(source))
            kind = Format.MLIR if is_file and output is None else opened.format
        if (overwrite or base_model) and kind is not Format.SAVED_MODEL:
            raise ValueError("overwrite and base_model apply only to a SavedModel as output")
        opened.run(_joined(pipeline))
        if output is not None:
            opened.write(kind, output, overwrite)
            return Path(output)
        content = opened.serialize(kind)
        if emit is None and _is_graph_def(source):
            graph_def = type(source).FromString(content)
            return call.with_graph(graph_def) if call else graph_def
        is_text = kind in (Format.MLIR, Format.GRAPHDEF_TEXT)
        return content.decode() if is_text and (emit or not isinstance(source, bytes)) else content


@overload
def describe(source: Source, *, form: Literal["json"] = ..., signature: str = ...,
             tags: Names = ..., op_list: FilePath = ...,
             on_diagnostic: Listener | None = ...) -> dict[str, Any]: ...


@overload
def describe(source: Source, *, form: Literal["text", "dot"], signature: str = ...,
             tags: Names = ..., op_list: FilePath = ...,
             on_diagnostic: Listener | None = ...) -> str: ...


def describe(source: Any, *, form: str = "json", signature: str = "", tags: Names = (),
             op_list: FilePath = "", on_diagnostic: Listener | None = None) -> Any:
    """What `tfc-opt --tfc-describe` says of `source`: its JSON as data, or another form as text."""
    if form not in _capi.DESCRIPTION_FORMS:
        raise ValueError(f"form takes {', '.join(_capi.DESCRIPTION_FORMS)}, not {form!r}")
    with session(on_diagnostic) as opened:
        if _is_function(source):
            from . import _functions
            source = _functions.Call(source).graph_def
        _read(opened, source, _options(tags, (), (), op_list))
        description = opened.describe(form, signature)
    return json.loads(description) if form == "json" else description
