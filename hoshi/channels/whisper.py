"""Transcribing voice notes on this machine, with faster-whisper.

Each note gets a child process, which is this file run as a script. So the model takes memory only while
it listens, and stopping Hoshi never has to wait for it.
"""

import asyncio
import logging
import sys
from contextlib import suppress
from importlib.util import find_spec
from io import BytesIO
from subprocess import PIPE
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hoshi.config import Settings
    from hoshi.core.ports import Transcriber

log = logging.getLogger(__name__)


class Unheard(Exception):
    """The model could not be loaded, or the note is not sound."""


def transcriber(settings: "Settings") -> "Transcriber | None":
    """None unless the `voice` extra is installed."""
    return Whisper(settings) if find_spec("faster_whisper") else None


class Whisper:
    def __init__(self, settings: "Settings") -> None:
        self._arguments = (settings.voice_model, str(settings.home / "models"), settings.name)
        self._one_at_a_time = asyncio.Lock()

    async def transcribe(self, audio: bytes) -> str:
        async with self._one_at_a_time:
            child = await asyncio.create_subprocess_exec(
                sys.executable, "-P", __file__, *self._arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE
            )
            try:
                heard, complaints = await child.communicate(audio)
            finally:
                with suppress(ProcessLookupError):
                    child.kill()
                await child.wait()
        if child.returncode:
            # It holds no speech, and may be the only sign that HOSHI_VOICE_MODEL is wrong.
            cause = complaints.decode(errors="replace").strip().rpartition("\n")[2]
            log.warning("Whisper ended with status %s. %s", child.returncode, cause)
            raise Unheard(cause)
        return heard.decode()


def _listen(audio: bytes, model: str, downloads: str, name: str) -> str:
    from faster_whisper import WhisperModel

    options = {"device": "cpu", "compute_type": "int8", "download_root": downloads}
    try:
        # Once it is downloaded, the hub need not hear of every voice note.
        whisper = WhisperModel(model, local_files_only=True, **options)
    except Exception:
        try:
            whisper = WhisperModel(model, **options)
        except Exception as error:
            sys.exit(f"HOSHI_VOICE_MODEL ({model}) cannot be loaded: {' '.join(str(error).split())}")
    # Silence is cut out first: Whisper fills it with made-up words, and most readily with the hint.
    segments, _ = whisper.transcribe(
        BytesIO(audio), hotwords=name, vad_filter=True, condition_on_previous_text=False
    )
    return "".join(segment.text for segment in segments).strip()


if __name__ == "__main__":
    sys.stdout.buffer.write(_listen(sys.stdin.buffer.read(), *sys.argv[1:]).encode())
