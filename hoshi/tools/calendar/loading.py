"""Importing the slow libraries, off the event loop and only once they are needed."""

import asyncio
from importlib import import_module


async def load(module: str) -> None:
    """After this, importing that module of this package costs nothing."""
    await asyncio.to_thread(import_module, f"{__package__}.{module}")
