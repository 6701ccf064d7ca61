"""What the student is to learn: messages, with what a trained teacher makes of each."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.lexicon import Lexicon
from training.examples import HOSHI, Example
from training.situations import Situations
from training.synonyms import Thesaurus
from training.teacher import Teacher
from training.wording import Rewriter

# A sheet holds every family example, and for each of them this many from a corpus.
SHARES = {"clinc150": 0.08, "slurp": 0.04, "taskmaster4": 0.01, "ubuntu-irc": 0.07}
SCRAMBLED_SHEETS = 2


@dataclass(frozen=True, slots=True)
class Sheet:
    examples: list[Example]
    lengths: list[int]  # in the student's tokens
    senses: Tensor
    labelled: bool  # if not, the examples' kinds no longer hold


@dataclass(frozen=True, slots=True)
class Lessons:
    teacher: Teacher
    true: Sheet
    scrambled: list[Sheet]


def prepare(family: list[Example], public: list[Example], lexicon: Lexicon, seed: int) -> Lessons:
    torch.manual_seed(seed)
    random = Random(seed)
    rewriter, situations = Rewriter(family, Thesaurus(lexicon), random), Situations(family, random)
    by_source = defaultdict(list)
    for example in public:
        by_source[example.source].append(example)

    def draw() -> list[Example]:
        drawn = list(family)
        for source, pool in by_source.items():
            drawn += random.sample(pool, min(round(SHARES[source] * len(family)), len(pool)))
        return drawn

    def sheet(*, labelled: bool) -> Sheet:
        examples = list(map(rewriter.retype if labelled else rewriter.scramble, draw()))
        lengths = [len(lexicon.read(example.text, HOSHI).words) for example in examples]
        return Sheet(examples, lengths, teacher.senses(examples), labelled)

    teacher = Teacher(len(describe(family[0].scene(), lexicon).situation))
    teacher.learn([situations.vary(rewriter.retype(example)) for example in draw()], lexicon, random)
    return Lessons(teacher, sheet(labelled=True), [sheet(labelled=False) for _ in range(SCRAMBLED_SHEETS)])
