"""SavedModels and GraphDefs, run in a session on the CPU as TensorFlow Serving runs them."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from google.protobuf import text_format  # type: ignore[import]
from tensorflow.core.protobuf import saved_model_pb2

from .._capi import Format
from .model import Array, Input, Model, Problem, Signature

v1 = tf.compat.v1
# Its advice is for those who write models.
tf.get_logger().setLevel("ERROR")


class Choices(NamedTuple):
    tags: Sequence[str]
    feed: Sequence[str]
    fetch: Sequence[str]
    timeout: float


class Interface(NamedTuple):
    """The tensors behind a signature's names, and the TensorInfo that declares an input."""

    inputs: Mapping[str, str]
    outputs: Mapping[str, str]
    declared: Mapping[str, Any]


@contextlib.contextmanager
def _as_problem() -> Iterator[None]:
    try:
        yield
    except tf.errors.DeadlineExceededError as error:
        raise Problem("it takes longer than --timeout") from error
    except tf.errors.OpError as error:
        # The cause is the last paragraph, after any stack traces of the model's author.
        text = re.sub(r"(?s)^.*(?:\nNode: [^\n]*|Detected at node[^\n]*)\n", "", error.message)
        raise Problem(" ".join(text.split())[:400]) from error
    except Exception as error:  # TensorFlow's loaders raise many kinds.
        raise Problem(" ".join(str(error).split())[:400]) from error


def _parse(path: Path, message: Any, is_text: bool) -> Any:
    content = path.read_bytes()
    return text_format.Parse(content, message) if is_text else message.FromString(content)


def _tensor_name(name: str) -> str:
    return name if ":" in name else f"{name}:0"


