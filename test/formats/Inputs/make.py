"""Writes an input that TensorFlow would not to stdout: make.py KIND [ARGUMENT]."""

import sys
from pathlib import Path

from wire import field, parse, part

kind, argument = sys.argv[1], sys.argv[-1]


def extend(message: bytes, path: list[int], extra: bytes) -> bytes:
    """Appends `extra` to the first message at the end of `path`."""
    if not path:
        return message + extra
    fields = parse(message)
    at, inner = next((i, v) for i, (n, v) in enumerate(fields) if n == path[0])
    assert isinstance(inner, bytes)
    fields[at] = (path[0], extend(inner, path[1:], extra))
    return b"".join(field(n, v) for n, v in fields)


if kind == "newer":  # A SavedModel with an unknown field in each kind of message.
    output = Path(argument).read_bytes()
    for name, path in {"model": [], "meta": [2], "graph": [2, 2], "node": [2, 2, 1],
                       "library": [2, 2, 2], "function": [2, 2, 2, 1], "opdef": [2, 2, 2, 1, 1],
                       "body": [2, 2, 2, 1, 3], "versions": [2, 2, 4], "objects": [2, 7]}.items():
        output = extend(output, path, field(900, b"newer-" + name.encode()))
elif kind == "meta-graph":
    output = part(Path(argument).read_bytes(), 2)
elif kind == "nested":  # A graph with full types within each other.
    output = b""
    for _ in range(int(argument) - 1):
        output = field(2, output)
    output = field(1, field(1, b"a") + field(2, b"NoOp") + field(7, output))
elif kind == "nested-text":
    depth = int(argument) - 1
    output = b'node { name: "a" op: "NoOp" experimental_type {' + b"args {" * depth
    output += b"}" * (depth + 2)
elif kind == "chain":  # Each node needs the next one in the file.
    count = int(argument)
    output = b"".join(
        field(1, field(1, b"n%d" % i) + field(2, b"NoOp")
              + (field(3, b"^n%d" % (i + 1)) if i + 1 < count else b"")) for i in range(count))
elif kind == "diamonds":  # A SavedModel whose one constant is at the end of 2^N paths.
    levels = int(argument)
    objects = "".join(
        f"nodes {{ user_object {{}} children {{ node_id: {i + 1} local_name: 'a' }} "
        f"children {{ node_id: {i + 1} local_name: 'b' }} }}" for i in range(levels))
    output = f"""meta_graphs {{ meta_info_def {{ tags: "serve" }}
      graph_def {{ node {{ name: "c" op: "Const" attr {{ key: "dtype" value {{ type: DT_INT32 }} }}
        attr {{ key: "value" value {{ tensor {{ dtype: DT_INT32 }} }} }} }} }}
      object_graph_def {{ {objects} nodes {{ constant {{ operation: "c" }} }} }} }}""".encode()
elif kind == "heavy":  # MLIR with N constants that share one value of 1 MiB.
    tensor = "tensor<1048576xi8>"
    output = "\n".join([
        f'#value = dense<"0x{"0102" * (1 << 19)}"> : {tensor}', "func.func @main() {",
        *(f'%{i} = "tf.Const"() {{value = #value}} : () -> {tensor} loc("c{i}")'
          for i in range(int(argument))), "return }"]).encode()
sys.stdout.buffer.write(output)
