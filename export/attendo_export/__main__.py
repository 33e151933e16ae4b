"""`attendo-export` as the service runs it: the cause of a failure goes to standard output."""

import _thread
import os
import signal
import sys
import threading

from attendo.core.errors import AttendoError, ModelNotFound
from attendo_export.cli import app


def _end_with_parent() -> None:
    """As with Ctrl-C, so that no draft is left."""
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()


threading.Thread(target=_end_with_parent, daemon=True).start()
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
try:
    app()
except (AttendoError, OSError) as error:
    print(error)
    sys.exit(ModelNotFound.status if isinstance(error, ModelNotFound) else 1)
