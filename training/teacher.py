"""The sentence encoder, fine-tuned as a judge. It is far too big and slow to ship, so it teaches."""

from random import Random

import torch
from torch import Tensor, nn
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.lexicon import Lexicon
from hoshi.judges.embedded.network import Kind
from training.batches import Batch, set_rates
from training.examples import Example
from training.lexicon import ENCODER

BATCH = 96
FROZEN_LAYERS = 3
ENCODER_RATE, HEAD_RATE = 1.5e-4, 3e-3
TOKENS_AT_EACH_END = 20


class Teacher:
    """The encoder sees only the words, so that a text is encoded once for any number of situations."""

    def __init__(self, situation_width: int) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self._encoder = AutoModel.from_pretrained(ENCODER).eval()
        self.situation_width = situation_width
        self.width: int = self._encoder.config.hidden_size
        self._head = nn.Sequential(
            nn.Linear(self.width + situation_width, 256), nn.ReLU(), nn.Linear(256, len(Kind))
        )

    def learn(self, examples: list[Example], lexicon: Lexicon, random: Random) -> None:
        """One pass."""
        learning = self._encoder.requires_grad_(False).encoder.layer[FROZEN_LAYERS:].requires_grad_(True)
        groups = [
            {"params": learning.parameters(), "peak": ENCODER_RATE},
            {"params": self._head.parameters(), "peak": HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        examples = random.sample(examples, len(examples))
        texts = self._tokens(examples)
        batches = _by_length(texts)
        random.shuffle(batches)
        for step, places in enumerate(tqdm(batches, "The teacher learns"), start=1):
            chosen = [examples[place] for place in places]
            batch = Batch.of(chosen, [describe(example.scene(), lexicon) for example in chosen])
            with torch.autocast("cpu", torch.bfloat16):
                senses = self._encode([texts[place] for place in places])
            set_rates(optimiser, step / len(batches))
            optimiser.zero_grad()
            torch.autograd.backward(batch.loss(self.scores(senses, batch)))
            nn.utils.clip_grad_norm_(learning.parameters(), 1)
            optimiser.step()
        self._encoder.bfloat16()

    @torch.no_grad()
    def senses(self, examples: list[Example]) -> Tensor:
        """What the teacher makes of each message's words."""
        texts = self._tokens(examples)
        senses = torch.zeros(len(texts), self.width, dtype=torch.bfloat16)
        for places in tqdm(_by_length(texts), "The teacher reads"):
            senses[places] = self._encode([texts[place] for place in places])
        return senses

    def scores(self, senses: Tensor, batch: Batch) -> Tensor:
        return batch.possible(self._head(torch.cat((senses.float(), batch.situations), dim=1)))

    def _tokens(self, examples: list[Example]) -> list[list[int]]:
        # The student sees neither case nor a last full stop.
        texts = [example.text.lower().rstrip(".!。！ ") for example in examples]
        return [
            ids[:TOKENS_AT_EACH_END] + ids[TOKENS_AT_EACH_END:][-TOKENS_AT_EACH_END:]
            for ids in self._tokenizer(texts, verbose=False).input_ids
        ]

    def _encode(self, texts: list[list[int]]) -> Tensor:
        longest, pad = max(map(len, texts)), self._tokenizer.pad_token_id
        ids = torch.tensor([text + [pad] * (longest - len(text)) for text in texts])
        present = ids.ne(pad)
        states: Tensor = self._encoder(ids, attention_mask=present).last_hidden_state
        return (states * present.unsqueeze(2)).sum(dim=1) / present.sum(dim=1, keepdim=True)


def _by_length(texts: list[list[int]]) -> list[list[int]]:
    """Batches of places. Texts of the same length go together, which saves padding."""
    places = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    return [places[start : start + BATCH] for start in range(0, len(places), BATCH)]
