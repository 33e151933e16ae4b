"""`attendo`, in which allocations fail at random from one SIGUSR1 until the next."""

import mmap
import random
import signal
import threading

import numpy as np
import onnxruntime

from attendo import cli

CHANCE = 0.002

failing = threading.Event()


def make_unreliable(owner, name, chance=CHANCE):
    usual = getattr(owner, name)

    def unreliable(*arguments, **options):
        if failing.is_set() and random.random() < chance:
            raise MemoryError
        return usual(*arguments, **options)

    setattr(owner, name, unreliable)


if __name__ == "__main__":
    for function in "empty", "zeros", "full", "array", "concatenate":
        make_unreliable(np, function)
    for method in "run", "run_with_iobinding":
        make_unreliable(onnxruntime.InferenceSession, method)
    make_unreliable(mmap, "mmap", chance=0.02)
    make_unreliable(threading.Thread, "start", chance=0.2)
    signal.signal(signal.SIGUSR1, lambda *_: failing.clear() if failing.is_set() else failing.set())
    cli.main()
