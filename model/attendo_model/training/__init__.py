"""From two text files to a checkpoint."""
