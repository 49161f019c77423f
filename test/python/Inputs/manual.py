"""Runs the snippets of docs/python.md: those that need no TensorFlow, or with --tensorflow all."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

root = Path(sys.argv[1])
page = (root / "docs/python.md").read_text()
if "--tensorflow" not in sys.argv:
    page = page[:page.index("## With TensorFlow")]
flags = doctest.ELLIPSIS
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    Path("examples").symlink_to(root / "examples")
    blocks = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page, re.M | re.S))
    test = doctest.DocTestParser().get_doctest(blocks, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(test)
    assert attempted and not failed
    for command, shown in re.findall(r"^```console\n\$ python (.*?)\n(.*?)^```", page, re.M | re.S):
        printed = subprocess.check_output([sys.executable, *shlex.split(command)], text=True)
        # Latencies and rounding errors depend on the machine.
        expected = re.sub(r"(OLD|NEW|difference|relative) [-+.e\d]+", r"\1 ...", shown)
        assert doctest.OutputChecker().check_output(expected, printed, flags), printed
