"""A PostgreSQL server of its own, on the loopback interface. The benchmarks use this too."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.support.process import free_port


def find_postgres():
    """The folder of its programs, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self):
        self._port = free_port()
        self._folder = Path(tempfile.mkdtemp())
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        self._run("initdb", "--auth=trust", "--username=attendo", "--no-sync", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -F"
        self._run("pg_ctl", "start", "--log", self._folder / "log", "--options", options)

    def stop(self):
        """As in a crash."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """Its URL."""
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "attendo", name)
        return f"postgresql://attendo@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [find_postgres() / program, *arguments],
            env=os.environ | {"PGDATA": str(self._folder / "data"), "LC_ALL": "C"},
            cwd=self._folder,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )
