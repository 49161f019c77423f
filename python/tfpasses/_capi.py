"""The declarations of tfpasses.h, and of the parts of MLIR's C API that the package calls."""

from __future__ import annotations

import ctypes
import enum
import functools
import os
from ctypes import POINTER, c_bool, c_int, c_int8, c_size_t, c_ssize_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

NATIVE = Path(__file__).parent / "native"


class Format(enum.IntEnum):
    MLIR = 0
    BYTECODE = 1
    GRAPHDEF = 2
    GRAPHDEF_TEXT = 3
    SAVED_MODEL = 4
    ARTIFACT = 5
    TFLITE = 6


DESCRIPTION_FORMS = ("text", "json", "dot")
SEVERITIES = ("error", "warning", "note", "remark")


class StringRef(ctypes.Structure):
    _fields_ = [("data", POINTER(ctypes.c_char)), ("length", c_size_t)]

    def read(self) -> bytes:
        content: bytes = self.data[:self.length]
        return content


def ref(text: str | bytes) -> StringRef:
    """The result keeps its bytes alive, and they end in a NUL as MLIR's parser needs."""
    data = os.fsencode(text)
    return StringRef(ctypes.cast(ctypes.c_char_p(data), POINTER(ctypes.c_char)), len(data))


class ReadOptions(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("tags", StringRef), ("keep", StringRef), ("feed", StringRef),
                ("opList", StringRef)]


# A struct of one pointer or one integer is passed as that member is, and a callback of ctypes
# can return no struct.
Handle = c_void_p
Result = c_int8
Writer = ctypes.CFUNCTYPE(None, StringRef, c_void_p)
DiagnosticHandler = ctypes.CFUNCTYPE(Result, Handle, c_void_p)

# The result, then the parameters.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "mlirContextAttachDiagnosticHandler": (c_uint64, Handle, DiagnosticHandler, c_void_p, c_void_p),
    "mlirContextCreateWithRegistry": (Handle, Handle, c_bool),
    "mlirContextDestroy": (None, Handle),
    "mlirDiagnosticGetNote": (Handle, Handle, c_ssize_t),
    "mlirDiagnosticGetNumNotes": (c_ssize_t, Handle),
    "mlirDiagnosticGetSeverity": (c_int, Handle),
    "mlirDialectRegistryCreate": (Handle,),
    "mlirDialectRegistryDestroy": (None, Handle),
    "mlirModuleCreateParse": (Handle, Handle, StringRef),
    "mlirModuleCreateParseFromFile": (Handle, Handle, StringRef),
    "mlirModuleDestroy": (None, Handle),
    "mlirModuleGetOperation": (Handle, Handle),
    "mlirOperationGetDiscardableAttributeByName": (Handle, Handle, StringRef),
    "mlirOperationPrint": (None, Handle, Writer, c_void_p),
    "tfcDiagnosticPrint": (None, Handle, StringRef, Writer, c_void_p),
    "tfcGetNumPasses": (c_ssize_t,),
    "tfcGetPassAnchor": (StringRef, c_ssize_t),
    "tfcGetPassName": (StringRef, c_ssize_t),
    "tfcGetPassSummary": (StringRef, c_ssize_t),
    "tfcModelCreateFromModule": (Handle, Handle, StringRef, POINTER(ReadOptions)),
    "tfcModelDescribe": (Result, Handle, c_int, StringRef, Writer, c_void_p),
    "tfcModelDestroy": (None, Handle),
    "tfcModelGetGraph": (Handle, Handle, c_ssize_t),
    "tfcModelGetNumGraphs": (c_ssize_t, Handle),
    "tfcModelOverwrite": (Result, Handle, StringRef),
    "tfcModelParseGraphDef": (Handle, Handle, StringRef, POINTER(ReadOptions)),
    "tfcModelRead": (Handle, Handle, StringRef, POINTER(ReadOptions)),
    "tfcModelWrite": (Result, Handle, c_int, StringRef),
    "tfcModuleRunPipeline": (Result, Handle, StringRef, Writer, c_void_p),
    "tfcRecognizeFormat": (Result, Handle, StringRef, StringRef, POINTER(c_int)),
    "tfcRegisterDialects": (None, Handle),
}


@functools.lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(os.environ.get("TFPASSES_LIBRARY") or str(NATIVE / "libtfpasses.so"))
    for name, (result, *parameters) in _PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded


class Output:
    """Collects what the library hands to `writer`."""

    def __init__(self) -> None:
        pieces = self._pieces = bytearray()
        self.writer = Writer(lambda piece, _: pieces.extend(piece.read()))

    def text(self) -> str:
        return self._pieces.decode(errors="backslashreplace")
