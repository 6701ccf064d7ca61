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

PIECE, MIX, PHRASE, HIDDEN = 8, 96, 256, 128
MEANING_SCALE = 1 / 56
GIST_SCALE = 3
DEEP_VOTE = 0.75  # the linear model has the rest


@dataclass(frozen=True, slots=True)
class Batch:
    rows: Tensor  # padded with -1
    grams: Tensor  # all texts' grams, end to end
    gram_counts: Tensor
    gists: Tensor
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
            torch.from_numpy(np.stack([each.text.gist for each in features])),
            torch.from_numpy(np.stack([each.situation for each in features])),
            torch.tensor(busy),
        )


class Student(nn.Module):
    """Two models that learn apart and vote: a deep one on meanings, and a linear one on spelling."""

    def __init__(self, lexicon: Lexicon, situation_width: int) -> None:
        super().__init__()
        self.meanings = torch.from_numpy(lexicon.vectors).float() * MEANING_SCALE
        meaning_width = self.meanings.shape[1]
        self.pieces = nn.Embedding(BUCKETS, PIECE)
        self.mix = nn.Linear(meaning_width + PIECE, MIX, bias=False)
        self.phrase = nn.Linear(3 * MIX, PHRASE)
        self.hidden = nn.Linear(3 * PHRASE + situation_width, HIDDEN)
        self.out = nn.Linear(HIDDEN, len(Kind))
        self.grams = nn.Embedding(BUCKETS, len(Kind))
        self.linear = nn.Linear(meaning_width + situation_width, len(Kind))
        nn.init.zeros_(self.pieces.weight)
        nn.init.zeros_(self.grams.weight)

    def forward(self, batch: Batch) -> list[Tensor]:
        """Each model's scores."""
        idle_steer = ~batch.busy.unsqueeze(1) & (torch.arange(len(Kind)) == Kind.STEER)
        with torch.autocast("cpu", torch.bfloat16):
            deep = self._deep(batch)
        return [scores.float().masked_fill(idle_steer, -1e4) for scores in (deep, self._linear(batch))]

    def _deep(self, batch: Batch) -> Tensor:
        present, rows = (batch.rows >= 0).unsqueeze(2), batch.rows.clamp(min=0)
        # Hiding what was learnt by rote makes the network lean on meanings, which carry across languages.
        learnt = self.pieces(rows % BUCKETS) * _kept(0.4, *rows.shape, 1)
        pieces = torch.cat((self.meanings[rows], learnt), dim=2) * _kept(0.08, *rows.shape, 1)
        pieces = self.mix(pieces * _kept(0.15, len(rows), 1, pieces.shape[2])) * present
        padded = functional.pad(pieces, (0, 0, 1, 1))
        phrases = self.phrase(torch.cat((padded[:, :-2], pieces, padded[:, 2:]), dim=2)).relu() * present
        text = torch.cat((phrases.amax(dim=1), phrases.sum(dim=1) / present.sum(dim=1), phrases[:, 1]), dim=1)
        summary = torch.cat((text * _kept(0.25, *text.shape), batch.situations), dim=1)
        scores: Tensor = self.out(self.hidden(summary).relu())
        return scores

    def _linear(self, batch: Batch) -> Tensor:
        counts = batch.gram_counts
        owners = torch.repeat_interleave(counts)
        grams = self.grams.weight.index_select(0, batch.grams) * _kept(0.2, len(batch.grams), 1)
        totals = torch.zeros(len(counts), len(Kind)).index_add(0, owners, grams)
        rest: Tensor = self.linear(torch.cat((batch.gists * GIST_SCALE, batch.situations), dim=1))
        return totals / counts.sqrt().unsqueeze(1) + rest

    @torch.no_grad()
    def export(self, path: Path) -> None:
        """Tables become bytes, and every scale is folded into the layer that follows it."""
        pieces, piece_scale = _as_bytes(self.pieces.weight)
        grams, gram_scale = _as_bytes(self.grams.weight)
        mix, linear = self.mix.weight.T.clone(), self.linear.weight.T.clone()
        mix[:-PIECE] *= MEANING_SCALE
        mix[-PIECE:] *= piece_scale
        linear[: self.meanings.shape[1]] *= GIST_SCALE
        linear = torch.cat((torch.eye(len(Kind)) * gram_scale, linear))
        out = torch.cat((self.out.weight.T * DEEP_VOTE, linear * (1 - DEEP_VOTE)))
        out_bias = self.out.bias * DEEP_VOTE + self.linear.bias * (1 - DEEP_VOTE)
        weights = {
            "pieces": pieces,
            "grams": grams,
            "mix": mix,
            "phrase": self.phrase.weight.T,
            "phrase_bias": self.phrase.bias,
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "out": out,
            "out_bias": out_bias,
        }
        arrays = {name: each.detach().contiguous().numpy() for name, each in weights.items()}
        np.savez(path, allow_pickle=False, **arrays)


def _kept(dropped: float, *shape: int) -> Tensor:
    """A dropout mask."""
    return (torch.rand(shape) >= dropped) / (1 - dropped)


def _as_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    scale = table.abs().max() / 127
    return (table / scale).round().to(torch.int8), scale
