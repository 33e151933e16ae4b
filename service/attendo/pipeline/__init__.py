"""The way from a text to its translation: split, protect, decode, check, restore, assemble."""
