"""Turns each row of a table into a function and the check of what it returns.

A row is `Op operand... {attributes} -> result...`. An operand is a shape of floats such as 2x?, a
type such as 2xi32, or a constant of integers such as =[1,2]. `_` is a scalar.
"""

import json
import re
import sys

import numpy as np


def tensor(word: str) -> str:
    if re.search(r"[a-wyz]\w*>?$", word):
        return f"tensor<{word}>"
    return "tensor<f32>" if word == "_" else f"tensor<{word}xf32>"


for number, line in enumerate(open(sys.argv[1])):
    if not (row := re.fullmatch(r"(\w+) ([^{]*)(\{.*\})? *-> (.*)\n", line)):
        continue
    body, types = [], []
    for index, word in enumerate(row[2].split()):
        if word.startswith("="):
            sizes = "".join(f"{size}x" for size in np.shape(json.loads(word[1:])))
            types.append(f"tensor<{sizes}i32>")
            body.append(f"%{index} = arith.constant dense<{word[1:]}> : {types[-1]}")
        else:
            types.append(tensor(word))
            body.append(f'%{index} = "tf.Mystery"() : () -> {types[-1]}')
    expected = ", ".join(map(tensor, row[4].split()))
    unranked = re.sub(r"tensor<([\d?*]+x)*", "tensor<*x", expected)
    results = ", ".join(f"%result{index}" for index in range(len(row[4].split())))
    operands = ", ".join(f"%{index}" for index in range(len(types)))
    print(f"// CHECK-LABEL: @line{number + 1}(",
          f"// CHECK: return {{{{.*}}}} : {expected}{{{{$}}}}",
          f"func.func @line{number + 1}() -> ({unranked}) {{", *body,
          f'{results} = "tf.{row[1]}"({operands}) {row[3] or ""} :',
          f'({", ".join(types)}) -> ({unranked})', f"return {results} : {unranked}", "}", sep="\n")
