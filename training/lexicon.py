"""Distils the lexicon: each entry's vector is what a multilingual sentence encoder makes of it alone."""

import re
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

from hoshi.judges.embedded.lexicon import LONGEST_PIECE, WORD_START, is_han, key
from hoshi.judges.embedded.spelling import HAN, NAME, fold

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# How many of each language's commonest words get a vector. Other words are spelt from the encoder's pieces.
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
SLICES, SLICE_WIDTH = 48, 3
LAYERS = (0, 5, 12)  # the early ones know more of a word's grammar, and the last more of its meaning
AXES_FROM = 30_000  # the commonest entries decide which directions are kept
OUR_SCRIPTS = re.compile(
    rf"{WORD_START}?(?:[a-zàáâãäçèéêëìíîïñòóôõöùúûüœß]+|[а-яё]+|[{HAN}]{{1,4}}"
    r"|[?%+*=$€£@\u2600-\u27bf\U0001f300-\U0001faff])"
)
# Words that `spelling` makes up, and what the encoder is shown for them.
STAND_INS = {NAME: "assistant", "0": "7", "0:0": "7:30"}


def distil(path: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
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
    codes, codebooks = _quantise(_reduce(_embed(list(shown.values()))))
    keys, first = np.unique(np.array([key(entry) for entry in shown], np.uint32), return_index=True)
    np.savez(path, keys=keys, codes=codes.numpy()[first], codebooks=codebooks.numpy())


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
    encoder = AutoModel.from_pretrained(ENCODER).eval().bfloat16()
    vectors = torch.zeros(len(texts), len(LAYERS), encoder.config.hidden_size)
    for length in {len(text) for text in texts}:
        places = torch.tensor([i for i, text in enumerate(texts) if len(text) == length])
        for batch in torch.split(places, 256):
            states = encoder(torch.tensor([texts[i] for i in batch]), output_hidden_states=True).hidden_states
            vectors[batch] = torch.stack([states[layer][:, 1:-1].mean(dim=1) for layer in LAYERS], 1).float()
    return vectors


def _reduce(layers: torch.Tensor) -> torch.Tensor:
    """The leading principal components of all layers together, half whitened."""
    vectors = torch.nn.functional.normalize(layers - layers[:AXES_FROM].mean(dim=0), dim=2).flatten(1)
    variances, axes = torch.linalg.eigh(vectors[:AXES_FROM].T @ vectors[:AXES_FROM])
    reduced: torch.Tensor = vectors @ (axes / variances.abs() ** 0.25).flip(1)[:, : SLICES * SLICE_WIDTH]
    return reduced / reduced.std() * 0.4


def _quantise(vectors: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Product quantisation: k-means on each slice of the vectors, so that a byte can stand for the slice."""
    codes, codebooks = [], []
    for points in torch.split(vectors, SLICE_WIDTH, dim=1):
        sample = points[torch.randperm(len(points))[:AXES_FROM]]
        centres = sample[:256]
        for _ in range(12):
            nearest = torch.cdist(sample, centres).argmin(dim=1)
            owners = nearest.unsqueeze(1).expand_as(sample)
            centres = centres.scatter_reduce(0, owners, sample, "mean", include_self=False)
        codes.append(torch.cdist(points, centres).argmin(dim=1).to(torch.uint8))
        codebooks.append(centres)
    return torch.stack(codes, dim=1), torch.stack(codebooks)
