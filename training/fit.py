"""The training loop."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.lexicon import Lexicon
from hoshi.judges.embedded.network import Kind
from training.augment import Augmenter
from training.examples import Example
from training.glosses import Glossary
from training.network import Batch, Student

EPOCHS = 30
BATCH = 128
DECAY = 1.5e-4  # the share of each weight lost in a step at the peak rate
# Peak learning rates: the usual one, and those of layers whose rows are seldom touched.
RATE, RATES = 3e-3, {"pieces": 1e-2, "grams": 5e-2, "linear": 1e-2}
# Each epoch sees every family example, and for each of them this many from a corpus.
SHARES = {"clinc150": 0.12, "slurp": 0.08, "taskmaster4": 0.02, "ubuntu-irc": 0.15}


def fit(family: list[Example], public: list[Example], lexicon: Lexicon, weights: Path, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random = Random(seed)
    augmenter = Augmenter(family, Glossary(lexicon), random)
    by_source = defaultdict(list)
    for example in public:
        by_source[example.source].append(example)

    student = Student(lexicon, len(describe(family[0].scene(), lexicon).situation))
    groups = []
    for name, layer in student.named_children():
        peak = RATES.get(name, RATE)
        groups.append({"params": layer.parameters(), "peak": peak, "weight_decay": DECAY / peak})
    optimiser = torch.optim.AdamW(groups, fused=True)
    for epoch in range(EPOCHS):
        examples = list(family)
        for source, pool in by_source.items():
            examples += random.choices(pool, k=round(SHARES[source] * len(family)))
        batches = list(_batches([augmenter.vary(example) for example in examples], lexicon, random))
        random.shuffle(batches)
        for step, (batch, allowed) in enumerate(batches, start=1):
            done = (epoch + step / len(batches)) / EPOCHS
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done * 20, 1 - done)
            optimiser.zero_grad()
            torch.autograd.backward([_loss(scores, allowed) for scores in student(batch)])
            optimiser.step()
    student.export(weights)


def _batches(
    examples: list[Example], lexicon: Lexicon, random: Random
) -> Iterator[tuple[Batch, torch.Tensor]]:
    """Texts of about the same length go together, which saves padding."""
    described = [(describe(example.scene(), lexicon), example) for example in examples]
    described.sort(key=lambda pair: len(pair[0].text.rows) * random.uniform(0.7, 1.3))
    for start in range(0, len(described), BATCH):
        features, chosen = zip(*described[start : start + BATCH], strict=True)
        allowed = torch.tensor([[kind in example.kinds for kind in Kind] for example in chosen])
        yield Batch.of(features, [example.busy is not None for example in chosen]), allowed


def _loss(scores: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """The kind's log loss, plus that of the question that matters most: for Hoshi or not."""
    logs = scores.log_softmax(dim=1)
    ours = torch.arange(len(Kind)) <= Kind.STEER
    side = ours == (allowed & ours).any(dim=1, keepdim=True)
    of_kind, of_side = (logs.masked_fill(~each, -1e4).logsumexp(dim=1) for each in (allowed, side))
    return -(of_kind + of_side).mean()
