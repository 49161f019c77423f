"""Digests of all that each program of a model can run, so that no version of one runs twice."""

import hashlib
from typing import Any

from programs import Program


def functions_named(node: Any) -> list[str]:
    """May hold names that are no function's."""
    names = [node.op]
    for value in node.attr.values():
        if value.HasField("func"):
            names.append(value.func.name)
        elif value.HasField("list"):
            names += [function.name for function in value.list.func]
    return names


class Fingerprints:
    """Serves the versions of one model, which have most of their parts in common."""

    def __init__(self) -> None:
        self.callees: dict[bytes, list[str]] = {}

    def of(self, meta: Any, programs: list[Program]) -> list[bytes]:
        nodes = {node.name: node for node in meta.graph_def.node}
        functions = {f.signature.name: f for f in meta.graph_def.library.function}

        def absorb(digest: Any, message: Any, body: Any) -> list[str]:
            data = message.SerializeToString(deterministic=True)
            digest.update(data)
            if data not in self.callees:
                self.callees[data] = sorted({name for n in body for name in functions_named(n)})
            return self.callees[data]

        def closure(digest: Any, tensors: list[str], called: list[str]) -> bytes:
            unseen_nodes, unseen_functions = dict(nodes), dict(functions)
            for tensor in tensors:
                if node := unseen_nodes.pop(tensor.lstrip("^").partition(":")[0], None):
                    called += absorb(digest, node, [node])
                    tensors += node.input
            for name in called:
                if function := unseen_functions.pop(name, None):
                    called += absorb(digest, function, function.node_def)
            return bytes(digest.digest())

        restoring = closure(hashlib.sha256(), [meta.saver_def.restore_op_name], [])
        found = []
        for program in programs:
            signature = meta.signature_def[program.name]
            infos = (signature.inputs, signature.outputs,
                     meta.signature_def[program.state_signature].outputs)
            tensors = [each[key].name for each in infos for key in sorted(each)]
            digest = hashlib.sha256(restoring + " ".join(tensors).encode())
            found.append(closure(digest, tensors, [program.entry_function]))
        return found
