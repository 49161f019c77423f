"""TensorFlow's own TFLite importer, exporter and passes. Python offers only the import, so this
calls its library by its symbols. It needs TensorFlow 2.19.1 from conda-forge on x86-64, and `nm`.
"""

import ctypes
import os
import re
import subprocess
import sys
from ctypes import c_uint64 as Word
from pathlib import Path
from typing import Any

LIBRARY = Path(sys.prefix, "lib/libtensorflow_cc.so").resolve()
SYMBOLS = {  # Each is the start of a mangled name.
    "cse": "4mlir13createCSEPassEv",
    "tfl-prepare-quantize-dynamic-range": "4mlir3TFL37CreatePrepareDynamicRangeQuantizePassEv",
    "tfl-quantize": "4mlir3TFL25CreateDefaultQuantizePassEv",
    "tfl-post-quantize": "4mlir3TFL22CreatePostQuantizePassEv",
    "tfl-optimize-op-order": "4mlir3TFL25CreateOptimizeOpOrderPassEv",
    "context": "4mlir11MLIRContextC1ENS0_9Threading",
    "ops": "4mlir11MLIRContext23getRegisteredOperationsEv",
    "location": "4mlir10UnknownLoc3getE",
    "string": "K4mlir10StringAttr8getValueEv",
    "import": "6tflite16FlatBufferToMlirE",
    "export": "6tflite33MlirToFlatBufferTranslateFunctionE",
    "runtime": "6tflite30FindMinimumRuntimeVersionForOpB",
    "parse": "10tensorflow21DeserializeMlirModuleE",
    "manager": "4mlir11PassManagerC1EPNS_11MLIRContextE",
    "options": "4mlir4Pass17initializeOptionsE",
    "add": "4mlir13OpPassManager7addPassE",
    "run": "4mlir11PassManager3runE",
}
EMPTY_MODEL = b"\x10\0\0\0TFL3\x06\0\x08\0\x04\0\0\0\x08\0\0\0\x03\0\0\0"


class Span(ctypes.Structure):
    _fields_ = (("data", Word), ("size", Word))


def offsets() -> dict[str, int]:
    """Where each symbol lies in the library."""
    table = subprocess.check_output(["nm", "-p", LIBRARY], text=True)
    rows = re.findall(rf"(?m)^(\w+) [TtW] _ZN({'|'.join(SYMBOLS.values())})\w*$", table)
    addresses = {start: int(address, 16) for address, start in rows}
    return {name: addresses[start] for name, start in SYMBOLS.items()}


def room() -> Any:
    """Zeroed memory, enough for any object built here. It is also an empty std::vector."""
    return (Word * 512)()


def string_at(address: int) -> bytes:
    span = Span.from_address(address)
    return ctypes.string_at(span.data, span.size)


class Lite:
    """One MLIR context. A module is an address. A failure raises ValueError."""

    def __init__(self) -> None:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        self.library, self.offsets = ctypes.CDLL(str(LIBRARY)), offsets()
        self.base = Word.from_address(self.library._handle).value
        self.context = room()
        self.call("context", self.context, 0)
        self.read(EMPTY_MODEL)  # Loads the dialects.

    def call(self, name: str, *arguments: Any, result: Any = Word) -> Any:
        function = ctypes.CFUNCTYPE(result)(self.base + self.offsets[name])
        return function(*(Word(a) if isinstance(a, int) else a for a in arguments))

    def succeed(self, name: str, *arguments: Any) -> None:
        if not self.call(name, *arguments, result=ctypes.c_bool):
            raise ValueError(f"{name} failed")

    def read(self, data: bytes) -> int:
        """A .tflite file or MLIR text."""
        module, status = room(), room()
        if data[4:8] == b"TFL3":
            place = self.call("location", self.context)
            self.call(
                "import", module, len(data), data, self.context, place, 0, room(), room(), 0, 1)
        else:
            self.call("parse", status, data, len(data), self.context, module)
        if not module[0]:
            raise ValueError(string_at(status[0] + 8).decode() if status[0] else "import failed")
        return int(module[0])

    def run(self, module: int, name: str, options: str = "") -> None:
        manager, owner = room(), room()
        complain = ctypes.CFUNCTYPE(ctypes.c_bool)(lambda: False)
        self.call("manager", manager, self.context, b"builtin.module", 14, 0)
        self.call(name, owner)
        self.succeed("options", owner[0], options.encode(), len(options), complain, 0)
        self.call("add", manager, owner)
        self.succeed("run", manager, module)

    def write(self, module: int) -> bytes:
        options, result = room(), room()
        result[0] = ctypes.addressof(result) + 16  # An empty std::string.
        flags = b"\x50\x01\xd8\x01\x01"  # Custom and Flex ops are allowed.
        self.library._ZN6tflite14ConverterFlagsC1EPN6google8protobuf5ArenaE(options, None)
        self.library._ZN6google8protobuf11MessageLite14ParseFromArrayEPKvi(
            options, flags, len(flags))
        self.succeed("export", module, options, result, 0)
        return string_at(ctypes.addressof(result))

    def ops(self) -> dict[str, list[str]]:
        """Each tfl op with its inherent attributes."""

        def text(holder: int) -> str:
            span = self.call("string", holder, result=Span)
            return ctypes.string_at(span.data, span.size).decode()

        listed, found = self.call("ops", self.context, result=Span), {}
        for op in (Word * listed.size).from_address(listed.data):
            names = Span.from_address(op + 96)
            found[text(op + 8)] = [text(names.data + 8 * i) for i in range(names.size)]
        return {name: attrs for name, attrs in found.items() if name.startswith("tfl.")}

    def runtime(self, code: int, version: int) -> str:
        """The first that has this version of a builtin, or nothing."""
        self.call("runtime", result := room(), code, version)
        return string_at(ctypes.addressof(result)).decode()
