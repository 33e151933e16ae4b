"""What a server asks of the interpreter and of the operating system."""

import ctypes
import gc
import os
import sys
import threading
from contextlib import suppress

SWITCH_SECONDS = 0.0005
"""How long a thread that reads a long file may keep another from running. A short request changes
threads dozens of times, and with Python's 5 ms each could be a wait."""


def prepare() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    with suppress(ImportError, ValueError, OSError):
        import resource

        # The usual limit of 1,024 open files would be reached before --max-connections.
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def give_back_memory() -> None:
    """What large requests have left: a quiet Python never collects it, and glibc keeps it."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def exit_within(seconds: float) -> None:
    """Threads that are stuck could hold up a clean exit for ever."""
    last_resort = threading.Timer(seconds, os._exit, [1])
    last_resort.daemon = True
    last_resort.start()
