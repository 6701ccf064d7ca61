"""Rebuilds the embedded judge's model: `python -m training.build --corpora DIR`."""

import argparse
from pathlib import Path

import torch

from hoshi.judges.embedded.judge import LEXICON_FILE, MODEL_FOLDER, WEIGHTS_FILE
from hoshi.judges.embedded.lexicon import Lexicon
from training import corpora
from training.examples import family_chats
from training.fit import fit
from training.lexicon import distil


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep-lexicon", action="store_true", help="train on the lexicon already built")
    options = parser.parse_args()
    torch.set_num_threads(1)  # more would change the rounding
    family, public = family_chats(), corpora.for_training(options.corpora)
    if not options.keep_lexicon:
        distil(MODEL_FOLDER / LEXICON_FILE)
    fit(family, public, Lexicon(MODEL_FOLDER / LEXICON_FILE), MODEL_FOLDER / WEIGHTS_FILE, options.seed)
    print(f"Trained on {len(family):,} family messages and {len(public):,} public ones.")


if __name__ == "__main__":
    main()
