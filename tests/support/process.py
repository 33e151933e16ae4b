"""Starts a real server on a free port of the loopback interface. The benchmarks use this too."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

BIN = Path(sys.executable).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, *flags, command=(BIN / "attendo", "serve"), port=None, environment=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=600, trust_env=False)
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._started = time.perf_counter()
        self.process = subprocess.Popen(
            [*map(str, command), "--port", str(self.port), *map(str, flags)],
            stderr=self._log,
            env=os.environ | (environment or {}),
        )

    def __enter__(self):
        try:
            self.seconds_to_ready = self.wait_for("/health/ready")
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def wait_for(self, path):
        """The seconds from the start until `path` gave 200."""
        while self.process.poll() is None:
            with suppress(httpx.TransportError):
                if self.client.get(path).is_success:
                    return time.perf_counter() - self._started
            time.sleep(0.02)
        raise RuntimeError(f"The server ended:\n{self.log}")

    def stop(self):
        self.process.terminate()
        self.process.wait(90)
        self.client.close()
        self._log.close()

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    @property
    def peak_megabytes(self):
        """Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
