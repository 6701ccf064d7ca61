"""Distils the lexicon: each entry's vector is what a multilingual sentence encoder makes of it alone."""

import re
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

from hoshi.judges.embedded.lexicon import LONGEST_PIECE, WORD_START, is_han, key
from hoshi.judges.embedded.spelling import HAN, NAME, fold

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# How many of each language's commonest words get a vector. Other words are spelt from the teacher's pieces.
WORDS = {
    "en": 16_000,
    "es": 18_000,
    "pt": 16_000,
    "de": 18_000,
    "fr": 16_000,
    "it": 18_000,
    "ru": 28_000,
    "zh": 16_000,
}
PIECES = 25_000
WIDTH = 56
AXES_FROM = 30_000  # the commonest entries decide which directions are kept
OUR_SCRIPTS = re.compile(
    rf"{WORD_START}?(?:[a-zàáâãäçèéêëìíîïñòóôõöùúûüœß]+|[а-яё]+|[{HAN}]{{1,4}}"
    r"|[?%+*=$€£@\u2600-\u27bf\U0001f300-\U0001faff])"
)
# Words that `spelling` makes up, and what the teacher is shown for them.
STAND_INS = {NAME: "assistant", "0": "7", "0:0": "7:30"}


def distil(path: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    shown = {WORD_START + word: tokenizer(text).input_ids for word, text in STAND_INS.items()}
    for word in _common_words():
        entry = word if is_han(word) else WORD_START + fold(word)
        if entry not in shown:
            shown[entry] = tokenizer(word).input_ids
    for piece, token in sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]):  # commonest first
        if OUR_SCRIPTS.fullmatch(piece):
            entry = _as_looked_up(piece)
            length = len(entry.lstrip(WORD_START))
            # Every single character is kept, so that any word can be spelt.
            if length == 1 or (length and token < PIECES and len(entry) <= LONGEST_PIECE):
                shown.setdefault(entry, [tokenizer.cls_token_id, token, tokenizer.sep_token_id])
    vectors = _compress(_embed(list(shown.values()))).numpy()
    keys, first = np.unique(np.array([key(entry) for entry in shown], np.uint32), return_index=True)
    edge = np.zeros((1, WIDTH), np.int8)
    np.savez(path, keys=np.insert(keys, 0, 0), vectors=np.concatenate((edge, vectors[first])))


def _common_words() -> list[str]:
    """All languages together, commonest first."""
    ranked = sorted(
        (rank / count, word)
        for language, count in WORDS.items()
        for rank, word in enumerate(top_n_list(language, count))
    )
    return [
        word
        for _, word in ranked
        if word.isalpha() and OUR_SCRIPTS.fullmatch(word) and len(word) < LONGEST_PIECE
    ]


def _as_looked_up(piece: str) -> str:
    bare = fold(piece).lstrip(WORD_START)
    if is_han(bare):
        return bare
    return fold(piece) if bare.isalpha() else WORD_START + bare


@torch.inference_mode()
def _embed(texts: list[list[int]]) -> torch.Tensor:
    teacher = AutoModel.from_pretrained(TEACHER).eval().bfloat16()
    vectors = torch.zeros(len(texts), teacher.config.hidden_size)
    for length in {len(text) for text in texts}:
        for batch in torch.split(
            torch.tensor([i for i, text in enumerate(texts) if len(text) == length]), 256
        ):
            tokens = torch.tensor([texts[i] for i in batch])
            vectors[batch] = teacher(tokens).last_hidden_state.mean(dim=1).float()
    return vectors


def _compress(vectors: torch.Tensor) -> torch.Tensor:
    """The leading principal components, half whitened, as bytes."""
    vectors = torch.nn.functional.normalize(vectors, dim=1)
    vectors = vectors - vectors[:AXES_FROM].mean(dim=0)
    variances, axes = torch.linalg.eigh(vectors[:AXES_FROM].T @ vectors[:AXES_FROM])
    reduced = vectors @ (axes / variances.abs() ** 0.25).flip(1)[:, :WIDTH]
    scaled: torch.Tensor = reduced / reduced.std() * 28
    return scaled.round().clamp(-127, 127).to(torch.int8)
