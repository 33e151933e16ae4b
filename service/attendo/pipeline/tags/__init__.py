"""Inline elements: flattened out of a block, then placed in its translation by word alignment."""
