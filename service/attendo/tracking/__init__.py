"""Keeps a project's translations current: which files, what changed, and a person's corrections."""
