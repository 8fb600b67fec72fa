"""A second opinion on types, from a linear probe on a larger encoder that stays frozen.

A small encoder finds a new name well, but knows too little to tell a band from an album.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from mentionary.document import Mention
from mentionary.text.sentences import split_sentences, windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words
from mentionary.training.core.encoder import load_encoder, mixed_precision
from mentionary.training.core.loop import Run

_WINDOW_TOKENS = 256
_PENALTY = 250.0  # on the probe's squared weights, which must not memorise a few hundred names
_TASK = "Asking the adviser"


def retyped(
    all_words: Sequence[Words],
    known: Sequence[Sequence[Mention]],
    proposals: Sequence[Sequence[Mention]],
    encoder_name: str,
    run: Run,
) -> list[list[Mention]]:
    """The proposals of each document, with the types that its `known` mentions suggest."""
    reader = _Reader(encoder_name, run.device)
    taught, asked = [], []
    for index, words in enumerate(all_words):
        vectors = reader.vectors(words, [*known[index], *proposals[index]])
        taught += vectors[: len(known[index])]
        asked += vectors[len(known[index]) :]
        run.progress.advance(_TASK, index + 1, len(all_words))
    examples = list(chain.from_iterable(known))
    answers = iter(_classify(torch.stack(taught), examples, torch.stack(asked)) if asked else ())
    return [[replace(mention, type=next(answers)) for mention in own] for own in proposals]


class _Reader:
    def __init__(self, encoder_name: str, device: str) -> None:
        encoder, tokenizer = load_encoder(encoder_name)
        self._encoder: nn.Module = encoder.requires_grad_(False)
        self._device = torch.device(device)
        self._encoder.to(self._device, mixed_precision(self._device))
        self._subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())

    def vectors(self, words: Words, mentions: Sequence[Mention]) -> list[Tensor]:
        """For each mention, the mean state of its words in a low, a middle and the top layer."""
        if not mentions:
            return []
        states = list(self._word_states(words))
        covered = (words.covering(mention.start, mention.end) for mention in mentions)
        spans = [(min(start, len(words) - 1), stop) for start, stop in covered]
        return [torch.cat(states[start : max(stop, start + 1)]).mean(0) for start, stop in spans]

    def _word_states(self, words: Words) -> Iterator[Tensor]:
        """For each word, (tokens, 3 * size)."""
        subwords = self._subwords
        ids = list(map(subwords.of, words.forms))
        sizes = list(map(len, ids))
        for sentence in split_sentences(words):
            for read, owned in windows(sentence, sizes, limit=_WINDOW_TOKENS, overlap=0):
                tokens = [*chain(subwords.prefix, *ids[read.start : read.stop], subwords.suffix)]
                layers = self._encoder(
                    torch.tensor([tokens], device=self._device), output_hidden_states=True
                ).hidden_states
                chosen = [layers[(len(layers) - 1) * third // 3][0] for third in (1, 2, 3)]
                states = torch.cat(chosen, dim=1).float().cpu()
                edges = list(
                    accumulate(sizes[read.start : read.stop], initial=len(subwords.prefix))
                )
                yield from (states[edges[n] : edges[n + 1]] for n in range(len(owned)))


def _classify(taught: Tensor, examples: Sequence[Mention], asked: Tensor) -> list[str]:
    """Logistic regression in which each name, and then each type, weighs the same."""
    uses = Counter((mention.text, mention.type) for mention in examples)
    names = Counter(type for _, type in uses)
    types = sorted(names)
    targets = torch.tensor([types.index(mention.type) for mention in examples])
    weights = torch.tensor([1 / uses[m.text, m.type] / names[m.type] for m in examples])
    weights *= len(uses) / len(types)
    mean, spread = taught.mean(0), taught.std(0, correction=0) + 1e-3
    inputs = (taught - mean) / spread
    probe = nn.Linear(inputs.shape[1], len(types))
    for parameter in probe.parameters():
        nn.init.zeros_(parameter)
    optimizer = torch.optim.LBFGS(probe.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        probe.zero_grad()
        errors = functional.cross_entropy(probe(inputs), targets, reduction="none")
        total = errors @ weights + _PENALTY * probe.weight.square().sum() / 2
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return [types[index] for index in probe((asked - mean) / spread).argmax(1).tolist()]
