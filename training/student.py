"""The network as PyTorch learns it, and its export for `hoshi.judges.embedded.network`."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hoshi.judges.embedded.lexicon import BUCKETS, MOST_TOKENS
from hoshi.judges.embedded.network import HEADS, Kind
from training.batches import IMPOSSIBLE, Batch

GRAM, TOKEN, SITUATION, PHRASE, HIDDEN = 24, 160, 96, 320, 128
GRAM_SCALE = 0.35


class Student(nn.Module):
    def __init__(self, meaning_width: int, situation_width: int, sense_width: int) -> None:
        super().__init__()
        self.grams = nn.Parameter(torch.randn(BUCKETS, GRAM) * 0.01)
        self.places = nn.Parameter(torch.randn(MOST_TOKENS, TOKEN) * 0.02)
        self.situation = nn.Linear(situation_width, SITUATION)
        self.setting = nn.Linear(SITUATION, TOKEN)
        self.mix = nn.Linear(meaning_width + GRAM + 1, TOKEN)
        self.near = nn.Linear(3 * TOKEN, TOKEN)
        self.attend = nn.Linear(TOKEN, 3 * TOKEN)
        self.gather = nn.Linear(TOKEN, TOKEN)
        self.phrase = nn.Linear(3 * TOKEN, PHRASE)
        self.hidden = nn.Linear(3 * PHRASE + SITUATION, HIDDEN)
        self.out = nn.Linear(HIDDEN, len(Kind))
        self.sense = nn.Linear(3 * PHRASE, sense_width)  # only for training

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The scores, and a guess at what the teacher makes of the words."""
        present = batch.present
        with torch.autocast("cpu", torch.bfloat16):
            situation = self.situation(batch.situations).relu()
            tokens = self.mix(self._inputs(batch)) + self.setting(situation).unsqueeze(1)
            tokens = (tokens + self.places[: present.shape[1]].bfloat16()) * present
            tokens = tokens + self.near(_with_neighbours(tokens)).relu()
            tokens = (tokens + self.gather(self._attend(tokens, present))) * present
            phrases = self.phrase(_with_neighbours(tokens)).relu() * present
            pooled = (phrases.max(dim=1).values, phrases.sum(dim=1) / present.sum(dim=1), phrases[:, 1])
            text = torch.cat(pooled, dim=1)
            summary = torch.cat((text * _kept(0.15, *text.shape).bfloat16(), situation), dim=1)
            return batch.possible(self.out(self.hidden(summary).relu())), self.sense(text).float()

    def _inputs(self, batch: Batch) -> Tensor:
        count, length, width = batch.meanings.shape
        shares = (batch.grams > 0) * _kept(0.15, *batch.grams.shape) * GRAM_SCALE
        spelling = functional.embedding_bag(
            batch.grams.flatten(0, 1), self.grams, per_sample_weights=shares.flatten(0, 1), mode="sum"
        ).view(count, length, GRAM)
        # Hiding what was learnt by rote makes the network lean on meanings, which carry across languages.
        words = (
            batch.meanings * _kept(0.05, count, 1, width),
            spelling * _kept(0.25, count, length, 1),
        )
        return torch.cat((*words, batch.named), dim=2) * _kept(0.03, count, length, 1)

    def _attend(self, tokens: Tensor, present: Tensor) -> Tensor:
        count, length, width = tokens.shape
        heads = self.attend(functional.rms_norm(tokens, (width,), eps=1e-6))
        queries, keys, values = heads.view(count, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        scores = queries @ keys.transpose(2, 3) * (HEADS / width) ** 0.5
        shares = scores.masked_fill(~present.view(count, 1, 1, length), IMPOSSIBLE).softmax(dim=3)
        gathered: Tensor = (shares @ values).transpose(1, 2).reshape(count, length, width)
        return gathered

    @torch.no_grad()
    def export(self, path: Path) -> None:
        """The grams become bytes, with their scale folded into the layer that reads them."""
        step = self.grams.abs().max() / 127
        grams = (self.grams / step).round().to(torch.int8)
        grams[0] = 0
        weights = {"places": self.places.detach()}
        for name, layer in self.named_children():
            if isinstance(layer, nn.Linear) and layer is not self.sense:
                weights |= {name: layer.weight.T.clone(), f"{name}_bias": layer.bias}
        weights["mix"][-GRAM - 1 : -1] *= step * GRAM_SCALE
        arrays = {name: each.half().contiguous().numpy() for name, each in weights.items()}
        np.savez(path, allow_pickle=False, grams=grams.numpy(), **arrays)


def _kept(dropped: float, *shape: int) -> Tensor:
    """A dropout mask."""
    return (torch.rand(shape) >= dropped) / (1 - dropped)


def _with_neighbours(tokens: Tensor) -> Tensor:
    padded = functional.pad(tokens, (0, 0, 1, 1))
    return torch.cat((padded[:, :-2], tokens, padded[:, 2:]), dim=2)
