"""Hoshi on Telegram: a channel for sending, and a poller for receiving."""

from hoshi.channels.telegram.channel import TelegramChannel
from hoshi.channels.telegram.poller import Poller

__all__ = ["Poller", "TelegramChannel"]
