"""Checks tf-device-cluster-formation on random programs.

Every op has to stay on its device, get the same operands and see the same writes.
"""

import random
import re
import subprocess

VALUE, HANDLE = "tensor<f32>", "tensor<!tf_type.resource>"
OP = re.compile(r'(?:(%\w+) = )?"tf\.(\w+)"\((.*?)\) \{(?:device = "(\w*)", )?id = (\d+)')
LAUNCH = re.compile(r'(?:(%\w+)(?::\d+)? = )?"tf_device.launch"\(\) <\{device = "(\w+)"')

Facts = dict[str, tuple[str, list[str]]]


def program(rng: random.Random, name: str, length: int, devices: int) -> str:
    lines = [f"func.func @{name}(%arg0: {VALUE}, %arg1: {HANDLE}, %arg2: {HANDLE}) {{"]
    values = ["%arg0"]
    for index in range(length):
        device = f"d{rng.randrange(devices)}" if rng.random() < 0.8 else ""
        attrs = f'{{device = "{device}", id = {index}}}'
        x, y = rng.choice(values[-12:]), rng.choice([values[0], rng.choice(values)])
        handle, kind = rng.choice(["%arg1", "%arg2"]), rng.random()
        if kind < 0.1:
            lines.append(f'"tf.AssignVariableOp"({handle}, {x}) {attrs} '
                         f": ({HANDLE}, {VALUE}) -> ()")
            continue
        if kind < 0.2:
            op = f'"tf.ReadVariableOp"({handle}) {attrs} : ({HANDLE})'
        else:
            op = f'"tf.Sub"({x}, {y}) {attrs} : ({VALUE}, {VALUE})'
        lines.append(f"%v{index} = {op} -> {VALUE}")
        values.append(f"%v{index}")
    return "\n".join(lines + ["return", "}"])


def facts(function: str) -> Facts:
    """For each op, its device and the ops that its operands and its variable's value come from."""
    found: Facts = {}
    source: dict[str, str] = {}
    last_write: dict[str, str] = {}
    launch, launch_device = "", ""
    for line in function.splitlines():
        if match := LAUNCH.search(line):
            launch, launch_device = match[1], match[2]
        elif "tf_device.return" in line:
            for index, value in enumerate(re.findall(r"%\w+", line)):
                source[launch] = source[f"{launch}#{index}"] = source[value]
            launch_device = ""
        elif match := OP.search(line):
            result, name, operands, device, op = match.groups()
            inputs = [source.get(operand, operand) for operand in operands.split(", ")]
            if "Variable" in name:
                inputs.append(last_write.get(inputs[0], "start"))
            if name == "AssignVariableOp":
                last_write[inputs[0]] = op
            found[op], source[result] = (device or launch_device, inputs), op
    return found


def main() -> None:
    rng = random.Random(0)
    shapes = [(30, devices) for devices in (1, 2, 3, 5, 8) for _ in range(60)] + [(600, 150)] * 3
    before = [program(rng, f"f{index}", *shape) for index, shape in enumerate(shapes)]
    output = subprocess.run(["tfc-opt", "-tf-device-cluster-formation"], input="\n".join(before),
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    assert not re.search(r'device = "d\d+", id', output), "a placed op is outside every launch"
    for old, new, (length, _) in zip(before, output.split("func.func")[1:], shapes, strict=True):
        assert len(facts(old)) == length and facts(old) == facts(new), old


if __name__ == "__main__":
    main()
