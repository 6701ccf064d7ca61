"""The process around Whisper, with a stand-in for the library; and, under `-m speech`, the real thing.

Those need the `voice` extra, espeak-ng, and torch and transformers to convert openai/whisper-tiny.
"""

import asyncio
import io
import os
import shutil
import subprocess
import sys

import pytest

from hoshi import config
from hoshi.channels import whisper
from hoshi.channels.whisper import Unheard, transcriber
from hoshi.gate.address import Address

pytestmark = pytest.mark.real_time

STAND_IN = """
import os, signal, types

class WhisperModel:
    def __init__(self, model, local_files_only=False, **options):
        if model == "missing" or (model == "new" and local_files_only):
            raise OSError("no such\\nmodel")

    def transcribe(self, audio, hotwords, **options):
        said = audio.read().decode()
        if said == "endless":
            signal.pause()
        return [types.SimpleNamespace(text=text) for text in (f" {hotwords},", f" {said}")], None
"""


def ears(home, model="small", **variables):
    given = {"HOSHI_HOME": str(home), "HOSHI_TIMEZONE": "UTC", "HOSHI_VOICE_MODEL": str(model)}
    return transcriber(config.parse(given | variables))


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    (tmp_path / "faster_whisper.py").write_text(STAND_IN, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_without_the_extra_there_is_no_transcriber(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    assert ears(tmp_path) is None


@pytest.mark.parametrize("model", ["small", "new"])
async def test_a_note_is_heard_with_the_name_as_hint_and_outside_the_bots_process(stand_in, tmp_path, model):
    heard = await ears(tmp_path, model, HOSHI_NAME="Lucía").transcribe("¿qué tal?".encode())
    assert heard == "Lucía, ¿qué tal?"
    assert "faster_whisper" not in sys.modules


async def test_a_model_that_cannot_be_loaded_is_named_in_the_log(stand_in, tmp_path, caplog):
    with pytest.raises(Unheard):
        await ears(tmp_path, "missing").transcribe(bytes(1_000_000))
    assert "HOSHI_VOICE_MODEL (missing) cannot be loaded: no such model" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="the stand-in waits for a signal")
async def test_notes_take_turns_and_giving_up_on_one_ends_its_process(stand_in, tmp_path, monkeypatch):
    children, begun, spawn = [], asyncio.Event(), asyncio.create_subprocess_exec

    async def watched(*command, **options):
        assert all(child.returncode is not None for child in children)
        children.append(await spawn(*command, **options))
        begun.set()
        return children[-1]

    monkeypatch.setattr(whisper.asyncio, "create_subprocess_exec", watched)
    listener = ears(tmp_path)
    first, second = (asyncio.create_task(listener.transcribe(note)) for note in (b"endless", b"hello"))
    await begun.wait()
    first.cancel()
    assert await second == "Hoshi, hello"
    assert first.cancelled() and children[0].returncode < 0


# The real thing


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    for module in ("faster_whisper", "torch", "transformers"):
        pytest.importorskip(module)
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter("openai/whisper-tiny", copy_files=["tokenizer.json"])
    return converter.convert(str(tmp_path_factory.mktemp("whisper") / "tiny"))


def voice_note(text, voice="en-us", volume=100):
    """Ogg/Opus, as Telegram sends it."""
    import av

    command = ["espeak-ng", "-v", voice, "-s", "140", "-a", str(volume), "--stdout", text]
    wave, note = subprocess.run(command, capture_output=True, check=True).stdout, io.BytesIO()
    with av.open(io.BytesIO(wave)) as source, av.open(note, "w", "ogg") as target:
        stream = target.add_stream("libopus", 48_000, layout="mono")
        for frame in (*source.decode(audio=0), None):
            target.mux(stream.encode(frame))
    return note.getvalue()


@pytest.mark.speech
@pytest.mark.parametrize(
    ("said", "voice", "word", "addressed"),
    [
        ("Hoshi, remind me to buy milk tomorrow morning.", "en-us", "milk", True),
        ("Hoshi, recuérdame comprar leche mañana.", "es", "mañana", True),
        ("I will be home at seven tonight.", "en-us", "home", False),
    ],
)
async def test_speech_is_heard_and_is_for_hoshi_only_if_it_says_so(
    tiny, tmp_path, said, voice, word, addressed
):
    heard = await ears(tmp_path, tiny).transcribe(voice_note(said, voice))
    assert word in heard
    assert Address("Hoshi").addressed(heard, spoken=True) == addressed


@pytest.mark.speech
async def test_silence_is_not_heard_as_the_hint(tiny, tmp_path):
    assert await ears(tmp_path, tiny).transcribe(voice_note("nothing can be heard", volume=0)) == ""


@pytest.mark.speech
async def test_a_file_that_is_not_sound_is_a_failure(tiny, tmp_path):
    with pytest.raises(Unheard):
        await ears(tmp_path, tiny).transcribe(b"a shopping list")
