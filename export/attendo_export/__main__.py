"""`attendo-export` as the service runs it: the cause of a failure goes to standard output."""

import sys

from attendo.core.errors import AttendoError
from attendo_export.cli import app

try:
    app()
except (AttendoError, OSError) as error:
    print(error)
    sys.exit(1)
