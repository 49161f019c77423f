"""Writes a checkpoint in the place of that of Inputs/session: checkpoint.py FOLDER KIND.

It has two shards and an index block for each entry. `steps` is 41. KIND is plain, snappy,
big-endian, unknown-compression, or missing (which leaves `steps` out).
"""

import struct
import sys
from pathlib import Path

from wire import field, varint

folder, kind = Path(sys.argv[1], "variables"), sys.argv[2]


def checksum(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def add_block(table: bytearray, pairs: list[tuple[bytes, bytes]]) -> bytes:
    """Returns the handle."""
    block = b"".join(b"\0" + varint(len(k)) + varint(len(v)) + k + v for k, v in pairs)
    block += struct.pack("<II", 0, 1)
    if kind == "snappy":  # One literal.
        block = varint(len(block)) + bytes([60 << 2, len(block) - 1]) + block
    handle = varint(len(table)) + varint(len(block))
    block += bytes([{"snappy": 1, "unknown-compression": 2}.get(kind, 0)])
    table += block + checksum(block)
    return handle


def scalar(shard: int, value: int) -> bytes:
    data = struct.pack("<i", value)
    (folder / f"variables.data-0000{shard}-of-00002").write_bytes(b"padding" + data)
    return field(1, 3) + field(3, shard) + field(4, 7) + field(5, 4) + b"\x35" + checksum(data)


assert checksum(b"123456789") == struct.pack("<I", 0xC78AB0E5)
entries = [(b"", field(1, 2) + field(2, int(kind == "big-endian"))), (b"other", scalar(0, 5)),
           (b"stops" if kind == "missing" else b"steps", scalar(1, 41))]
index = bytearray()
blocks = [(key, add_block(index, [(key, value)])) for key, value in entries]
footer = (add_block(index, []) + add_block(index, blocks)).ljust(40, b"\0")
(folder / "variables.index").write_bytes(index + footer + struct.pack("<Q", 0xDB4775248B80FB57))
