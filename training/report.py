"""Measures a model on what it never saw: `python -m training.report --corpora DIR`."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from time import process_time

from hoshi.core.decisions import Answers
from hoshi.gate.decide import PLAINLY, YES
from hoshi.gate.signals import SPEAK_ABOVE, read_room, weigh
from hoshi.judges.embedded.judge import MODEL_FOLDER, EmbeddedJudge
from hoshi.judges.embedded.network import Kind
from training import corpora
from training.examples import HELD_OUT, HOSHI, Example, family_chats, phrasing


@dataclass(frozen=True, slots=True)
class Judged:
    example: Example
    answers: Answers
    speaks: bool  # admitted, or volunteering


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument("--model", type=Path, default=MODEL_FOLDER, help="the folder of the model")
    options = parser.parse_args()
    judge = EmbeddedJudge(options.model)
    family = _judge(judge, _held_out())
    public = _judge(judge, corpora.for_measuring(options.corpora))
    _print_errors("Family chats", family, lambda example: "all")
    _print_errors("Language", family, lambda example: example.language)
    _print_errors("Situation", family, _situation)
    _print_errors("Corpus", public, lambda example: f"{example.source}, {example.language}")
    _print_calibration(family)
    _print_other_questions(family)
    _print_speed(options.model, list(corpora.llmafia(options.corpora)))


def _held_out() -> list[Example]:
    """The held-out batch, less the phrasings that another batch also has."""
    chats = family_chats()
    seen = {phrasing(each.text) for each in chats if not each.source.endswith(HELD_OUT)} - {None}
    return [each for each in chats if each.source.endswith(HELD_OUT) and phrasing(each.text) not in seen]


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


def _print_speed(model: Path, examples: list[Example]) -> None:
    scenes = [example.scene() for example in examples]
    started = process_time()
    judge = EmbeddedJudge(model)
    loaded = process_time()
    for scene in scenes:
        judge.answer(scene)
    each = (process_time() - loaded) / len(scenes)
    print(f"Processor time: {(loaded - started) * 1e3:.0f} ms to load, {each * 1e6:.0f} µs a message")


if __name__ == "__main__":
    main()
