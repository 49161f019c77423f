"""Fails if a rewritten model has lost anything: same_model.py BEFORE AFTER.

Both are folders of SavedModels, or binary GraphDefs. What may differ is the order of nodes,
functions, map entries and control inputs, `:0` on an input, further attributes, the encoding of
tensors, `_output_shapes`, debug info and the list of ops.
"""

import math
import sys
from pathlib import Path

from wire import parse, part, parts, take_varint


def content(data: int | bytes) -> str:
    """The same for messages that differ in the order of fields, or in spelling out empty ones."""
    if isinstance(data, int):
        return str(data)
    try:
        return str(sorted(f"{n}:{content(v)}" for n, v in parse(data) if v)).replace("'", "")
    except LookupError:
        return data.hex()


def rest(data: bytes, *skipped: int) -> list[tuple[int, str]]:
    return sorted((n, content(v)) for n, v in parse(data) if n not in skipped and v)


def same(before: object, after: object, where: object) -> None:
    if before != after:
        sys.exit(f"{where!r}: {before!r} became {after!r}")


def elements(tensor: bytes) -> object:
    """The values of f32, i32, i64 and string tensors. Of others, None."""
    dtype, packed = dict(parse(tensor))[1], part(tensor, 4)
    count = math.prod(int(dict(parse(dim)).get(1, 0)) for dim in parts(part(tensor, 2), 2))
    if dtype == 7:
        return b"".join(parts(tensor, 8)) or packed[count:]
    if dtype not in (1, 3, 9):
        return None
    size, listed = (8 if dtype == 9 else 4), part(tensor, {1: 5, 3: 7, 9: 10}[int(dtype)])
    while listed and dtype != 1:
        number, at = take_varint(listed, 0)
        packed, listed = packed + number.to_bytes(8, "little")[:size], listed[at:]
    packed = packed + listed or bytes(size)
    while packed[-size:] == packed[-2 * size:-size]:
        packed = packed[:-size]
    return packed if count else b""


def attribute(value: bytes) -> object:
    tensor = part(value, 8)
    if tensor:
        return dict(parse(tensor))[1], content(part(tensor, 2)), elements(tensor)
    return content(value) if part(value, 10) else value


def inputs(node: bytes) -> object:
    names = parts(node, 3)
    return ([n.removesuffix(b":0") for n in names if not n.startswith(b"^")],
            {n for n in names if n.startswith(b"^")})


def by_name(messages: list[bytes], *path: int) -> dict[bytes, bytes]:
    return {part(message, *path): message for message in messages}


def compare_nodes(before: list[bytes], after: list[bytes]) -> None:
    old, new = by_name(before, 1), by_name(after, 1)
    same(sorted(old), sorted(new), "nodes")
    for name, node in old.items():
        same(rest(node, 3, 5, 6), rest(new[name], 3, 5, 6), name)
        same(inputs(node), inputs(new[name]), name)
        attributes = by_name(parts(new[name], 5), 1)
        for key, entry in by_name(parts(node, 5), 1).items():
            if key != b"_output_shapes":
                same(attribute(part(entry, 2)), attribute(part(attributes[key], 2)), (name, key))


def compare_graphs(before: bytes, after: bytes) -> None:
    same(rest(before, 1, 2, 5), rest(after, 1, 2, 5), "graph")
    compare_nodes(parts(before, 1), parts(after, 1))
    same(rest(part(before, 2), 1), rest(part(after, 2), 1), "library")
    old, new = (by_name(parts(part(graph, 2), 1), 1, 1) for graph in (before, after))
    same(sorted(old), sorted(new), "functions")
    for name, function in old.items():
        same(rest(function, 3), rest(new[name], 3), name)
        same(part(function, 1), part(new[name], 1), name)
        compare_nodes(parts(function, 3), parts(new[name], 3))


def other_files(folder: Path) -> dict[Path, bytes | None]:
    return {path.relative_to(folder): path.read_bytes() if path.is_file() else None
            for path in folder.rglob("*") if path.name not in ("saved_model.pb", "fingerprint.pb")}


def compare_models(before: Path, after: Path) -> None:
    same(other_files(before), other_files(after), "files")
    old, new = ((folder / "saved_model.pb").read_bytes() for folder in (before, after))
    same(rest(old, 2), rest(new, 2), "model")
    for was, now in zip(parts(old, 2), parts(new, 2), strict=True):
        same(rest(was, 1, 2), rest(now, 1, 2), "meta graph")
        same(rest(part(was, 1), 2, 7), rest(part(now, 1), 2, 7), "meta info")
        compare_graphs(part(was, 2), part(now, 2))


first, second = map(Path, sys.argv[1:])
if first.is_dir():
    compare_models(first, second)
else:
    compare_graphs(first.read_bytes(), second.read_bytes())
