"""Clusters randomly interleaved groups, and checks that conflicting accesses keep their order."""

import itertools
import random
import re
import subprocess
from dataclasses import dataclass

CASES, STAGES, OPS = 150, 7, 24
VALUE = "tensor<f32>"
HANDLE = f"tensor<!tf_type.resource<{VALUE}>>"


@dataclass
class Op:
    stage: int  # Odd stages are groups. No op depends on a later stage, so there are no cycles.
    kind: str
    variable: int
    source: int  # The op whose result it takes, or -1.

    def conflicts(self, other: "Op") -> bool:
        kinds = {self.kind, other.kind}
        return self.variable == other.variable and "write" in kinds and "pure" not in kinds

    def text(self, index: int) -> str:
        marks = f', _replication_info = "g{self.stage}", _xla_compile_device_type = "TPU"'
        attrs = f"{{id = {index}{marks if self.stage % 2 else ''}}}"
        value, handle = f"%r{self.source}" if self.source >= 0 else "%x", f"%v{self.variable}"
        if self.kind == "write":
            return f'"tf.AssignVariableOp"({handle}, {value}) {attrs} : ({HANDLE}, {VALUE}) -> ()'
        if self.kind == "read":
            return f'%r{index} = "tf.ReadVariableOp"({handle}) {attrs} : ({HANDLE}) -> {VALUE}'
        return f'%r{index} = "tf.Neg"({value}) {attrs} : ({VALUE}) -> {VALUE}'


def random_ops(rng: random.Random) -> list[Op]:
    ops: list[Op] = []
    while len(ops) < OPS:
        stage = rng.randrange(STAGES)
        sources = [i for i, op in enumerate(ops) if op.kind != "write" and op.stage <= stage]
        new = Op(stage, rng.choice(["read", "write", "pure"]), rng.randrange(4),
                 rng.choice([-1, *sources]))
        if not any(op.stage > stage and op.conflicts(new) for op in ops):
            ops.append(new)
    return ops


def function(ops: list[Op], rng: random.Random) -> str:
    lines = [f'%v{i} = "tf.VarHandleOp"() {{container = "", shared_name = "v{i}"}} : () -> {HANDLE}'
             for i in range(4)]
    lines += [f'"tf.TPUReplicateMetadata"() {{_replication_info = "g{stage}", '
              f'num_replicas = {rng.randint(1, 2)}}} : () -> ()' for stage in range(1, STAGES, 2)]
    lines += [op.text(i) for i, op in enumerate(ops)]
    return "\n".join([f"func.func @main(%x: {VALUE}) {{", *lines, "return", "}"])


def main() -> None:
    rng = random.Random(1)
    cases = [random_ops(rng) for _ in range(CASES)]
    source = "\n// -----\n".join(function(ops, rng) for ops in cases)
    command = ["tfc-opt", "-split-input-file", "-verify-diagnostics", "-tf-tpu-cluster-formation"]
    modules = subprocess.check_output(command, input=source, text=True).split("// -----")
    for ops, module in zip(cases, modules, strict=True):
        order = [int(index) for index in re.findall(r"\bid = (\d+)", module)]
        assert sorted(order) == list(range(OPS)), module
        assert module.count("tf_device.cluster") == len({op.stage for op in ops if op.stage % 2})
        for first, second in itertools.combinations(order, 2):
            assert first < second or not ops[first].conflicts(ops[second]), module


if __name__ == "__main__":
    main()
