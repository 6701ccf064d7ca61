"""The network as PyTorch learns it, and its export for `hoshi.judges.embedded.network`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hoshi.judges.embedded.features import Features
from hoshi.judges.embedded.lexicon import BUCKETS, Lexicon
from hoshi.judges.embedded.network import Kind

PIECE, GRAM, MIX, PHRASE, HIDDEN = 16, 16, 96, 256, 128
MEANING_SCALE = 1 / 56


@dataclass(frozen=True, slots=True)
class Batch:
    rows: Tensor  # padded with -1
    grams: Tensor  # all texts' grams, end to end
    gram_counts: Tensor
    situations: Tensor
    busy: Tensor

    @classmethod
    def of(cls, features: Sequence[Features], busy: Sequence[bool]) -> Self:
        longest = max(len(each.text.rows) for each in features)
        return cls(
            torch.from_numpy(
                np.array([each.text.rows + [-1] * (longest - len(each.text.rows)) for each in features])
            ),
            torch.from_numpy(np.array([gram for each in features for gram in each.text.grams])),
            torch.tensor([len(each.text.grams) for each in features]),
            torch.from_numpy(np.stack([each.situation for each in features])),
            torch.tensor(busy),
        )


class Student(nn.Module):
    def __init__(self, lexicon: Lexicon, situation_width: int) -> None:
        super().__init__()
        self.meanings = torch.from_numpy(lexicon.vectors).float() * MEANING_SCALE
        self.pieces = nn.Embedding(BUCKETS, PIECE)
        self.grams = nn.EmbeddingBag(BUCKETS, GRAM, mode="sum")
        self.mix = nn.Linear(self.meanings.shape[1] + PIECE, MIX, bias=False)
        self.phrase = nn.Linear(3 * MIX, PHRASE)
        self.hidden = nn.Linear(3 * PHRASE + GRAM + situation_width, HIDDEN)
        self.out = nn.Linear(HIDDEN, len(Kind))
        nn.init.zeros_(self.pieces.weight)
        nn.init.zeros_(self.grams.weight)

    def forward(self, batch: Batch) -> Tensor:
        present, rows = (batch.rows >= 0).unsqueeze(2), batch.rows.clamp(min=0)
        # Hiding what was learnt by rote makes the network lean on meanings, which carry across languages.
        learnt = self.pieces(rows % BUCKETS) * self._kept(0.4, *rows.shape, 1)
        pieces = torch.cat((self.meanings[rows], learnt), dim=2) * self._kept(0.08, *rows.shape, 1)
        pieces = self.mix(pieces * self._kept(0.15, len(rows), 1, pieces.shape[2])) * present
        padded = functional.pad(pieces, (0, 0, 1, 1))
        phrases = self.phrase(torch.cat((padded[:, :-2], pieces, padded[:, 2:]), dim=2)).relu() * present
        counts = batch.gram_counts
        grams = self.grams(batch.grams, counts.cumsum(0) - counts) / counts.sqrt().unsqueeze(1)
        text = torch.cat(
            (phrases.max(dim=1).values, phrases.sum(dim=1) / present.sum(dim=1), phrases[:, 1]), dim=1
        )
        summary = (
            text * self._kept(0.25, *text.shape),
            grams * self._kept(0.5, len(rows), 1),
            batch.situations,
        )
        scores: Tensor = self.out(self.hidden(torch.cat(summary, dim=1)).relu()).float()
        idle_steer = ~batch.busy.unsqueeze(1) & (torch.arange(len(Kind)) == Kind.STEER)
        return scores.masked_fill(idle_steer, -1e4)

    def _kept(self, dropped: float, *shape: int) -> Tensor | float:
        return (torch.rand(shape) >= dropped) / (1 - dropped) if self.training else 1.0

    @torch.no_grad()
    def export(self, path: Path, temperature: float, lean: float) -> None:
        """Tables become bytes, and every scale is folded into the layer that follows it."""
        pieces, piece_scale = _as_bytes(self.pieces.weight)
        grams, gram_scale = _as_bytes(self.grams.weight)
        mix, hidden = self.mix.weight.T.clone(), self.hidden.weight.T.clone()
        mix[:-PIECE] *= MEANING_SCALE
        mix[-PIECE:] *= piece_scale
        hidden[3 * PHRASE : 3 * PHRASE + GRAM] *= gram_scale
        out_bias = self.out.bias / temperature
        out_bias[[Kind.REQUEST, Kind.STEER]] += lean
        weights = {
            "pieces": pieces,
            "grams": grams,
            "mix": mix,
            "phrase": self.phrase.weight.T,
            "phrase_bias": self.phrase.bias,
            "hidden": hidden,
            "hidden_bias": self.hidden.bias,
            "out": self.out.weight.T / temperature,
            "out_bias": out_bias,
        }
        np.savez(path, **{name: each.detach().contiguous().numpy() for name, each in weights.items()})


def _as_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    scale = table.abs().max() / 127
    return (table / scale).round().to(torch.int8), scale
