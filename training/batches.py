"""Examples as tensors, and what the teacher and the student share in learning from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from hoshi.judges.embedded.features import Features
from hoshi.judges.embedded.network import Kind
from training.examples import Example

IMPOSSIBLE = -1e4


@dataclass(frozen=True, slots=True)
class Batch:
    situations: Tensor
    busy: Tensor
    allowed: Tensor  # for each kind, whether the label admits it
    # By token, padded with zeros:
    present: Tensor
    meanings: Tensor
    grams: Tensor
    named: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], features: Sequence[Features]) -> Self:
        lengths = np.array([len(each.text.words) for each in features])
        present = np.arange(lengths.max()) < lengths[:, None]

        def padded(arrays: list[np.ndarray]) -> Tensor:
            table = np.zeros((*present.shape, arrays[0].shape[1]), arrays[0].dtype)
            table[present] = np.concatenate(arrays)
            return torch.from_numpy(table)

        kinds = list(Kind)
        return cls(
            torch.from_numpy(np.array([each.situation for each in features])),
            torch.tensor([each.busy for each in features]),
            torch.tensor([[kind in example.kinds for kind in kinds] for example in examples]),
            torch.from_numpy(present).unsqueeze(2),
            padded([each.text.meanings for each in features]),
            padded([each.text.grams for each in features]),
            padded([each.named for each in features]),
        )

    def possible(self, scores: Tensor) -> Tensor:
        """Nothing is a steer while Hoshi is idle."""
        idle_steer = ~self.busy.unsqueeze(1) & (torch.arange(len(Kind)) == Kind.STEER)
        return scores.float().masked_fill(idle_steer, IMPOSSIBLE)

    def loss(self, scores: Tensor) -> Tensor:
        """The kind's log loss, plus that of the question that matters most: for Hoshi or not."""
        logs = scores.log_softmax(dim=1)
        ours = torch.arange(len(Kind)) <= Kind.STEER
        side = ours == (self.allowed & ours).any(dim=1, keepdim=True)
        kind, whose = (logs.masked_fill(~each, IMPOSSIBLE).logsumexp(dim=1) for each in (self.allowed, side))
        return -(kind + whose).mean()


def set_rates(optimiser: torch.optim.Optimizer, done: float) -> None:
    """Up to each group's peak in the first twentieth of training, then straight down to nothing."""
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * min(done * 20, 1 - done)
