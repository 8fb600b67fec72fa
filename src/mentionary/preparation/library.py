"""Building a finder from a pre-trained encoder, a list and a sample of the text."""

import random
from collections.abc import Sequence
from itertools import chain

import numpy as np

from mentionary.document import Document
from mentionary.find.library import Background, SpanVectors, measure_background, unit_length
from mentionary.find.library_finder import Exemplars, LibraryFinder, listed_names
from mentionary.find.span_encoder import SpanEncoder
from mentionary.preparation.examples import Examples
from mentionary.preparation.scan import CorpusScan
from mentionary.text.sentences import short_sentences
from mentionary.text.span_inputs import sentence_passages
from mentionary.text.words import split_words

_BACKGROUND_WORDS = 4000  # their spans far outnumber the dimensions of the covariance


def build_finder(
    encoder: SpanEncoder,
    scan: CorpusScan,
    examples: Examples,
    *,
    threshold: float,
    uses: SpanVectors | None = None,
) -> LibraryFinder:
    """Make a type library with no gradient, and the finder that tags with it.

    Args:
        encoder: Gives spans their vectors.
        scan: The audited lexicon and a sample of the text.
        examples: The names that show each type, in their contexts.
        threshold: The least score of a mention.
        uses: What `embed_examples` gives, if the caller has it already.
    """
    if uses is None:
        uses = embed_examples(encoder, examples)
    exemplars = Exemplars(
        names=list(examples),
        vectors=_mean_vectors(examples, uses),
        backgrounds=_backgrounds(encoder, [*scan.excerpts, *scan.gold], scan.seed),
        listed=frozenset(listed_names(scan.matcher.lexicon)),
    )
    finder = LibraryFinder(
        encoder=encoder,
        exemplars=exemplars,
        types=[],
        threshold=threshold,
        trust=scan.audit.trust,
    )
    return finder.for_lexicon(scan.matcher)


def embed_examples(encoder: SpanEncoder, examples: Examples) -> SpanVectors:
    """Embed each example in each of its contexts, in order.

    Args:
        encoder: Gives spans their vectors.
        examples: The names that show each type, in their contexts.
    """
    return encoder.embed(list(chain.from_iterable(examples.values())))


def _mean_vectors(examples: Examples, uses: SpanVectors) -> SpanVectors:
    """For each name, the mean of its vectors over its contexts."""
    counts = np.array([len(contexts) for contexts in examples.values()])
    starts = counts.cumsum() - counts
    meanings = unit_length(np.add.reduceat(uses.meanings, starts))
    edges = unit_length(np.add.reduceat(uses.edges, starts))
    name_logits = np.add.reduceat(uses.name_logits, starts) / counts.astype(np.float32)
    return SpanVectors(meanings, edges, name_logits)


def _backgrounds(
    encoder: SpanEncoder, documents: Sequence[Document], seed: int
) -> tuple[Background, Background]:
    """The spread of the spans of some random sentences, in both spaces."""
    sentences = []
    for document in documents:
        words = split_words(document.text)
        for sentence in short_sentences(words, document.turns):
            sentences.append(words.forms[sentence.start : sentence.stop])
    random.Random(seed).shuffle(sentences)

    forms: list[str] = []
    ranges = []
    for sentence_forms in sentences:
        if len(forms) >= _BACKGROUND_WORDS:
            break
        ranges.append(range(len(forms), len(forms) + len(sentence_forms)))
        forms += sentence_forms
    passages = list(sentence_passages(forms, ranges, encoder.subwords))
    spans = encoder.encode(passages)
    return (
        measure_background(np, spans.meanings, spans.name_logits),
        measure_background(np, spans.edges, spans.name_logits),
    )
