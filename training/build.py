"""Rebuilds the embedded judge's model: `python -m training.build --corpora DIR`."""

import argparse
import gc
from pathlib import Path

import torch

from hoshi.judges.embedded.judge import LEXICON_FILE, MODEL_FOLDER, WEIGHTS_FILE
from hoshi.judges.embedded.lexicon import Lexicon
from training import corpora
from training.examples import HELD_OUT, family_chats
from training.fit import fit
from training.lessons import prepare
from training.lexicon import distil


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument("--model", type=Path, default=MODEL_FOLDER, help="the folder to write to")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep-lexicon", action="store_true", help="train on the lexicon already there")
    options = parser.parse_args()
    gc.disable()  # it would walk millions of examples again and again
    torch.set_num_threads(2)  # fixed, since the number changes the rounding
    family = [example for example in family_chats() if not example.source.endswith(HELD_OUT)]
    public = corpora.for_training(options.corpora)
    options.model.mkdir(parents=True, exist_ok=True)
    if not options.keep_lexicon:
        torch.manual_seed(options.seed)
        distil(options.model / LEXICON_FILE)
    lexicon = Lexicon(options.model / LEXICON_FILE, cached_words=300_000, cached_texts=300_000)
    lessons = prepare(family, public, lexicon, options.seed)
    torch.set_num_threads(1)
    fit(lessons, family, lexicon, options.model / WEIGHTS_FILE, options.seed)
    print(f"Trained on {len(family):,} written messages and a sample of {len(public):,} public ones.")


if __name__ == "__main__":
    main()
