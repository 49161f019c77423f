"""Sessions of TensorFlow's C API, which loads a SavedModel as TensorFlow Serving does."""

import ctypes
import functools
import sys
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from models import TAG
from programs import Array, Failure, Tensors

P = c_void_p
PROTOTYPES: dict[str, tuple[Any, ...]] = {  # The result, then the parameters.
    "NewStatus": (P,), "GetCode": (c_int, P), "Message": (c_char_p, P), "DeleteStatus": (None, P),
    "NewGraph": (P,), "GraphOperationByName": (P, P, P), "DeleteGraph": (None, P),
    "NewSessionOptions": (P,), "SetConfig": (None, P, P, c_size_t, P),
    "DeleteSessionOptions": (None, P),
    "NewBufferFromString": (P, P, c_size_t), "DeleteBuffer": (None, P),
    "NewImportGraphDefOptions": (P,), "GraphImportGraphDef": (None, P, P, P, P),
    "DeleteImportGraphDefOptions": (None, P),
    "NewSession": (P, P, P, P), "LoadSessionFromSavedModel": (P, P, P, P, P, c_int, P, P, P),
    "SessionRun": (None, P, P, P, P, c_int, P, P, c_int, P, c_int, P, P),
    "CloseSession": (None, P, P), "DeleteSession": (None, P, P),
    "AllocateTensor": (P, c_int, P, c_int, c_size_t), "TensorType": (c_int, P),
    "NumDims": (c_int, P), "Dim": (c_int64, P, c_int), "TensorData": (P, P),
    "TensorByteSize": (c_size_t, P), "DeleteTensor": (None, P),
}


class Port(ctypes.Structure):
    _fields_ = [("operation", c_void_p), ("index", c_int)]


@functools.cache
def api() -> Any:
    folders = (Path(tf.__file__).parent, Path(sys.prefix, "lib"))  # Of pip, and of conda.
    path = next(path for folder in folders for path in folder.glob("libtensorflow_cc.so*"))
    library = ctypes.CDLL(str(path))
    for name, (result, *parameters) in PROTOTYPES.items():
        function = library[f"TF_{name}"]
        function.restype, function.argtypes = result, parameters
        setattr(library, name, function)
    return library


@functools.cache
def configuration(optimize: bool) -> bytes:
    config = tf.compat.v1.ConfigProto()
    if not optimize:
        config.inter_op_parallelism_threads = -1  # The caller's thread, so that runs repeat.
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    return bytes(config.SerializeToString())


@functools.cache
def to_enum(dtype: Any) -> int:
    return int(tf.as_dtype(dtype).as_datatype_enum)


@functools.cache
def from_enum(number: int) -> Any:
    return tf.as_dtype(number).as_numpy_dtype


def to_tensor(array: Array) -> Any:
    tensor = api().AllocateTensor(to_enum(array.dtype), (c_int64 * array.ndim)(*array.shape),
                                  array.ndim, array.nbytes)
    ctypes.memmove(api().TensorData(tensor), array.tobytes(), array.nbytes)
    return tensor


def take_array(tensor: Any) -> Array:
    c = api()
    data = ctypes.string_at(c.TensorData(tensor), c.TensorByteSize(tensor))
    shape = [c.Dim(tensor, i) for i in range(c.NumDims(tensor))]
    array = np.frombuffer(data, from_enum(c.TensorType(tensor))).reshape(shape)
    c.DeleteTensor(tensor)
    return array


class Session:
    def __init__(self, path: Path, optimize: bool) -> None:
        c, config = api(), configuration(optimize)
        self.status, self.graph, options = c.NewStatus(), c.NewGraph(), c.NewSessionOptions()
        self.checked(c.SetConfig, options, config, len(config))
        if path.is_dir():
            self.session = self.checked(c.LoadSessionFromSavedModel, options, None, bytes(path),
                                        (c_char_p * 1)(TAG.encode()), 1, self.graph, None)
        else:
            data = path.read_bytes()
            buffer, importing = c.NewBufferFromString(data, len(data)), c.NewImportGraphDefOptions()
            self.checked(c.GraphImportGraphDef, self.graph, buffer, importing)
            c.DeleteBuffer(buffer)
            c.DeleteImportGraphDefOptions(importing)
            self.session = self.checked(c.NewSession, self.graph, options)
        c.DeleteSessionOptions(options)

    def close(self) -> None:
        api().CloseSession(self.session, self.status)
        api().DeleteSession(self.session, self.status)
        api().DeleteGraph(self.graph)
        api().DeleteStatus(self.status)

    def checked(self, function: Any, *arguments: Any) -> Any:
        result = function(*arguments, self.status)
        if api().GetCode(self.status):
            raise Failure(api().Message(self.status).decode(errors="replace"))
        return result

    def ports(self, names: list[str]) -> Any:
        ports = (Port * len(names))()
        for port, name in zip(ports, names):
            node, _, index = name.partition(":")
            port.operation = api().GraphOperationByName(self.graph, node.encode())
            port.index = int(index or 0)
            if not port.operation:
                raise Failure(f"there is no node '{node}'")
        return ports

    def run(self, feeds: Tensors, fetches: list[str]) -> Tensors:
        if not fetches:
            return {}
        inputs = (P * len(feeds))(*map(to_tensor, feeds.values()))
        outputs = (P * len(fetches))()
        try:
            self.checked(api().SessionRun, self.session, None, self.ports(list(feeds)), inputs,
                         len(feeds), self.ports(fetches), outputs, len(fetches), None, 0, None)
        finally:
            for tensor in inputs:
                api().DeleteTensor(tensor)
        return dict(zip(fetches, map(take_array, outputs)))
