"""Runs the tests in a folder with statistics, and lists the patterns from stdin that none fires."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

unfired = set(sys.stdin.read().splitlines())
for test in sorted([*Path(sys.argv[1]).rglob("*.mlir"), *Path(sys.argv[1]).rglob("*.test")]):
    text = re.sub(r"\\\n(// )?RUN:", " ", test.read_text(errors="replace"))
    source, name = text, "%s"
    if test.suffix == ".test":
        if not (expansion := re.search(r"%python (\S*expand_cases.py) %s > %t.mlir", text)):
            continue
        script = expansion[1].replace("%S", str(test.parent)).replace("%root/test", sys.argv[1])
        source, name = subprocess.check_output([sys.executable, script, test], text=True), "%t.mlir"
    for flags in re.findall(rf"RUN: tfc-opt {name} ([^|>\n]*)", text.replace("-o %t", "")):
        if "%" not in flags:
            run = subprocess.run(["tfc-opt", *shlex.split(flags), "-mlir-pass-statistics"],
                                 input=source, capture_output=True, text=True, errors="replace")
            unfired -= set(re.findall(r"\(S\) \d+ (.*)", run.stderr))
for pattern in sorted(unfired):
    print("no test fires", pattern)
sys.exit(bool(unfired))
