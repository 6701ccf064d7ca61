"""Builds the embedded judge. Nothing here ships in the wheel."""
