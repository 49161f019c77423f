"""Prints each `> ` line of a file as a function on constants, with checks of what it folds to."""

import sys
from pathlib import Path


def tensors(text: str) -> list[tuple[str, str]]:
    parts = (part.rpartition(" : ") for part in text.split(" | "))
    return [(literal.strip(), f"tensor<{shape.strip()}>") for literal, _, shape in parts]


def expand(name: str, case: str) -> None:
    call, _, outcome = case.partition(" => ")
    head, _, inputs = call.partition(" | ")
    op, _, attributes = head.partition(" ")
    operands, results = tensors(inputs), tensors(outcome)
    result_types = ", ".join(type_ for _, type_ in results)
    values = ", ".join(f"%r{i}" for i in range(len(results)))

    print(f"// CHECK-LABEL: func @{name}(")
    for i, (literal, type_) in enumerate(results):
        value = literal.replace("[", "{{[[]}}")
        wanted = f'"tf.Const"() <{{value = dense<{value}> : {type_}}}>'
        if literal == "stays":
            wanted = f'"tf.{op}"'
        print(f"// CHECK-DAG: %[[R{i}:.*]] = {wanted}")
    print("// CHECK: return", ", ".join(f"%[[R{i}]]" for i in range(len(results))), ":")

    print(f"func.func @{name}() -> ({result_types}) {{")
    for i, (literal, type_) in enumerate(operands):
        print(f'  %c{i} = "tf.Const"() {{value = dense<{literal}> : {type_}}} : () -> {type_}')
    arguments = ", ".join(f"%c{i}" for i in range(len(operands)))
    signature = f"({', '.join(type_ for _, type_ in operands)}) -> ({result_types})"
    print(f'  {values} = "tf.{op}"({arguments}) {attributes} : {signature}')
    print(f"  return {values} : {result_types}\n}}")


for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), 1):
    if line.startswith("> "):
        expand(f"line_{number}", line[2:])
