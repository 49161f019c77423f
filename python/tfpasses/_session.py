"""One MLIR context and one model in it, for the length of a public call."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import _capi
from ._capi import Format, Output, ReadOptions, StringRef, ref
from ._diagnostics import Diagnostic, Error, report


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """ctypes would swallow a KeyboardInterrupt in a callback, with what the callback was given."""
    previous = signal.getsignal(signal.SIGINT)
    if not callable(previous) or threading.current_thread() is not threading.main_thread():
        yield
        return
    arrived: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if arrived:
            signal.raise_signal(signal.SIGINT)


def path_ref(path: str | os.PathLike[str]) -> StringRef:
    name = os.fspath(path)
    if "\0" in name:
        raise ValueError(f"the path {name!r} has a NUL")
    # To the library, "-" is a standard stream.
    return ref("./-" if name == "-" else name)


class Session:
    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.format = Format.MLIR
        self._library = library = _capi.library()
        self._cleanup = cleanup
        self._subject = "<input>"
        self._model = None
        registry = library.mlirDialectRegistryCreate()
        library.tfcRegisterDialects(registry)
        self._context = library.mlirContextCreateWithRegistry(registry, True)
        library.mlirDialectRegistryDestroy(registry)
        cleanup.callback(library.mlirContextDestroy, self._context)
        self._handler = _capi.DiagnosticHandler(self._collect)
        library.mlirContextAttachDiagnosticHandler(self._context, self._handler, None, None)

    def _line(self, diagnostic: int) -> str:
        line = Output()
        self._library.tfcDiagnosticPrint(diagnostic, ref(self._subject), line.writer, None)
        return line.text()

    def _collect(self, diagnostic: int, _: object) -> bool:
        library = self._library
        notes = (self._line(library.mlirDiagnosticGetNote(diagnostic, index))
                 for index in range(library.mlirDiagnosticGetNumNotes(diagnostic)))
        self.diagnostics.append(Diagnostic(
            _capi.SEVERITIES[library.mlirDiagnosticGetSeverity(diagnostic)], self._line(diagnostic),
            # The C API cannot turn off this note, which may print a whole function.
            tuple(note for note in notes if "see current operation: " not in note)))
        return True

    def _call(self, function: Any, *arguments: object, complaint: Output | None = None) -> Any:
        """Raises for a null handle or a failed result."""
        with _interrupts_deferred():
            result = function(*arguments)
        if result:
            return result
        if complaint and complaint.text():
            self.diagnostics.append(Diagnostic("error", f"error: {complaint.text().strip()}"))
        raise Error(self.diagnostics)

    def scratch(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tfpasses-")))

    def recognize(self, source: str | bytes) -> Format:
        """`source` is a path, or content."""
        found = ctypes.c_int()
        if isinstance(source, str):
            self._subject = source
        content = StringRef() if isinstance(source, str) else ref(source)
        self._call(self._library.tfcRecognizeFormat, self._context, path_ref(self._subject),
                   content, found)
        return Format(found.value)

    def read(self, source: str | bytes, options: ReadOptions, base_model: StringRef,
             known: Format | None) -> None:
        library, context = self._library, self._context
        self.format = self.recognize(source) if known is None else known
        if self.format is Format.TFLITE and isinstance(source, bytes):
            path = self.scratch() / "model.tflite"
            path.write_bytes(source)
            source = str(path)
        is_path = isinstance(source, str)
        given = path_ref(source) if isinstance(source, str) else ref(source)
        if self.format in (Format.MLIR, Format.BYTECODE):
            if options.tags.length or options.keep.length or options.feed.length:
                raise ValueError("tags, keep and feed apply only to a model, and this is MLIR")
            parse = (library.mlirModuleCreateParseFromFile if is_path
                     else library.mlirModuleCreateParse)
            module = self._call(parse, context, given)
            self._cleanup.callback(library.mlirModuleDestroy, module)
            self._model = self._call(library.tfcModelCreateFromModule, module, base_model, options)
        elif base_model.length:
            raise ValueError("base_model applies only to MLIR")
        else:
            read = library.tfcModelRead if is_path else library.tfcModelParseGraphDef
            self._model = self._call(read, context, given, options)
        self._cleanup.callback(library.tfcModelDestroy, self._model)

    def run(self, pipeline: str) -> None:
        library = self._library
        for index in range(library.tfcModelGetNumGraphs(self._model)):
            complaint = Output()
            self._call(library.tfcModuleRunPipeline, library.tfcModelGetGraph(self._model, index),
                       ref(pipeline), complaint.writer, None, complaint=complaint)

    def write(self, kind: Format, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        library = self._library
        module = library.mlirModuleGetOperation(library.tfcModelGetGraph(self._model, 0))
        is_model = library.mlirOperationGetDiscardableAttributeByName(module, ref("tfc.model"))
        if overwrite:
            self._call(library.tfcModelOverwrite, self._model, path_ref(path))
        elif kind is Format.MLIR and not is_model:
            # As tfc-opt does: only a model needs its locations, which hold the names of nodes.
            text = Output()
            with _interrupts_deferred():
                library.mlirOperationPrint(module, text.writer, None)
            Path(path).write_text(text.text(), encoding="utf-8")
        else:
            self._call(library.tfcModelWrite, self._model, kind, path_ref(path))

    def serialize(self, kind: Format) -> bytes:
        path = self.scratch() / "output"
        self.write(kind, path)
        return path.read_bytes()

    def describe(self, form: str, signature: str) -> str:
        description = Output()
        self._call(self._library.tfcModelDescribe, self._model, _capi.DESCRIPTION_FORMS.index(form),
                   ref(signature), description.writer, None)
        return description.text()


@contextlib.contextmanager
def session(on_diagnostic: Callable[[Diagnostic], object] | None = None) -> Iterator[Session]:
    with contextlib.ExitStack() as cleanup:
        opened = Session(cleanup)
        yield opened
    for diagnostic in opened.diagnostics:
        (on_diagnostic or report)(diagnostic)
