"""Fine-tuning the encoder that ships with `people`: the lower layers of a small one, in int8."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from mentionary.dialogue import english
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.people.pointing import antecedent_candidates, distance_costs
from mentionary.dialogue.people.tagger import COLUMNS, Tag
from mentionary.dialogue.people.things.scene import IT
from mentionary.dialogue.people.vectors import POINTER_SIZE, QUERY_SIZE, EncoderWindow, cut_windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.encoder import load_encoder
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, fit
from mentionary.training.core.quantise import quantise
from mentionary.training.dialogue.people.annotated import Annotated
from mentionary.training.dialogue.people.embeddings import PackedEmbedding
from mentionary.training.dialogue.people.tagger import allowed_labels, tagging_loss
from mentionary.utils.chunks import chunked
from mentionary.utils.onnx import Graph

_SINGULAR = {str(tag) for tag in (Tag.NAME, Tag.PERSON, Tag.THING_NAME, Tag.THING)}
_PRONOUNS = {*english.THIRD_SINGULAR, *IT}
_BARRED = -1e4  # the logit of a choice that is not allowed
# The losses are sums, and are divided by about so many of each as a step has.
_ANAPHORS_IN_A_STEP = 40
_WORDS_IN_A_STEP = 400


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    """What is fine-tuned, and how.

    Attributes:
        name: The pretrained encoder, of BERT's family.
        layers: The layers whose outputs make up a word's vector. Any above are dropped: a sentence
            encoder's last layers hold a sentence's topic and little syntax.
        frozen_layers: How many of the lowest stay as they are, like the embeddings.
        heads: The attention heads that the queries and keys start from, each with the layer whose
            output it reads. Untrained, these are among the best on GAP's development split.
        noun_weight: How much a name or noun counts as an anaphor, where a pronoun counts 1.
        partial_weight: The weight of a pronoun in a corpus that marks only one a text, as GAP does.
        batch_tokens: The fewest tokens in a step.
    """

    name: str = "intfloat/e5-small-v2"
    layers: tuple[int, ...] = (3, 6, 8)
    frozen_layers: int = 3
    heads: tuple[tuple[int, int], ...] = ((6, 1), (6, 5), (6, 7), (8, 8), (8, 10), (8, 11))
    noun_weight: float = 0.4
    partial_weight: float = 2.0
    batch_tokens: int = 400
    learning_rate: float = 1.2e-4
    label_learning_rate: float = 1e-3
    epochs: int = 1


class PointingEncoder(nn.Module):
    """An encoder's lower layers, and on top a query and a key for each token.

    Their product scores antecedents, as in start-to-end coreference (Kirstain et al. 2021), so
    no pair of mentions needs a pass of its own, and the two may lie in different windows.
    """

    def __init__(self, encoder: Any, settings: EncoderSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.layers = settings.layers
        size = encoder.config.hidden_size
        self.pointers = nn.Linear(len(self.layers) * size, 2 * QUERY_SIZE)
        self.no_antecedent = nn.Linear(size, 2)
        if settings.heads:
            self._start_from(settings.heads)
        encoder.embeddings.word_embeddings = PackedEmbedding(encoder.get_input_embeddings().weight)
        del encoder.encoder.layer[max(self.layers) :]
        encoder.pooler = None
        for part in (encoder.embeddings, encoder.encoder.layer[: settings.frozen_layers]):
            part.requires_grad_(False)
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # one epoch needs none, and on a CPU it is slow

    def forward(self, input_ids: Tensor) -> Tensor:
        """From (sequences, tokens) to (sequences, tokens, layers * size + POINTER_SIZE)."""
        states = self.encoder(input_ids=input_ids, output_hidden_states=True).hidden_states
        layers = torch.cat([states[layer] for layer in self.layers], dim=-1)
        pointers = self.pointers(layers) / QUERY_SIZE**0.25 / 1.5
        return torch.cat([layers, pointers, self.no_antecedent(states[-1])], dim=-1)

    @torch.no_grad()
    def _start_from(self, heads: Sequence[tuple[int, int]]) -> None:
        """Copy some attention heads into the queries and keys."""
        weights = self.pointers.weight.zero_().view(2, len(heads), -1, self.pointers.in_features)
        biases = self.pointers.bias.view(2, len(heads), -1)
        for number, (layer, head) in enumerate(heads):
            attention = self.encoder.encoder.layer[layer].attention.self
            for side, part in enumerate((attention.query, attention.key)):
                columns = weights[side, number].chunk(len(self.layers), -1)
                head_size = biases.shape[-1]
                columns[self.layers.index(layer)].copy_(part.weight.split(head_size)[head])
                biases[side, number] = part.bias.split(head_size)[head]


class Crop(NamedTuple):
    """Two windows in a row, so that antecedents are also learned across windows.

    Attributes:
        windows: What is read.
        labels: (words, labels), those that each word may have, or None where too few are marked.
        heads: (m,), the last word of each singular mention in the third person, in order.
        same: (m, m), whether two mentions are of one chain.
        forms: (m,), each mention's last word, without case.
        is_pronoun: (m,), whether it is a pronoun.
        weights: (m,), how much it counts as an anaphor.
    """

    windows: list[EncoderWindow]
    labels: NDArray[np.bool_] | None
    heads: NDArray[np.int64]
    same: NDArray[np.bool_]
    forms: NDArray[np.str_]
    is_pronoun: NDArray[np.bool_]
    weights: NDArray[np.float32]


def train_encoder(
    corpus: Sequence[Annotated], settings: EncoderSettings, run: Run
) -> FrozenEncoder:
    """Fine-tune an encoder to point at antecedents and to tag, then export and quantise it.

    Args:
        corpus: The labelled documents.
        settings: The encoder and the hyperparameters.
        run: The seed, the device and where to report progress.
    """
    encoder, tokenizer = load_encoder(settings.name)
    subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
    crops = [crop for annotated in corpus for crop in cut_crops(annotated, subwords, settings)]
    torch.manual_seed(run.seed)
    objective = EncoderObjective(PointingEncoder(encoder, settings), crops, settings, run)
    identity = fingerprint(settings, *(crop.windows[0].tokens for crop in crops))
    fit(objective, run, task="Encoder", fingerprint=identity, epochs=settings.epochs)
    rng = np.random.default_rng(0)
    checks = [
        {"input_ids": rng.integers(5, tokenizer.vocab_size, shape)} for shape in ((2, 9), (1, 30))
    ]
    return FrozenEncoder(Graph(quantise(export(objective.encoder, checks).model)), subwords)


def cut_crops(
    annotated: Annotated, subwords: SubwordTokenizer, settings: EncoderSettings
) -> Iterator[Crop]:
    """A document's crops. "I" and "you" are left out, since the encoder knows no speakers."""
    words = split_words(annotated.document.text)
    labels = allowed_labels(annotated, words) if annotated.complete else None
    marked = _chains_by_head(annotated, words)
    pronoun_weight = 1 if annotated.complete else settings.partial_weight
    noun_weight = settings.noun_weight if annotated.complete else 0
    for windows in chunked(cut_windows(words.forms, subwords), 2):
        start, stop = windows[0].words.start, windows[-1].words.stop
        heads = [at for at in range(start, stop) if at in marked]
        chains = np.array([marked[at] for at in heads], str)
        forms = np.array([english.plain(words.forms[at]) for at in heads], str)
        is_pronoun = np.isin(forms, list(_PRONOUNS))
        yield Crop(
            windows,
            None if labels is None else labels[start:stop],
            np.array(heads, np.int64) - start,
            chains[:, None] == chains,
            forms,
            is_pronoun,
            np.where(is_pronoun, pronoun_weight, noun_weight).astype(np.float32),
        )