def _parts(infos: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """The name, the tensor and the TensorInfo of each, with composite tensors taken apart."""
    for name, info in infos.items():
        if info.HasField("coo_sparse"):
            for part in ("indices", "values", "dense_shape"):
                yield f"{name}.{part}", getattr(info.coo_sparse, f"{part}_tensor_name"), info
        elif info.HasField("composite_tensor"):
            for index, component in enumerate(info.composite_tensor.components):
                yield f"{name}.{index}", component.name, info
        else:
            yield name, _tensor_name(info.name), info


def _interface_of(signature: Any) -> Interface:
    inputs = list(_parts(signature.inputs))
    return Interface({name: tensor for name, tensor, _ in inputs},
                     {name: tensor for name, tensor, _ in _parts(signature.outputs)},
                     {name: info for name, _, info in inputs})


def _interface_of_graph(graph: Any, choices: Choices) -> Interface:
    """What is fetched, or else what nothing uses, and the placeholders that it needs."""
    outputs = {name: graph.get_tensor_by_name(_tensor_name(name)).name
               for name in choices.fetch} or {
        tensor.name.removesuffix(":0"): tensor.name for op in graph.get_operations()
        if not any(each.consumers() for each in op.outputs) for tensor in op.outputs}
    inputs = {name: _tensor_name(name) for name in choices.feed}
    fed = {graph.get_tensor_by_name(name).name for name in inputs.values()}
    pending = [graph.get_tensor_by_name(name).op for name in outputs.values()]
    seen = set()
    while pending:
        op = pending.pop()
        if op in seen:
            continue
        seen.add(op)
        if op.type in ("Placeholder", "PlaceholderV2") and op.outputs[0].name not in fed:
            inputs[op.name] = op.outputs[0].name
        pending += [tensor.op for tensor in op.inputs if tensor.name not in fed] + op.control_inputs
    return Interface(inputs, outputs, {})


def _input(graph: Any, name: str, info: Any) -> Input:
    with _as_problem():
        tensor = graph.get_tensor_by_name(name)
    shape, is_component = tensor.shape, info is not None and not info.name
    if shape.rank is None and info is not None and not is_component:
        shape = tf.TensorShape(info.tensor_shape)
    if not tensor.dtype.is_numpy_compatible:
        raise Problem(f"'{tensor.name}' is a {tensor.dtype.name}, which cannot be fed")
    return Input(np.dtype(tensor.dtype.as_numpy_dtype),
                 None if shape.rank is None else tuple(shape.as_list()), is_component)


def _run(session: Any, interface: Interface, timeout: float,
         values: Mapping[str, Array]) -> dict[str, Array]:
    with _as_problem():
        for name in interface.outputs.values():
            dtype = session.graph.get_tensor_by_name(name).dtype
            if not dtype.is_numpy_compatible:
                raise Problem(f"'{name}' is a {dtype.name}, which has no values to compare")
        results = session.run(
            dict(interface.outputs), {interface.inputs[name]: values[name] for name in values},
            v1.RunOptions(timeout_in_ms=max(1, round(timeout * 1000))))
    # An array of numpy's own strings would lose trailing NULs.
    return {name: np.asarray(result, object if isinstance(result, bytes) else None)
            for name, result in results.items()}


class Loaded:
    """A session for each signature's graph. A GraphDef has one, and no signatures of its own."""

    def __init__(self, path: Path, kind: Format, choices: Choices) -> None:
        self.choices = choices
        self.is_bare = kind is not Format.SAVED_MODEL
        self.interfaces: dict[str, Interface] = {}
        self.sessions: dict[str, Any] = {}
        with _as_problem():
            if self.is_bare:
                self._load_graph(path, kind is Format.GRAPHDEF_TEXT)
            else:
                self._load_saved_model(path if path.is_dir() else path.parent)

    def _open(self) -> Any:
        config = v1.ConfigProto(device_count={"GPU": 0}, allow_soft_placement=True)
        return v1.Session(graph=tf.Graph(), config=config)

    def _load_graph(self, path: Path, is_text: bool) -> None:
        self.session = self._open()
        with self.session.graph.as_default():
            tf.graph_util.import_graph_def(_parse(path, v1.GraphDef(), is_text), name="")
        self.interfaces["graph"] = _interface_of_graph(self.session.graph, self.choices)

    def _load_saved_model(self, folder: Path) -> None:
        is_text = not (folder / "saved_model.pb").exists()
        saved = _parse(folder / ("saved_model.pbtxt" if is_text else "saved_model.pb"),
                       saved_model_pb2.SavedModel(), is_text)
        present = [sorted(meta.meta_info_def.tags) for meta in saved.meta_graphs]
        chosen = [list(self.choices.tags)] if self.choices.tags else present
        for tags in chosen:
            session = self._open()
            with session.graph.as_default():
                meta = v1.saved_model.load(session, tags, str(folder))
            # These name the ops that initialize and train, which callers never ask for.
            interfaces = {key: _interface_of(signature)
                          for key, signature in meta.signature_def.items()
                          if not key.startswith("__saved_model_")}
            if self.choices.fetch:
                interfaces = {"graph": _interface_of_graph(session.graph, self.choices)}
            prefix = f"{','.join(tags)}/" if len(chosen) > 1 else ""
            for key, interface in interfaces.items():
                self.interfaces[prefix + key], self.sessions[prefix + key] = interface, session

    def _signature(self, session: Any, interface: Interface) -> Signature:
        inputs = {name: _input(session.graph, tensor, interface.declared.get(name))
                  for name, tensor in interface.inputs.items()}
        return Signature(inputs, functools.partial(_run, session, interface, self.choices.timeout))

    def model(self, other: Loaded) -> Model:
        """A GraphDef is run by those names of `other` that it has, since it has no signatures."""
        if not self.is_bare:
            return {key: self._signature(self.sessions[key], interface)
                    for key, interface in self.interfaces.items()}
        present = {each.name for op in self.session.graph.get_operations() for each in op.outputs}

        def found(tensors: Mapping[str, str]) -> dict[str, str]:
            return {name: tensor for name, tensor in tensors.items() if tensor in present}

        return {key: self._signature(self.session, Interface(found(ins), found(outs), declared))
                for key, (ins, outs, declared) in other.interfaces.items()}
