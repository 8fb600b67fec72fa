"""Training a recogniser from a lexicon and raw text: sample, fit, export."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.find.spans import SpanFinder
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.names import NameLinker
from mentionary.progress import counted, logger
from mentionary.runtime import Graph
from mentionary.storage import Model
from mentionary.text.passages import Passage, scorer_inputs
from mentionary.text.pieces import Pieces
from mentionary.training import encoder as encoders
from mentionary.training.checkpoint import fingerprint
from mentionary.training.export import export
from mentionary.training.loop import Run, fit
from mentionary.training.quantise import quantise
from mentionary.training.sample import Sample, draw_sample
from mentionary.training.span_model import SpanModel
from mentionary.training.span_objective import SpanObjective, SpanSettings

_CHECKED_SENTENCES = 1000
_LEAST_AGREEMENT = 0.98


def train_recogniser(
    lexicon: Lexicon,
    documents: Iterable[Document],
    run: Run,
    *,
    encoder: str | None,
    budget: int,
    settings: SpanSettings = SpanSettings(),  # noqa: B008 - it is frozen
    keep_float: bool = False,
) -> Model:
    """Train on lookup matches, reading at most `budget` words. Gold mentions are never read."""
    matcher = Matcher(lexicon)
    sample = draw_sample(documents, matcher, budget // settings.epochs, run)
    _check_sample(sample, lexicon)
    run.progress.note(
        f"Matched {len(sample.matches):,} of {len(lexicon):,} entries, "
        f"{counted(sample.matches.total(), 'time')} in {counted(sample.documents, 'document')}."
    )
    encoder = encoder or _default_encoder(sample, run)
    finder, passages, facts = _fit_finder(lexicon, sample, encoder, budget, settings, run)
    precision = "float32"
    if not keep_float:
        finder, precision = quantised_if_faithful(finder, passages)
    _report_new_names(finder, matcher, sample, run)
    training = {
        "method": "span",
        "preset": "balanced",
        "encoder": encoder,
        "weights": precision,
        "seed": run.seed,
        "documents": sample.documents,
        "entries_matched": len(sample.matches),
    }
    return Model(finder, NameLinker(), matcher, training | facts)


def quantised_if_faithful(
    finder: SpanFinder, passages: Sequence[Passage]
) -> tuple[SpanFinder, str]:
    """The int8 finder if it picks the same spans as the float one, and the name of the choice."""
    small = replace(finder, graph=Graph(quantise(finder.graph.model)))
    before, after = (
        {(index, span[:3]) for index, own in enumerate(each.score(passages)) for span in own}
        for each in (finder, small)
    )
    agreement = 2 * len(before & after) / (len(before) + len(after)) if before or after else 1.0
    if agreement >= _LEAST_AGREEMENT:
        return small, "int8"
    logger.warning(
        "The int8 model agrees with the float one on only %.1f%% of spans. "
        "Keeping float, which tags more slowly.",
        100 * agreement,
    )
    return finder, "float32"


def _check_sample(sample: Sample, lexicon: Lexicon) -> None:
    if not sample.words:
        raise MentionaryError("There is no text to train on. Check the files that you gave.")
    if not any(len(label.types) == 1 for s in sample.sentences for label in s.labels):
        examples = ", ".join(repr(entry.name) for entry in lexicon.entries[:3])
        raise MentionaryError(
            f"No name of the lexicon was found in {counted(sample.documents, 'document')}, "
            "or none with a single type. Check that the right column holds the names "
            f"(they read {examples}), and that the text writes them that way."
        )


def _default_encoder(sample: Sample, run: Run) -> str:
    if encoders.is_english([sentence.text for sentence in sample.sentences]):
        return encoders.ENGLISH_ENCODER
    run.progress.note(
        f"The text is not all English, so the encoder is {encoders.MULTILINGUAL_ENCODER}."
    )
    return encoders.MULTILINGUAL_ENCODER


def _fit_finder(
    lexicon: Lexicon,
    sample: Sample,
    encoder_name: str,
    budget: int,
    settings: SpanSettings,
    run: Run,
) -> tuple[SpanFinder, list[Passage], dict[str, Any]]:
    torch.manual_seed(run.seed)
    encoder, tokenizer = encoders.load_encoder(encoder_name)
    pieces = Pieces(tokenizer.backend_tokenizer.to_str())
    types = sorted({name for s in sample.sentences for label in s.labels for name in label.types})
    words = sum(sentence.size for sentence in sample.sentences)
    steps_an_epoch = math.ceil(len(sample.sentences) / settings.batch_size)
    wanted = max(settings.epochs, math.ceil(settings.least_steps / steps_an_epoch))
    epochs = max(min(wanted, budget // words), 1)
    run.progress.note(
        f"Training on {words:,} of {sample.words:,} words, for {counted(epochs, 'epoch')}."
    )

    model = SpanModel(
        encoder, types=len(types), max_width=settings.max_width, dropout=settings.dropout
    )
    padding_id = tokenizer.pad_token_id or 0
    mask_id = tokenizer.mask_token_id or tokenizer.unk_token_id or padding_id
    objective = SpanObjective(
        model,
        sample.sentences,
        settings,
        lexicon=lexicon,
        types=types,
        pieces=pieces,
        padding_id=padding_id,
        mask_id=mask_id,
    )
    fit(
        objective,
        run,
        task="Training",
        fingerprint=fingerprint(settings, encoder_name, epochs, lexicon.digest, sample.sentences),
        epochs=epochs,
    )
    order = np.random.default_rng(0).permutation(len(sample.sentences))[:_CHECKED_SENTENCES]
    passages = [e.passage for e in objective.examples(sample.sentences[i] for i in order)]
    checks = [scorer_inputs(passages[:2]), *(scorer_inputs([p]) for p in passages[:4])]
    finder = SpanFinder(
        graph=export(model, checks),
        pieces=pieces,
        types=types,
        max_width=settings.max_width,
        threshold=settings.threshold,
    )
    return finder, passages, {"words_sampled": words, "epochs": epochs}


def _report_new_names(finder: SpanFinder, matcher: Matcher, sample: Sample, run: Run) -> None:
    documents = [Document(sentence.text) for sentence in sample.sentences]
    names = Counter(
        " ".join(mention.text.split())
        for mentions in finder.find(documents, matcher, None)
        for mention in mentions
        if mention.source == "model" and not matcher.entries_named(mention.text)
    )
    examples = ", ".join(name for name, _ in names.most_common(8))
    run.progress.note(
        f"Found {counted(len(names), 'name')} in the training sample that the lexicon lacks"
        + (f", such as {examples}." if names else ".")
    )
