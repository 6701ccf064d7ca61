"""Putting Hoshi together, running it, and checking on it."""
