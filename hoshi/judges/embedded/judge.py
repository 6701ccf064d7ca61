"""The judge that needs no key: it turns the network's probabilities into answers to the seven questions."""

from functools import lru_cache
from pathlib import Path

from hoshi.core.decisions import Answers, Scene, Verdict
from hoshi.gate.signals import awaits_answer
from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.lexicon import Lexicon
from hoshi.judges.embedded.network import Kind, Network
from hoshi.judges.embedded.spelling import PAUSE, words

MODEL_FOLDER = Path(__file__).parent
LEXICON_FILE = "lexicon.npz"
WEIGHTS_FILE = "weights.npz"

# A correction starts to count where two texts share this much, and counts fully from the second share.
ALIKE_FROM, ALIKE_FULLY = 0.5, 0.75
CORRECTION_WEIGHT = 0.9


class EmbeddedJudge:
    name = "local"

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        self._lexicon = Lexicon(folder / LEXICON_FILE)
        self._network = Network(folder / WEIGHTS_FILE)

    async def judge(self, scene: Scene) -> Verdict:
        return Verdict(self.answer(scene), model="embedded")

    def answer(self, scene: Scene) -> Answers:
        features = describe(scene, self._lexicon)
        busy, chance = features.busy, self._network.chances(features)
        for_hoshi = min(chance[Kind.REQUEST] + chance[Kind.STEER], 1.0)
        # The network cannot tell whose words it reads, and a forward asks nothing unless one was expected.
        if scene.message.forwarded_from is not None and not (busy or awaits_answer(scene)):
            for_hoshi = 0.0
        asked = chance[Kind.OPEN_QUESTION] + chance[Kind.FAVOUR]
        # These questions matter only if the message is not for Hoshi, so they are answered given that.
        # The floor lets them fade when it plainly is.
        otherwise = max(1 - for_hoshi, 0.5)
        return Answers(
            for_hoshi=_corrected(for_hoshi, scene),
            same_plan=_share(chance[Kind.STEER], for_hoshi) if busy else None,
            open_request=_share(asked, otherwise),
            can_help=max(for_hoshi, _share(chance[Kind.OPEN_QUESTION], max(asked, 0.5))),
            answered=_share(chance[Kind.ANSWER], otherwise),
            intrudes=_share(chance[Kind.PERSONAL], otherwise),
            good_news=_share(chance[Kind.GOOD_NEWS], otherwise),
        )


def _corrected(for_hoshi: float, scene: Scene) -> float:
    """Pull the probability towards what the family said of nearly the same message."""
    for correction in scene.corrections:
        ours, theirs = _wording(scene.message.text, scene.name), _wording(correction.text, scene.name)
        shared = _share(len(ours & theirs), len(ours | theirs))
        if shared > ALIKE_FROM:
            pull = CORRECTION_WEIGHT * _share(shared - ALIKE_FROM, ALIKE_FULLY - ALIKE_FROM)
            for_hoshi += pull * (correction.for_hoshi - for_hoshi)
    return for_hoshi


@lru_cache(maxsize=64)
def _wording(text: str, name: str) -> frozenset[str]:
    """Every run of three characters."""
    plain = " ".join(["", *(word for word in words(text, name) if word != PAUSE), ""])
    return frozenset(plain[start : start + 3] for start in range(len(plain) - 2))


def _share(part: float, whole: float) -> float:
    return min(part / whole, 1.0) if whole else 0.0
