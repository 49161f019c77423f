"""Interrupts tfc-opt while it writes, and checks that nothing is left: interrupt.py MODEL OUTPUT.

The model gets links that cause warnings. Nobody reads those at first, so the writer has to wait.
"""

import fcntl
import os
import select
import signal
import subprocess
import sys

model, output = sys.argv[1:]
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    signal.signal(number, signal.SIG_DFL)
    before = sorted(os.listdir())
    reader, writer = os.pipe()
    capacity = fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    for i in range(capacity // 20):
        if not os.path.islink(f"{model}/link{i}"):
            os.symlink("nowhere", f"{model}/link{i}")
    process = subprocess.Popen(["tfc-opt", model, "-o", output, "--overwrite"], stderr=writer)
    os.close(writer)
    select.select([reader], [], [])
    assert sorted(os.listdir()) != before, "there is no draft"
    process.send_signal(number)
    with os.fdopen(reader) as messages:
        assert messages.read().endswith("error: interrupted; no partial output is left\n")
    assert process.wait() == 130, process.returncode
    assert sorted(os.listdir()) == before, os.listdir()

# The reader of the warnings goes away, as `head` does.
reader, writer = os.pipe()
os.close(reader)
assert subprocess.call(["tfc-opt", model, "-o", output, "--overwrite"], stderr=writer) != 0
assert sorted(os.listdir()) == before, os.listdir()
