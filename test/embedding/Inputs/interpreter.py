"""Runs functional TensorFlow IR, in generic syntax, with stand-ins for the real work.

A `tf.StandIn` records its name and operands, and returns a digest of both. An op with
`_replication_info` runs once for each replica. Its values may only reach the host, or another
function, through a `tf.TPUReplicatedOutput`.
"""

import re
import zlib
from dataclasses import dataclass, field
from typing import Any, Iterator

OP = re.compile(r'(?:(%\w+)(?::(\d+))? = )?"([\w.]+)"\(([^)]*)\)(.*)')


@dataclass
class Op:
    name: str
    result: str
    result_count: int
    operands: list[str]
    text: str
    regions: list["Block"] = field(default_factory=list)

    def attr(self, name: str) -> str:
        match = re.search(rf'\b{name} = ["@]?([^",}} ]*)', self.text)
        return match[1] if match else ""


@dataclass
class Block:
    arguments: list[str] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)


@dataclass(frozen=True)
class PerReplica:
    group: str
    values: tuple[Any, ...]


def parse_regions(lines: Iterator[str], owner: Op) -> None:
    owner.regions.append(Block())
    for line in lines:
        if line.startswith("^"):
            owner.regions[-1].arguments = re.findall(r"%\w+", line)
        elif line == "}, {":
            owner.regions.append(Block())
        elif line.startswith("})"):
            owner.text += line
            return
        elif match := OP.match(line):
            operands = re.findall(r"%[\w#]+", match[4])
            op = Op(match[3], match[1], int(match[2] or bool(match[1])), operands, match[5])
            owner.regions[-1].ops.append(op)
            if line.endswith("({"):
                parse_regions(lines, op)


class Machine:
    def __init__(self, text: str) -> None:
        root = Op("", "", 0, [], "")
        parse_regions((line.strip() for line in text.splitlines()), root)
        module = root.regions[0].ops[0].regions[0]
        self.functions = {op.attr("sym_name"): op.regions[0] for op in module.ops}
        self.variables: dict[str, int] = {}
        self.trace: list[tuple[str, list[Any]]] = []

    def call(self, name: str, arguments: list[Any]) -> list[Any]:
        body = self.functions[name]
        groups = {op.attr("_replication_info"): int(op.attr("num_replicas"))
                  for op in body.ops if op.name == "tf.TPUReplicateMetadata"}
        return self.run_block(body, dict(zip(body.arguments, arguments, strict=True)), groups)

    def run_block(self, block: Block, values: dict[str, Any], groups: dict[str, int]) -> list[Any]:
        for op in block.ops:
            operands = [values[name] for name in op.operands]
            if group := op.attr("_replication_info"):
                results = self.run_on_tpu(op, operands, group, groups[group])
            elif op.name == "tf.TPUReplicatedOutput":
                results = list(operands[0].values)
            else:
                assert not any(isinstance(x, PerReplica) for x in operands), f"{op} is on the host"
                if op is block.ops[-1]:
                    return operands
                if op.name == "tf.IfRegion":
                    results = self.run_block(op.regions[not operands[0]], dict(values), groups)
                else:
                    results = self.run_op(op, operands)
            assert len(results) == op.result_count, op
            for i, result in enumerate(results):
                values[f"{op.result}#{i}" if op.result_count > 1 else op.result] = result
        raise AssertionError("no terminator")

    def run_on_tpu(self, op: Op, operands: list[Any], group: str, replicas: int) -> list[Any]:
        def share(value: Any, replica: int) -> Any:
            if not isinstance(value, PerReplica):
                return value
            assert value.group in ("", group), f"{op} uses another computation's value"
            return value.values[replica]

        runs = [self.run_op(op, [share(x, i) for x in operands], i) for i in range(replicas)]
        return [PerReplica(group, values) for values in zip(*runs)]

    def run_op(self, op: Op, operands: list[Any], replica: int = 0) -> list[Any]:
        match op.name.removeprefix("tf."):
            case "StandIn":
                self.trace.append((f"{op.attr('name')}/{replica}", operands))
                return [zlib.crc32(repr(self.trace[-1]).encode())][:op.result_count]
            case "Less":
                self.trace.append(("condition/0", operands))
                return [operands[0] < operands[1]]
            case "Const":
                return [int(op.attr("value").removeprefix("dense<").removesuffix(">"))]
            case "AddV2":
                return [sum(operands)]
            case "Identity" | "Cast" | "ToBool":
                return operands
            case "ReadVariableOp":
                return [self.variables.get(operands[0], 0)]
            case "AssignVariableOp":
                self.variables[operands[0]] = operands[1]
                return []
            case "VarHandleOp":
                return [op.attr("shared_name")]
            case "TPUReplicatedInput":
                return operands if len(operands) == 1 else [PerReplica("", tuple(operands))]
            case "TPUReplicateMetadata" | "TPUCompilationResult":
                return ["compiled"][:op.result_count]
            case "StatefulPartitionedCall":
                return self.call(op.attr("f"), operands)
            case "If":
                return self.call(op.attr("then_branch" if operands[0] else "else_branch"),
                                 operands[1:])
            case "While":
                while self.call(op.attr("cond"), operands)[0]:
                    operands = self.call(op.attr("body"), operands)
                return operands
        raise AssertionError(f"cannot run {op.name}")
