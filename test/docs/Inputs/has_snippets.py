"""Checks that a program has each block of C that a page shows."""

import re
import sys
from pathlib import Path

page, program = (Path(path).read_text() for path in sys.argv[1:])
blocks = re.findall(r"^```c\n(.*?)^```", page, re.M | re.S)
assert blocks
sys.exit("\n".join(block for block in blocks if block not in program) or 0)
