#!/usr/bin/env python3
"""Stands in for tfc-opt and miscompiles, to show that compare.py reports it.

FAULT names the fault, and TFC_OPT the real driver if it is not the one in build/.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

FAULTS = {  # A pattern in the model's MLIR, and what replaces it.
    "value": (r'"tf\.Sub"', '"tf.AddV2"'),
    "zero-sign": (r"dense<-0\.0+e\+00>", "dense<0.0>"),
    "state": (r'"tf\.AssignSubVariableOp"', '"tf.AssignAddVariableOp"'),
    "guard": (r'"tf\.CheckNumerics"(\(\S+\)) <\{.*?\}>', r'"tf.Identity"\1'),
    "order": (r'island\([^)]*\)( wraps "tf\.Assign)', r"island\1"),
    "rounding": (r"Truncate = false", "Truncate = true"),
}


def main() -> int:
    tool = os.environ.get("TFC_OPT", str(Path(__file__).resolve().parents[2] / "build/bin/tfc-opt"))
    model, *flags, _, output = sys.argv[1:]
    text = subprocess.check_output([tool, model, *flags, "--emit=mlir"], text=True)
    pattern, replacement = FAULTS[os.environ.get("FAULT", "value")]
    emit = ["--emit=saved-model", f"--base-model={model}"] if Path(model).is_dir() else []
    return subprocess.run([tool, "-", *emit, "-o", output], text=True,
                          input=re.sub(pattern, replacement, text)).returncode


if __name__ == "__main__":
    sys.exit(main())
