"""Prints the held-out figures: `python -m training.report --corpora DIR`.

Each fold trains a model without one whole batch of family chats and without whole corpora, and
judges those with the code that ships.
"""

import argparse
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from hoshi.core.decisions import Answers
from hoshi.gate.decide import PLAINLY, YES
from hoshi.gate.signals import SPEAK_ABOVE, read_room, weigh
from hoshi.judges.embedded.judge import LEXICON_FILE, MODEL_FOLDER, WEIGHTS_FILE, EmbeddedJudge
from hoshi.judges.embedded.lexicon import Lexicon
from hoshi.judges.embedded.network import Kind
from training import corpora
from training.examples import HOSHI, Example, family_chats
from training.fit import fit

# The batch of family chats that a fold holds out, and the corpora that it holds out.
# Settings were chosen on batch a, so that is not reported.
FOLDS = {"-c": ("slurp", "ubuntu-irc"), "-d": ("clinc150",)}
CORPUS_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class Judged:
    example: Example
    answers: Answers
    speaks: bool  # admitted, or volunteering


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    family, public = _held_out(options.corpora, options.seed)

    games = list(corpora.llmafia(options.corpora))
    public += _judge(EmbeddedJudge(), games)
    _print_errors("Family chats", family, lambda example: "all")
    _print_errors("Batch", family, lambda example: example.source[-1])
    _print_errors("Language", family, lambda example: example.language)
    _print_errors("Situation", family, _situation)
    _print_errors("Corpus", public, lambda example: example.source)
    _print_calibration(family)
    _print_other_questions(family)
    _print_speed(games)


def _held_out(folder: Path, seed: int) -> tuple[list[Judged], list[Judged]]:
    chats, public = family_chats(), corpora.for_training(folder)
    judged_chats, judged_public = [], []
    for ending, left_out in FOLDS.items():
        with TemporaryDirectory() as name:
            model = Path(name)
            shutil.copy(MODEL_FOLDER / LEXICON_FILE, model)
            fit(
                [each for each in chats if not each.source.endswith(ending)],
                [each for each in public if each.source not in left_out],
                Lexicon(model / LEXICON_FILE),
                model / WEIGHTS_FILE,
                seed,
            )
            judge = EmbeddedJudge(model)
        judged_chats += _judge(judge, [each for each in chats if each.source.endswith(ending)])
        for corpus in left_out:
            unseen = [each for each in public if each.source == corpus]
            judged_public += _judge(judge, Random(seed).sample(unseen, CORPUS_SAMPLE))
    return judged_chats, judged_public


def _judge(judge: EmbeddedJudge, examples: Iterable[Example]) -> list[Judged]:
    judged = []
    for example in examples:
        scene = example.scene()
        answers = judge.answer(scene)
        volunteers = answers.can_help >= YES and weigh(answers, read_room(scene, ()), {}).score > SPEAK_ABOVE
        judged.append(Judged(example, answers, answers.for_hoshi >= YES or volunteers))
    return judged


def _situation(example: Example) -> str:
    if example.busy:
        return "Hoshi is busy"
    return "Hoshi has just spoken" if any(line.speaker == HOSHI for line in example.lines[-3:]) else "other"


def _rate(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}" if outcomes else "-"


def _print_errors(heading: str, judged: list[Judged], group_of: Callable[[Example], str]) -> None:
    """Open questions count on neither side, since speaking and silence are both acceptable there."""
    groups = defaultdict(list)
    for each in judged:
        if Kind.OPEN_QUESTION not in each.example.kinds:
            groups[group_of(each.example)].append(each)
    print(f"\n| {heading} | Missed | Interruptions |\n|---|---|---|")
    for name, group in sorted(groups.items()):
        missed = [not each.speaks for each in group if each.example.for_hoshi]
        interrupted = [each.speaks for each in group if not each.example.for_hoshi]
        print(f"| {name} | {_rate(missed)} | {_rate(interrupted)} |")


def _print_calibration(judged: list[Judged]) -> None:
    print("\n| Mean `for_hoshi` | Were for Hoshi |\n|---|---|")
    for fifth in range(5):
        group = [each for each in judged if min(int(each.answers.for_hoshi * 5), 4) == fifth]
        said = sum(each.answers.for_hoshi for each in group) / len(group)
        print(f"| {said:.1%} | {_rate([each.example.for_hoshi for each in group])} |")


def _print_other_questions(judged: list[Judged]) -> None:
    agreed = [
        (each.answers.same_plan >= YES) == (Kind.STEER in each.example.kinds)
        for each in judged
        if each.answers.same_plan is not None and each.example.for_hoshi
    ]
    cheered = [Kind.GOOD_NEWS in each.example.kinds for each in judged if each.answers.good_news >= PLAINLY]
    helped = [each.speaks for each in judged if Kind.OPEN_QUESTION in each.example.kinds]
    print(f"\nSteer told from separate errand: {_rate(agreed)}")
    print(f"Reactions that fell on good news or thanks: {_rate(cheered)}")
    print(f"Open questions taken up: {_rate(helped)}")


def _print_speed(examples: list[Example]) -> None:
    scenes = [example.scene() for example in examples]
    started = process_time()
    judge = EmbeddedJudge()
    loaded = process_time()
    for scene in scenes:
        judge.answer(scene)
    each = (process_time() - loaded) / len(scenes)
    print(f"Processor time: {(loaded - started) * 1e3:.0f} ms to load, {each * 1e6:.0f} µs a message")


if __name__ == "__main__":
    main()
