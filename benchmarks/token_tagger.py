"""The TEDC paper's RoBERTa baseline: a BIO tagger that is fine-tuned on lookup labels."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mentionary import Document, Mention
from mentionary.text.sentences import short_sentences
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import split_words, word_forms
from mentionary.training.core.encoder import load_encoder, training_precision
from mentionary.training.core.loop import Objective
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.objective import PairSettings

_SENTENCES_A_STEP = 8  # 2,000 steps are then over three epochs of BC5CDR


class TokenTagger(Objective[list[Sentence]]):
    """A word's first token has its tag: 0 outside, then a begin and an inside for each type."""

    max_gradient_norm, warm_up = PairSettings.max_gradient_norm, PairSettings.warm_up

    def __init__(
        self, encoder_name: str, types: Sequence[str], sentences: Sequence[Sentence], steps: int
    ) -> None:
        encoder, tokenizer = load_encoder(encoder_name)
        head = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(encoder.config.hidden_size, 1 + 2 * len(types))
        )
        self.model = nn.ModuleDict({"encoder": encoder, "head": head})
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=3e-5, fused=True)
        self._subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
        self._padding = tokenizer.pad_token_id
        self._types, self._sentences, self._steps = types, sentences, steps

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        order = np.resize(rng.permutation(len(self._sentences)), (self._steps, _SENTENCES_A_STEP))
        return [[self._sentences[index] for index in batch] for batch in order]

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        logits = torch.cat(self._logits([word_forms(sentence.text) for sentence in batch]))
        tags = torch.cat([self._tags(sentence) for sentence in batch])
        return nn.functional.cross_entropy(logits, tags.to(logits.device))

    @torch.no_grad()
    def mentions(self, document: Document) -> Iterator[Mention]:
        words = split_words(document.text)
        sentences = [words.forms[s.start : s.stop] for s in short_sentences(words, [])]
        tags = [*torch.cat(self._logits(sentences)).argmax(1).tolist(), 0]
        for first in (word for word, tag in enumerate(tags) if tag % 2):
            stop = next(w for w in range(first + 1, len(tags)) if tags[w] != tags[first] + 1)
            type = self._types[tags[first] // 2]
            yield Mention(*words.offsets(first, stop), words.surface(first, stop), type)

    def _tags(self, sentence: Sentence) -> Tensor:
        tags = torch.zeros(sentence.size, dtype=torch.long)
        for start, stop, types in sentence.labels:
            if types:
                tags[start:stop] = 2 * self._types.index(types[0]) + 2
                tags[start] -= 1
        return tags

    def _logits(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        subwords, device = self._subwords, self.model.encoder.device
        ids = [list(map(subwords.of, forms)) for forms in sentences]
        rows = [torch.tensor([*chain(subwords.prefix, *row, subwords.suffix)]) for row in ids]
        tokens = pad_sequence(rows, batch_first=True, padding_value=self._padding).to(device)
        with training_precision(self.model, device):
            states = self.model.encoder(tokens, attention_mask=tokens != self._padding)[0]
        firsts = [[*accumulate(map(len, row[:-1]), initial=len(subwords.prefix))] for row in ids]
        return [row[at] for row, at in zip(self.model.head(states.float()), firsts, strict=True)]
