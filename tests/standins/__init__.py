"""Strict loopback stand-ins for Telegram, Claude and Jev, and an event loop with virtual time."""
