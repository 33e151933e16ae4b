"""The networks, in PyTorch, and the loaders that map published checkpoints onto them."""

import os

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library loads
