"""Runs the `$ ` lines in the console blocks of Markdown pages, and compares what they print."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

root, pages = Path(sys.argv[1]), sys.argv[2:]
failed = False
for page in pages:
    blocks = re.findall(r"^```console\n(.*?)^```", Path(page).read_text(), re.M | re.S)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)
    assert steps, f"{page} has no command"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "examples").symlink_to(root / "examples")
        for command, expected in steps:
            printed = subprocess.run(
                ["bash", "-c", command], cwd=scratch, text=True, check=False,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
            if printed.strip() != expected.strip():
                print(f"{page}: $ {command}\nshould print\n{expected}but printed\n{printed}")
                failed = True
sys.exit(failed)
