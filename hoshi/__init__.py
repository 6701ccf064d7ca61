"""Hoshi, a Telegram assistant that mostly stays quiet."""
