"""Choosing the examples of each type: known names, each in a few of its contexts."""

import random
from collections import Counter
from collections.abc import Iterator

from mentionary.document import Document
from mentionary.find.library_finder import TypedName
from mentionary.lexicon.matching import longest_matches
from mentionary.preparation.scan import CorpusScan
from mentionary.text.sentences import short_sentences
from mentionary.text.span_inputs import Example
from mentionary.text.words import Words, split_words
from mentionary.utils.progress import Progress

Examples = dict[TypedName, list[Example]]

_CONTEXTS_A_NAME = 4
_MOST_NAMES_A_TYPE = 100
_ENOUGH_NAMES_A_TYPE = 30  # with fewer in the text, names that it never uses are read alone


def choose_examples(scan: CorpusScan, progress: Progress) -> Examples:
    """Gather the trusted and the labelled names that the text uses, and cap each type.

    A type that the text never uses gets no examples, and is left to lookup. The model would give
    it whatever stands out in this text.

    Args:
        scan: The audited lexicon, a sample of the text, and any labelled documents.
        progress: Is warned of such types.

    Returns:
        For each name, up to four of its contexts. The commonest names come first.
    """
    rng = random.Random(scan.seed)
    uses: Examples = {}
    for name, example in _uses(scan):
        uses.setdefault(name, []).append(example)

    examples: Examples = {}
    names_by_type: Counter[str] = Counter()
    shuffled = rng.sample(list(uses), len(uses))  # so that chance breaks the ties
    commonest_first = sorted(shuffled, key=lambda name: -len(uses[name]))
    for name in commonest_first:
        if names_by_type[name.type] < _MOST_NAMES_A_TYPE:
            names_by_type[name.type] += 1
            contexts = list(dict.fromkeys(uses[name]))
            examples[name] = rng.sample(contexts, min(len(contexts), _CONTEXTS_A_NAME))

    unused_types: set[str] = set()
    if examples:
        unused_types = set(scan.matcher.lexicon.types).difference(names_by_type)
    if unused_types:
        progress.warn(
            f"The text has no listed name of the type {', '.join(sorted(unused_types))}, so no new "
            "ones will be found. List a few that it uses."
        )

    # Fill up the types that have few examples with listed names that the text lacks.
    listed = scan.trusted_names()
    for name in rng.sample(listed, len(listed)):
        if name.type in unused_types:
            continue
        if names_by_type[name.type] < _ENOUGH_NAMES_A_TYPE and name not in examples:
            names_by_type[name.type] += 1
            examples[name] = [Example.alone(name.name)]
    return examples


def _uses(scan: CorpusScan) -> Iterator[tuple[TypedName, Example]]:
    """Each known name of the sample and of the labelled documents, in its sentence."""
    for document in (*scan.excerpts, *scan.gold):
        words = split_words(document.text)
        sentences = short_sentences(words, document.turns)
        sentence = range(0)
        for offset, end, name in sorted(_known_names(scan, document, words)):
            start, stop = words.covering(offset, end)
            if start >= stop:
                continue
            while start >= sentence.stop:
                sentence = next(sentences)
            forms = words.forms[sentence.start : max(sentence.stop, stop)]
            yield name, Example.in_context(forms, start - sentence.start, stop - sentence.start)


def _known_names(
    scan: CorpusScan, document: Document, words: Words
) -> Iterator[tuple[int, int, TypedName]]:
    """The start, end and name of a labelled document's mentions, or else of its trusted matches."""
    if document.labelled:
        for mention in document.mentions:
            yield mention.start, mention.end, TypedName(mention.text, mention.type)
        return
    matches = scan.matcher.find(words)
    trusted = [match for match in matches if scan.audit.trust.accepts(match, words)]
    for match in longest_matches(document, trusted):
        yield match.start, match.end, TypedName(match.name, match.entries[0].type)
