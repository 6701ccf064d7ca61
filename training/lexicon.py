"""Distils the lexicon: each word piece's vector is what a multilingual sentence encoder makes of it alone."""

import re
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from hoshi.judges.embedded.lexicon import LONGEST_PIECE, WORD_START, is_han, key
from hoshi.judges.embedded.spelling import HAN, NAME, fold

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZE = 90_000
WIDTH = 64
OUR_SCRIPTS = re.compile(
    rf"{WORD_START}?(?:[a-zàáâãäçèéêëìíîïñòóôõöùúûüœß]+|[а-яё]+|[{HAN}]{{1,4}}"
    r"|[?%+*=$€£@\u2600-\u27bf\U0001f300-\U0001faff])"
)
# Words that `spelling` makes up, and what the teacher is shown for them.
STAND_INS = {NAME: "assistant", "0": "7", "0:0": "7:30"}


def distil(path: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    shown = {WORD_START + word: tokenizer(text).input_ids for word, text in STAND_INS.items()}
    vocabulary = sorted(tokenizer.get_vocab().items(), key=lambda item: item[1])  # commonest first
    for lower_case in (True, False):
        for piece, token in vocabulary:
            if (piece == piece.lower()) == lower_case and OUR_SCRIPTS.fullmatch(piece.lower()):
                shown.setdefault(
                    _as_looked_up(piece), [tokenizer.cls_token_id, token, tokenizer.sep_token_id]
                )
    pieces = _worth_keeping(shown)
    vectors = _compress(_embed([shown[piece] for piece in pieces]))
    keys, first = np.unique(np.array([key(piece) for piece in pieces], np.uint32), return_index=True)
    edge = np.zeros((1, WIDTH), np.int8)
    np.savez(path, keys=np.insert(keys, 0, 0), vectors=np.concatenate((edge, vectors[first])))


def _as_looked_up(piece: str) -> str:
    bare = fold(piece).lstrip(WORD_START)
    if is_han(bare):
        return bare
    return fold(piece) if bare.isalpha() else WORD_START + bare


def _worth_keeping(shown: dict[str, list[int]]) -> list[str]:
    """The commonest pieces, and every single character, so that any word can be spelt."""
    pieces = [piece for piece in shown if len(piece) <= LONGEST_PIECE]
    return sorted(pieces, key=lambda piece: (len(piece.lstrip(WORD_START)) > 1, shown[piece][1]))[:SIZE]


@torch.inference_mode()
def _embed(texts: list[list[int]]) -> torch.Tensor:
    teacher = AutoModel.from_pretrained(TEACHER).eval().bfloat16()
    vectors = torch.zeros(len(texts), teacher.config.hidden_size)
    for length in {len(text) for text in texts}:
        for batch in torch.tensor([i for i, text in enumerate(texts) if len(text) == length]).split(512):
            tokens = torch.tensor([texts[i] for i in batch])
            vectors[batch] = teacher(tokens).last_hidden_state.float().mean(dim=1)
    return vectors


def _compress(vectors: torch.Tensor) -> np.ndarray:
    """The leading principal components, half whitened, as bytes."""
    vectors = vectors - vectors.mean(dim=0)
    variances, axes = torch.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ (axes / variances.abs() ** 0.25).flip(1)[:, :WIDTH]
    return (reduced / reduced.std() * 28).round().clamp(-127, 127).to(torch.int8).numpy()
