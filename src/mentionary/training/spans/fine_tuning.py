"""Fine-tuning a recogniser on one user's labelled text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from torch import Tensor

from mentionary.preparation.examples import Examples
from mentionary.preparation.scan import CorpusScan
from mentionary.text.span_inputs import MAX_WIDTH, Example, sentence_passages
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Objective, Run, batches_by_length, fit, minutes_for
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.pretraining.loss import Episode, episode_loss, score_episode
from mentionary.training.pretraining.network import Recogniser
from mentionary.training.pretraining.objective import optimizer_for
from mentionary.training.spans.examples import LabelledPassage, label_passages
from mentionary.utils.progress import counted


@dataclass(frozen=True, kw_only=True)
class TuningSettings:
    """How a recogniser learns a user's types. The defaults are `balanced`'s, chosen on dev files.

    Attributes:
        encoder_rate, head_rate: The peak learning rates.
        batch_words: About how many words of the text a step reads.
        most_sentences: The most sentences of a step, however short they are.
        examples: About how many examples make the type library of a step.
        steps: A small corpus is repeated to reach about this many, within the budget. A large
            one is read once.
        substitution: The chance that a mention is replaced by a listed name of its type.
        masking: The chance that a word is hidden, so that context has to carry weight.
        overrule_from: The score from which the student overrules a teacher that saw no mention.
            Such a span is left out of the loss. With 1 that never happens.
    """

    encoder_rate: float = 1e-4
    head_rate: float = 5e-4
    batch_words: int = 400
    most_sentences: int = 32
    examples: int = 24
    steps: int = 200
    substitution: float = 0.2
    masking: float = 0.0
    overrule_from: float = 1.0


class FineTuning(Objective[list[Sentence]]):
    """Episodes as in pre-training, with the user's examples and the user's sentences.

    Args:
        model: The recogniser to train.
        sentences: The labelled text.
        examples: Known names in their contexts. Each step's library has a few of each type.
        scan: Its lexicon gives the names that are put in the places of mentions.
        settings: The hyperparameters.
    """

    model: Recogniser
    max_gradient_norm = 1.0
    warm_up = 0.08

    def __init__(
        self,
        model: Recogniser,
        sentences: Sequence[Sentence],
        examples: Examples,
        scan: CorpusScan,
        settings: TuningSettings,
    ) -> None:
        self.model = model
        self.optimizer = optimizer_for(model, settings.encoder_rate, settings.head_rate)
        self._sentences = sentences
        self._settings = settings
        self._substitute = Substitution(
            scan.trusted_names(), probability=settings.substitution, max_width=MAX_WIDTH
        )
        self._contexts: dict[str, list[list[Example]]] = {}  # by type, then by name
        for name, contexts in examples.items():
            self._contexts.setdefault(name.type, []).append(contexts)
        self._types = sorted(self._contexts)
        descriptions = scan.matcher.lexicon.type_descriptions
        self._titles = [Example.of_title(descriptions.get(type, type)) for type in self._types]

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        lengths = [sentence.size for sentence in self._sentences]
        size = round(self._settings.batch_words / float(np.mean(lengths)))
        batches = batches_by_length(lengths, min(max(size, 1), self._settings.most_sentences), rng)
        return [[self._sentences[index] for index in batch] for batch in batches]

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        cut = partial(sentence_passages, subwords=self.model.subwords)
        labelled: list[LabelledPassage] = []
        for sentence in batch:
            labelled += label_passages(self._substitute(sentence, rng), cut, self._types)
        if not labelled:  # nothing but punctuation
            return self.model.mention.bias.sum() * 0

        if self._settings.masking:
            labelled = [self._masked(passage, rng) for passage in labelled]

        episode = self._episode(labelled, rng)
        logits, name_logits = score_episode(self.model, episode)
        scores = logits.detach().amax(dim=1).sigmoid().cpu().numpy()
        may_be_missed = np.concatenate([passage.may_be_missed() for passage in labelled])
        episode.weights[may_be_missed & (scores > self._settings.overrule_from)] = 0
        return episode_loss(episode, logits, name_logits)

    def _masked(self, labelled: LabelledPassage, rng: np.random.Generator) -> LabelledPassage:
        """A copy in which the tokens of some words are replaced by a special token."""
        tokens = labelled.passage.tokens.copy()
        for start, stop in pairwise(labelled.passage.edges):
            if rng.random() < self._settings.masking:
                tokens[start:stop] = self.model.subwords.suffix[-1]
        return replace(labelled, passage=replace(labelled.passage, tokens=tokens))

    def _episode(self, labelled: Sequence[LabelledPassage], rng: np.random.Generator) -> Episode:
        examples = []
        example_types = []
        names_a_type = max(self._settings.examples // len(self._types), 2)
        for index, type in enumerate(self._types):
            names = self._contexts[type]
            for name in rng.permutation(len(names))[:names_a_type]:
                examples.append(names[name][rng.integers(len(names[name]))])
                example_types.append(index)

        targets = np.concatenate([passage.targets for passage in labelled])
        is_unlabelled = np.isnan(targets).any(axis=1)
        targets[is_unlabelled] = 0
        return Episode(
            examples,
            example_types,
            titles=self._titles,
            passages=[passage.passage for passage in labelled],
            targets=targets,
            is_name=targets.max(axis=1),
            weights=(~is_unlabelled).astype(np.float32),
        )


def fine_tune(
    model: Recogniser,
    sentences: Sequence[Sentence],
    examples: Examples,
    scan: CorpusScan,
    *,
    settings: TuningSettings,
    run: Run,
    task: str = "Training",
) -> None:
    """Train a recogniser in place.

    Args:
        model, sentences, examples, settings: As for `FineTuning`.
        scan: Gives the lexicon, and the budget of words.
        run: The seed, device, checkpoints and progress.
        task: The name under which progress is reported.
    """
    objective = FineTuning(model, sentences, examples, scan, settings)
    words = sum(sentence.size for sentence in sentences)
    steps_an_epoch = len(objective.batches(np.random.default_rng(run.seed)))
    wanted_epochs = round(settings.steps / steps_an_epoch)
    epochs = max(min(wanted_epochs, scan.budget // words), 1)
    run.progress.note(
        f"{task} on {words:,} words, for {counted(epochs, 'epoch')}, should take "
        f"about {minutes_for(objective, epochs * steps_an_epoch, run)} min."
    )
    start = model.first.weight.detach().cpu().numpy()  # tells the rounds and the models apart
    history = fingerprint(
        settings, model, start, epochs, sentences, examples, scan.matcher.lexicon.digest
    )
    fit(objective, run, task=task, fingerprint=history, epochs=epochs)
