"""Makes a module in MLIR's generic form larger, by repeating its functions or their ops."""

import re
from collections.abc import Callable

Op = list[str]  # Its lines.

SYMBOL = re.compile(r'(@|sym_name = "|exported_names = \[")([\w.$]+)')
# Each copy gets clusters and variables of its own.
GROUP = re.compile(r'((?:_tpu_replicate|_replication_info|_tpu_compilation_status'
                   r'|_xla_outside_compilation|shared_name) = ")(\w+)')
VALUE = re.compile(r"%([\w$.-]+)")


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def name_of(op: Op) -> str:
    return op[0].split('"')[1]


def map_blocks(op: Op, change: Callable[[list[Op]], list[Op]]) -> Op:
    lines: list[str] = []
    block: list[Op] = []
    for line in op:
        if indent(line) == indent(op[0]):
            lines += [each for inner in (change(block) if block else []) for each in inner]
            lines.append(line)
            block = []
        elif indent(line) == indent(op[0]) + 2 and line.lstrip()[0] in '%"':
            block.append([line])
        else:
            block[-1].append(line)
    return lines


def repeat_functions(block: list[Op], times: int) -> list[Op]:
    repeated = [op for op in block if name_of(op) != "tf_saved_model.session_initializer"]
    return block + [[GROUP.sub(rf"\1\2_{copy}", SYMBOL.sub(rf"\1\2_{copy}", line))
                     for line in op]
                    for copy in range(1, times) for op in repeated]


def repeat_body(block: list[Op], times: int) -> list[Op]:
    body = [line for op in block[:-1] for line in op]
    defined = {name for line in body for name in VALUE.findall(line.split('"')[0])}

    def copy(number: int) -> Op:
        def rename(value: re.Match[str]) -> str:
            return f"%v{value[1]}_{number}" if value[1] in defined else value[0]
        return [GROUP.sub(rf"\1\2_{number}", VALUE.sub(rename, line)) for line in body]

    return [copy(number) for number in range(1, times)] + block


def repeat_at(depth: int, op: Op, times: int) -> Op:
    def change(block: list[Op]) -> list[Op]:
        # A function has only one graph, which stands for its body.
        if name_of(block[0]) == "tf_executor.graph":
            return [repeat_at(depth, block[0], times), *block[1:]]
        if depth:
            return [repeat_at(depth - 1, inner, times) for inner in block]
        return repeat_body(block, times)
    return map_blocks(op, change)


DIRECTIONS: dict[str, Callable[[Op, int], Op]] = {
    "functions": lambda module, times: map_blocks(
        module, lambda block: repeat_functions(block, times)),
    "ops": lambda module, times: repeat_at(1, module, times),
    "regions": lambda module, times: repeat_at(2, module, times),
}


def enlarge(module: str, direction: str, lines: int) -> tuple[str, str] | None:
    """About so many lines, and ten times that. None if it does not grow in that direction."""
    op = module.strip().splitlines()
    grow = DIRECTIONS[direction]
    step = len(grow(op, 2)) - len(op)
    if not step:
        return None
    times = max(lines // step, 2)
    return "\n".join(grow(op, times)), "\n".join(grow(op, 10 * times))
