"""Writes and reads .tflite files as dictionaries, valid or not. It shares only the generated
tables with the product. A union is a pair of its table's name and its fields."""

import re
import struct
from pathlib import Path

SOURCE = (Path(__file__).resolve().parents[3] / "lib/format/lite/schema.gen.c").read_text()
CODES = dict(Bool="?", Int8="b", UInt8="B", UInt16="H", Int32="i", UInt32="I", Int64="q",
             UInt64="Q", Float="f")
FIELDS = iter(re.findall(
    r'{"(\w+)", (\d+), kTfcLite(\w+), (\w+), -?\d+(?:, .table = lite_(\w+))?', SOURCE))
TABLES = {name: {field[0]: field[1:] for _, field in zip(range(int(count or 0)), FIELDS)}
          for name, count in re.findall(r'^{"([A-Z]\w+)"(?:, lite_\w+, (\d+))?},', SOURCE, re.M)}
UNIONS = {name: ["", *re.findall(r"lite_(\w+)", listed)]
          for name, listed in re.findall(r"TfcLiteEnum (\w+) = .*\.tables(.*)", SOURCE)}
BUILTINS = re.findall(r'^{"([A-Z_0-9]+)", "', SOURCE, re.M)


def members(field):
    return UNIONS[{"builtin_options": "BuiltinOptions", "builtin_options_2": "BuiltinOptions2",
                   "details": "QuantizationDetails"}.get(field, "SparseIndexVector")]


def encode(model):
    """A key that is a number is a slot for a byte. A part that is used twice is stored once."""
    out = bytearray(b"\0\0\0\0TFL3")

    def point(place, target):
        struct.pack_into("<I", out, place, target - place)

    def put(value, kind, is_vector, table):
        out.extend(bytes(-len(out) % 4))
        start = len(out)
        if kind == "Union" or (kind == "Table" and not is_vector):
            return put_table(*(value if kind == "Union" else (table, value)))
        value = value.encode() if isinstance(value, str) else value
        out.extend(struct.pack("<I", len(value)))
        if kind != "Table":
            out.extend(bytes(value) + b"\0" if kind == "String"
                       else struct.pack(f"<{len(value)}{CODES[kind]}", *value))
            return start
        out.extend(bytes(4 * len(value)))
        stored = {}
        for i, item in enumerate(value):
            if id(item) not in stored:
                stored[id(item)] = put_table(table, item)
            point(start + 4 + 4 * i, stored[id(item)])
        return start

    def put_table(table, values):
        values = {f"{name}_type": members(name).index(value[0])
                  for name, value in values.items() if isinstance(value, tuple)} | values
        rows = {name: TABLES[table].get(name, (name, "UInt8", "false", "")) for name in values}
        slots = [0] * (max((int(row[0]) for row in rows.values()), default=-1) + 1)
        for i, row in enumerate(rows.values()):
            slots[int(row[0])] = 8 + 8 * i
        vtable = len(out)
        out.extend(struct.pack(
            f"<{len(slots) + 2}H", 4 + 2 * len(slots), 8 + 8 * len(rows), *slots))
        out.extend(bytes(-len(out) % 8))
        start = len(out)
        out.extend(struct.pack("<q", start - vtable) + bytes(8 * len(rows)))
        for i, (name, (_, kind, is_vector, inner)) in enumerate(rows.items()):
            if kind in CODES and is_vector == "false":
                struct.pack_into(f"<{CODES[kind]}", out, start + 8 + 8 * i, values[name])
            else:
                point(start + 8 + 8 * i, put(values[name], kind, is_vector == "true", inner))
        return start

    point(0, put_table("Model", model))
    return bytes(out)


def decode(data):
    def at(code, place):
        return struct.unpack_from(f"<{code}", data, place)[0]

    def read_table(table, start):
        vtable, values = start - at("i", start), {}
        for name, (slot, kind, is_vector, inner) in TABLES[table].items():
            entry = 4 + 2 * int(slot)
            if entry >= at("H", vtable) or not at("H", vtable + entry):
                continue
            place = start + at("H", vtable + entry)
            if kind in CODES and is_vector == "false":
                values[name] = at(CODES[kind], place)
                continue
            place += at("I", place)
            count = at("I", place)
            if kind == "Union":
                member = members(name)[values.pop(f"{name}_type")]
                values[name] = member, read_table(member, place)
            elif kind == "Table" and is_vector == "false":
                values[name] = read_table(inner, place)
            elif kind == "Table":
                values[name] = [read_table(inner, item + at("I", item))
                                for item in range(place + 4, place + 4 + 4 * count, 4)]
            elif kind == "String":
                values[name] = data[place + 4:place + 4 + count].decode()
            else:
                values[name] = list(struct.unpack_from(f"<{count}{CODES[kind]}", data, place + 4))
        return values

    return read_table("Model", at("I", 0))
