"""The TEDC paper's RoBERTa baseline: a BIO tagger that is fine-tuned on lookup labels."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mentionary import Document, Lexicon, Mention
from mentionary.preparation.scan import CorpusScan
from mentionary.text.sentences import short_sentences
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import split_words, word_forms
from mentionary.training.choices import TEDC_EPOCHS
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.encoder import load_encoder, training_precision
from mentionary.training.core.loop import Objective, Run, batches_by_length, fit
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.objective import PairSettings
from mentionary.training.nli.tedc import lookup_sentences

_SENTENCES_A_STEP = 8
_LEARNING_RATE = 3e-5
_OUTSIDE = 0


class TokenTagger(Objective[list[Sentence]]):
    """Tags each word at its first token.

    Tag 0 is outside any mention. For the type at index i, tag 2i + 1 begins a mention and
    tag 2i + 2 continues it.
    """

    max_gradient_norm = PairSettings.max_gradient_norm
    warm_up = PairSettings.warm_up

    def __init__(
        self, encoder_name: str, types: Sequence[str], sentences: Sequence[Sentence]
    ) -> None:
        encoder, tokenizer = load_encoder(encoder_name)
        head = nn.Sequential(
            nn.Dropout(PairSettings.dropout),
            nn.Linear(encoder.config.hidden_size, 1 + 2 * len(types)),
        )
        self.model = nn.ModuleDict({"encoder": encoder, "head": head})
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=_LEARNING_RATE, fused=True)
        self._subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
        self._padding_id = tokenizer.pad_token_id
        self._types = types
        self._sentences = sentences

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        sizes = [sentence.size for sentence in self._sentences]
        batches = []
        for indices in batches_by_length(sizes, _SENTENCES_A_STEP, rng):
            batches.append([self._sentences[index] for index in indices])
        return batches

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        logits = self._word_logits([word_forms(sentence.text) for sentence in batch])
        tags = torch.cat([self._tags(sentence) for sentence in batch])
        return nn.functional.cross_entropy(logits, tags.to(logits.device))

    @torch.no_grad()
    def mentions(self, text: str) -> list[Mention]:
        """Tag a text. A continuing tag that follows no beginning of its type is ignored."""
        words = split_words(text)
        sentences = [words.forms[each.start : each.stop] for each in short_sentences(words)]
        tags = self._word_logits(sentences).argmax(dim=1).tolist()
        mentions = []
        for first, tag in enumerate(tags):
            if tag % 2 == 0:
                continue
            stop = first + 1
            while stop < len(tags) and tags[stop] == tag + 1:
                stop += 1
            start, end = words.offsets(first, stop)
            mentions.append(Mention(start, end, text[start:end], self._types[tag // 2]))
        return mentions

    def _tags(self, sentence: Sentence) -> Tensor:
        tags = torch.full((sentence.size,), _OUTSIDE)
        for start, stop, types in sentence.labels:
            if types:
                begin = 2 * self._types.index(types[0]) + 1
                tags[start] = begin
                tags[start + 1 : stop] = begin + 1
        return tags

    def _word_logits(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """(words, tags), for the words of all the sentences in order."""
        sequences = []
        rows = []  # of each word in the batch
        columns = []  # of each word's first token
        for row, sentence in enumerate(sentences):
            ids = list(self._subwords.prefix)
            for word in sentence:
                rows.append(row)
                columns.append(len(ids))
                ids += self._subwords.of(word)
            sequences.append(torch.tensor(ids + self._subwords.suffix))

        device = self.model.encoder.device
        tokens = pad_sequence(sequences, batch_first=True, padding_value=self._padding_id)
        tokens = tokens.to(device)
        with training_precision(self.model, device):
            states = self.model.encoder(tokens, attention_mask=tokens != self._padding_id)[0]
        return self.model.head(states[rows, columns].float())


def train_token_tagger(
    encoder_name: str, lexicon: Lexicon, texts: Iterable[Document], run: Run
) -> TokenTagger:
    """Train on TEDC's labels for the whole text, for as many epochs. It is left on the device."""
    scan = CorpusScan.take(lexicon, texts, run.progress, budget=sys.maxsize, seed=run.seed)
    sentences = list(lookup_sentences(scan))
    torch.manual_seed(run.seed)
    tagger = TokenTagger(encoder_name, lexicon.types, sentences)
    name = fingerprint(encoder_name, sentences)
    fit(tagger, run, task="Training the token tagger", fingerprint=name, epochs=TEDC_EPOCHS)
    tagger.model.to(run.device)
    return tagger
