"""Runs the exporter in a child process, so that torch's memory is never the server's."""

import os
import subprocess
import sys
from functools import cache
from importlib.util import find_spec

from attendo.core.errors import ModelError, ModelNotFound, missing_extra


@cache
def can_export() -> bool:
    return bool(find_spec("torch") and find_spec("onnxscript"))


def export_in_child(model: str, flags: list[str], *, offline: bool) -> None:
    """The child shows its progress on our standard error, and gives any cause on its output.

    It ends when its standard input closes, which happens however this process ends.
    """
    if not can_export():
        raise ModelError(missing_extra("export", f"Exporting {model}", "torch"))
    command = [sys.executable, "-P", "-m", "attendo_export", *flags, "--", model]
    environment = os.environ | ({"HF_HUB_OFFLINE": "1"} if offline else {})
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as child:
        assert child.stdout
        cause = child.stdout.read().strip()
        if status := child.wait():
            kind = ModelNotFound if status == ModelNotFound.status else ModelError
            raise kind(cause or f"Exporting {model} ended with status {status}.")
