"""Talking to the main model: its client, what it is shown, and the transcript of a turn."""
