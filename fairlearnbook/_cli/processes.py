"""Running a program in the foreground. It needs only the standard library, for book.py's sake."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence

CAN_EXEC = os.name == "posix"  # on Windows, exec returns to the prompt while the program runs on
INTERRUPTED = 130  # what shells report after Ctrl-C


def hand_over(command: Sequence[str]) -> int:
    """Give the terminal to a program until it ends, and return its exit code.

    Ctrl-C reaches every process of the terminal. It is for the program to decide what that means:
    Jupyter first stops its kernels. So if this process cannot become the program, it just waits.
    """
    sys.stdout.flush()
    if CAN_EXEC:
        os.execv(command[0], list(command))
    before = signal.signal(signal.SIGINT, lambda *_: None)  # a child could inherit SIG_IGN
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, before)
