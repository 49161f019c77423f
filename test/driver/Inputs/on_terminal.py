"""Runs a command with a terminal as stderr, and reads a pipe once it has printed."""

import contextlib
import os
import subprocess
import sys

ours, theirs = os.openpty()
with subprocess.Popen(sys.argv[2:], stderr=theirs) as process:
    os.close(theirs)
    printed = os.read(ours, 4096)
    with open(sys.argv[1], "rb") as pipe:
        assert pipe.read()
with contextlib.suppress(OSError):
    while more := os.read(ours, 4096):
        printed += more
print(printed)
sys.exit(process.returncode)