def _chains_by_head(annotated: Annotated, words: Words) -> dict[int, str]:
    """The chain of each singular mention in the third person, by the index of its last word."""
    chains = {}
    if Tag.THING in annotated.complete:  # an empty "it" is a chain of its own
        for at, form in enumerate(words.forms):
            if form.lower() in IT:
                chains[at] = str(-at)
    for mention in annotated.document.mentions:
        is_singular = mention.type in _SINGULAR or english.plain(mention.text) in _PRONOUNS
        if mention.entities and is_singular:
            _, stop = words.covering(mention.start, mention.end)
            chains[stop - 1] = mention.entities[0].id
    return chains


class EncoderObjective(Objective[list[Crop]]):
    """The marginal likelihood of the right antecedents, beside the tagger's loss."""

    max_gradient_norm = 1.0
    warm_up = 0.06

    def __init__(
        self, encoder: PointingEncoder, crops: Sequence[Crop], settings: EncoderSettings, run: Run
    ) -> None:
        self.encoder = encoder
        self._device = run.device
        self._labels = nn.Linear(encoder.pointers.in_features, len(COLUMNS))
        self.model = nn.ModuleList([encoder, self._labels])
        pretrained = [*encoder.encoder.parameters(), *encoder.pointers.parameters()]
        fresh = [*encoder.no_antecedent.parameters(), *self._labels.parameters()]
        groups: list[dict[str, Any]] = [
            {"params": [parameter for parameter in pretrained if parameter.requires_grad]},
            {"params": fresh, "lr": settings.label_learning_rate},
        ]
        self.optimizer = torch.optim.AdamW(groups, settings.learning_rate, fused=True)
        shuffled = [crops[at] for at in np.random.default_rng(run.seed).permutation(len(crops))]
        self._batches = list(
            chunked(
                shuffled,
                len(crops),
                size=lambda crop: sum(len(window.tokens) for window in crop.windows),
                full_at=settings.batch_tokens,
            )
        )

    def batches(self, rng: np.random.Generator) -> list[list[Crop]]:
        return [self._batches[index] for index in rng.permutation(len(self._batches))]

    def loss(self, batch: list[Crop], elapsed: float, rng: np.random.Generator) -> Tensor:
        losses: list[Tensor] = []
        for crop in batch:
            states, pointers = self.read(crop)
            losses.extend(self._antecedent_losses(crop, pointers[crop.heads]))
            if crop.labels is not None:
                tagging = tagging_loss(self._labels(states), self._tensor(crop.labels))
                losses.append(tagging * len(states) / _WORDS_IN_A_STEP)
        return torch.stack(losses).sum()

    def read(self, crop: Crop) -> tuple[Tensor, Tensor]:
        """The layers' outputs (words, layers * size), and the pointers (words, POINTER_SIZE)."""
        by_window = []
        for window in crop.windows:
            [states] = self.encoder(self._tensor(window.tokens[None]))
            by_window.append(states[self._tensor(window.ends)].mean(0))
        vectors = torch.cat(by_window)
        return vectors[:, :-POINTER_SIZE], vectors[:, -POINTER_SIZE:]

    def _antecedent_losses(self, crop: Crop, pointers: Tensor) -> Iterator[Tensor]:
        """A loss for each mask of `antecedent_candidates`, given the mentions' pointers."""
        queries, keys, none_logits = torch.split(pointers, [QUERY_SIZE, QUERY_SIZE, 2], -1)
        logits = queries @ keys.T - self._tensor(distance_costs(crop.heads))
        masks = antecedent_candidates(crop.forms, crop.is_pronoun)
        for allowed, none in zip(masks, none_logits.T, strict=True):
            choices = torch.column_stack([none, logits])
            right = crop.same & allowed
            is_allowed = self._tensor(np.column_stack([np.ones(len(right), bool), allowed]))
            is_right = self._tensor(np.column_stack([~right.any(1), right]))
            total = choices.masked_fill(~is_allowed, _BARRED).logsumexp(1)
            right_total = choices.masked_fill(~is_right, _BARRED).logsumexp(1)
            yield (total - right_total) @ self._tensor(crop.weights) / _ANAPHORS_IN_A_STEP

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.as_tensor(array, device=self._device)
