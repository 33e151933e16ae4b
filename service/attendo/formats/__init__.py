"""Markup and files in, blocks of text out, and back."""
