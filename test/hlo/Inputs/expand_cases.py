"""Prints each `> ` line of a file as a function of one op, with checks of the ops that it becomes.

A case is `op {attributes} | operand | ... => result | ... ~ kind ...`. An operand is a type, which
makes it a parameter, or `literal : type`. The kinds are those that the function then has, in the
order of their first use and apart from constants.
"""

import sys
from pathlib import Path


def expand(name: str, case: str) -> str:
    call, _, outcome = case.partition(" => ")
    head, *operands = call.split(" | ")
    op, _, attributes = head.partition(" ")
    results, _, kinds = outcome.partition(" ~")
    is_tf = op.startswith("tf.")
    constant = '"tf.Const"' if is_tf else '"stablehlo.constant"'

    types = [f"tensor<{operand.rpartition(' : ')[2]}>" for operand in operands]
    result_types = [f"tensor<{result}>" for result in results.split(" | ")]
    parameters, body = [], []
    for i, (operand, type_) in enumerate(zip(operands, types)):
        if literal := operand.rpartition(" : ")[0]:
            value = f"dense<{literal}> : {type_}"
            body.append(f"%x{i} = {constant}() {{value = {value}}} : () -> {type_}")
        else:
            parameters.append(f"%x{i}: {type_}")
    values = ", ".join(f"%r{i}" for i in range(len(result_types)))
    returned = ", ".join(result_types)
    body.append(f'{values} = "{op}"({", ".join(f"%x{i}" for i in range(len(types)))}) {attributes}'
                f' : ({", ".join(types)}) -> ({returned})')
    body.append(f"return {values} : {returned}")

    new = "mhlo" if is_tf else "tf"
    checks = [f"// CHECK-LABEL: func @{name}("]
    checks += [f'// CHECK: {new}.{kind}{{{{[" (]}}}}' for kind in kinds.split()]
    return "\n".join([*checks, f"func.func @{name}({', '.join(parameters)}) -> ({returned}) {{",
                      *(f"  {line}" for line in body), "}"])


if __name__ == "__main__":
    for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), 1):
        if line.startswith("> "):
            print(expand(f"line_{number}", line[2:]))
