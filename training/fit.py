"""The student's training loop."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from torch.nn import functional
from torch.nn.utils import clip_grad_norm_
from torch.utils.data import DataLoader, IterableDataset
from tqdm import tqdm

from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.lexicon import Lexicon
from training.batches import Batch, set_rates
from training.examples import Example
from training.lessons import Lessons, Sheet
from training.situations import Situations
from training.student import Student

ROUNDS = 8  # each is a scrambled sheet and then the true one
BATCH = 256
RATE, GRAM_RATE = 1.5e-3, 7e-3
DECAY = 0.03
# The weights of the three things to match: the label, the teacher's scores and its sense of the words.
LABEL, SCORES, SENSE = 2, 5, 200
SOFTENING = 2  # brings out the teacher's second choices


def fit(lessons: Lessons, family: list[Example], lexicon: Lexicon, weights: Path, seed: int) -> None:
    torch.manual_seed(seed)
    teacher, scrambled = lessons.teacher, lessons.scrambled
    sheets = [sheet for turn in range(ROUNDS) for sheet in (scrambled[turn % len(scrambled)], lessons.true)]
    student = Student(lexicon.width, teacher.situation_width, teacher.width)
    groups = [
        {"params": [each], "peak": GRAM_RATE if each is student.grams else RATE}
        for each in student.parameters()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=DECAY, fused=True)
    # A second process reads the scenes while this one learns.
    batches = DataLoader(_Batches(sheets, family, lexicon, seed), None, num_workers=1, prefetch_factor=64)
    progress = tqdm(batches, "The student learns")
    for step, (number, places, batch) in enumerate(progress, start=1):
        sheet = sheets[number]
        senses = sheet.senses[places].float()
        with torch.no_grad():
            taught = (teacher.scores(senses, batch) / SOFTENING).softmax(dim=1)
        scores, guessed = student(batch)
        loss = SCORES * functional.cross_entropy(scores / SOFTENING, taught)
        sense_error = functional.mse_loss(guessed, senses)
        loss += SENSE * sense_error + LABEL * sheet.labelled * batch.loss(scores)
        set_rates(optimiser, step / len(batches))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        # One unclipped spike can switch off every unit that reads the words, for good.
        clip_grad_norm_(student.parameters(), 2)
        optimiser.step()
        progress.set_postfix(sense_error=sense_error.item(), refresh=False)
    student.export(weights)


class _Batches(IterableDataset[tuple[int, list[int], Batch]]):
    """Each batch with its sheet's number and its places there. Every pass draws new situations."""

    def __init__(self, sheets: list[Sheet], family: list[Example], lexicon: Lexicon, seed: int) -> None:
        self._sheets, self._lexicon, self._random = sheets, lexicon, Random(seed)
        self._situations = Situations(family, self._random)

    def __len__(self) -> int:
        return sum(len(sheet.examples) // BATCH for sheet in self._sheets)

    def __iter__(self) -> Iterator[tuple[int, list[int], Batch]]:
        random = self._random
        for number, sheet in enumerate(self._sheets):
            # Texts of about the same length go together, which saves padding.
            lengths = [length * random.uniform(0.85, 1.15) for length in sheet.lengths]
            order = random.sample(range(len(lengths)), len(lengths) // BATCH * BATCH)
            order.sort(key=lengths.__getitem__)
            for start in random.sample(range(0, len(order), BATCH), len(order) // BATCH):
                places = order[start : start + BATCH]
                chosen = [self._situations.vary(sheet.examples[place]) for place in places]
                features = [describe(example.scene(), self._lexicon) for example in chosen]
                yield number, places, Batch.of(chosen, features)
