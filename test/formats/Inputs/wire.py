"""The wire format of protocol buffers, without a schema and without the code under test."""

Fields = list[tuple[int, int | bytes]]


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def take_varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] & 128:
        number, shift, at = number | (data[at] & 127) << shift, shift + 7, at + 1
    return number | data[at] << shift, at + 1


def parse(data: bytes) -> Fields:
    """Raises LookupError unless `data` is a message."""
    fields: Fields = []
    at = 0
    while at < len(data):
        tag, at = take_varint(data, at)
        if tag & 7 == 0:
            number, at = take_varint(data, at)
            fields.append((tag >> 3, number))
            continue
        size, at = take_varint(data, at) if tag & 7 == 2 else ({1: 8, 5: 4}[tag & 7], at)
        if at + size > len(data):
            raise IndexError("the message is cut short")
        fields.append((tag >> 3, data[at:at + size]))
        at += size
    return fields


def parts(data: bytes, number: int) -> list[bytes]:
    return [value for n, value in parse(data) if n == number and isinstance(value, bytes)]


def part(data: bytes, *path: int) -> bytes:
    for number in path:
        data = b"".join(parts(data, number))
    return data
