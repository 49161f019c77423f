"""The commands that the wheel puts on PATH. Each becomes the driver of its name."""

import os
import signal
import sys

from ._capi import NATIVE


def _become(name: str) -> None:
    # Python ignores SIGPIPE, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(NATIVE / name, sys.argv)


def opt() -> None:
    _become("tfc-opt")


def translate() -> None:
    _become("tfc-translate")
