"""From a PyTorch checkpoint to a bundle."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads, which torch may cause
