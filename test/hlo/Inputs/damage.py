"""Changes one byte of an artifact at a time. tfc-opt has to read it or give an error."""

import random
import subprocess
import sys
from pathlib import Path

whole = Path(sys.argv[1]).read_bytes()
dice = random.Random(0)
for _ in range(150):
    damaged = bytearray(whole)
    place = dice.randrange(whole.index(0), len(whole))
    damaged[place] = dice.choice([0, 0x80, 0xFF, damaged[place] ^ 2, dice.randrange(256)])
    run = subprocess.run(["tfc-opt"], input=damaged, capture_output=True, timeout=60)
    assert run.returncode == (b"error: " in run.stderr), (place, damaged[place], run.stderr)
