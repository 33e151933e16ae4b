"""From a PyTorch checkpoint to a bundle."""

import os

# Both are read when their libraries load.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
