"""Training the linker for prose, from the lexicon's synonyms, the raw text and any labels."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import wordfreq

from mentionary.audit.language import function_words
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import longest_matches
from mentionary.link.frequencies import Frequencies, Language
from mentionary.link.labelled import LabelledLinks
from mentionary.link.name_encoder import content_words
from mentionary.link.name_library import SHORT_LIST, Learned, NameLibrary, count_pairs
from mentionary.link.settings import FEW_SYNONYMS, MANY_SYNONYMS, Rules
from mentionary.link.similarity import SimilarityLinker
from mentionary.link.synonyms import Attested
from mentionary.preparation.linking.labels import labelled_links, linked_documents
from mentionary.preparation.linking.vectors import NameVectors
from mentionary.preparation.linking.weights import collect_trials, fit_weights
from mentionary.preparation.scan import CorpusScan
from mentionary.text.normalisation import name_key, normalise_word
from mentionary.text.words import split_words
from mentionary.utils.progress import Progress

_MOST_ENTRIES = 200_000  # vectors are learned from a sample this large, and link to every entry
_MOST_COUNTED_NAMES = 300_000  # bounds the time of counting pairs of names that differ by a word
_FEWEST_DOCUMENTS = 3  # a word in fewer documents may be a typo that was made twice
_PRIOR_STRENGTH = 3.0  # labels move the default weights only where dozens agree


def train_name_linker(scan: CorpusScan, progress: Progress) -> SimilarityLinker:
    """Train the linker for a lexicon.

    Args:
        scan: The lexicon, a sample of the raw text, and the labelled documents if there are any.
        progress: Gets the notes.
    """
    matcher = scan.matcher
    vectors = _train_vectors(scan, progress)
    codes = tuple(scan.audit.languages)
    in_corpus = _document_frequencies(scan.audit.usage.opening)
    language = Language(codes, _word_frequencies(codes), in_corpus)

    def name_library(labelled: LabelledLinks) -> NameLibrary:
        # The library of a short list counts its own pairs each time that it is loaded.
        attested = Attested({}, {})
        if len(matcher.keys) > SHORT_LIST:
            attested = count_pairs(matcher, labelled, _MOST_COUNTED_NAMES)
        learned = Learned(vectors.encoder(), attested, language, labelled)
        return NameLibrary(learned, Rules(), matcher)

    weights = MANY_SYNONYMS if vectors.has_many_synonyms else FEW_SYNONYMS
    linker = SimilarityLinker(name_library(LabelledLinks()), weights)
    gold = linked_documents(scan.gold, matcher)
    if not gold:
        return linker

    # The weights are fitted before the labelled names are added, since each would find itself.
    weights = fit_weights(collect_trials(linker, gold), weights, _PRIOR_STRENGTH)
    labelled = labelled_links(gold, matcher)
    progress.note(f"The labels give the links of {len(labelled.links):,} spellings.")
    return replace(linker, library=name_library(labelled), weights=weights)


def _train_vectors(scan: CorpusScan, progress: Progress) -> NameVectors:
    """Learn name vectors from each entry's names, and from how the text modifies them."""
    lexicon = scan.matcher.lexicon
    entries = random.Random(scan.seed).sample(lexicon.entries, min(len(lexicon), _MOST_ENTRIES))
    modified_names = _matches_with_modifiers(scan)
    groups = []
    for entry in entries:
        groups.append(_distinct_keys(entry) + sorted(modified_names.get(entry.id, ())))
    vectors = NameVectors(groups, scan.seed)
    vectors.train(progress)
    return vectors


def _distinct_keys(entry: Entry) -> list[str]:
    """An entry's normalised names, with one for each bag of words.

    Word order does not change a vector, so "Failure, Renal" teaches nothing about "renal failure".
    """
    keys_by_words = {}
    for name in entry.names:
        if name not in entry.blocked:
            key = name_key(name)
            keys_by_words[" ".join(sorted(content_words(key)))] = key
    return list(keys_by_words.values())


def _matches_with_modifiers(scan: CorpusScan) -> dict[str, set[str]]:
    """Each entry's matches together with the word before them, normalised, by the entry's id.

    They serve as more synonyms: "severe hepatitis" is still hepatitis.
    """
    skipped = function_words(scan.audit.languages)
    keys = defaultdict(set)
    for excerpt in scan.excerpts:
        words = split_words(excerpt.text)
        for match in longest_matches(excerpt, scan.matcher.find(words)):
            start, stop = words.covering(match.start, match.end)
            before = words.forms[start - 1].lower() if start else ""
            is_unambiguous = len(match.entries) == 1 and match.name not in scan.audit.reasons
            if is_unambiguous and before.isalpha() and before not in skipped:
                keys[match.entries[0].id].add(name_key(words.surface(start - 1, stop)))
    return keys


@cache
def _word_frequencies(codes: tuple[str, ...]) -> Frequencies:
    """How often each normalised word occurs in a billion words, summed over some languages."""
    per_billion: defaultdict[str, float] = defaultdict(float)
    for code in codes:
        if code not in wordfreq.available_languages():
            continue
        for word, share in wordfreq.get_frequency_dict(code).items():
            if word.isalpha():
                per_billion[normalise_word(word)] += share * 1e9
    return Frequencies.of(per_billion)


def _document_frequencies(texts: Iterable[str]) -> Frequencies:
    """How many distinct texts have each normalised word. Rare words are left out."""
    counts: Counter[str] = Counter()
    for text in set(texts):
        counts.update(set(name_key(text).split()))
    common = {word: count for word, count in sorted(counts.items()) if count >= _FEWEST_DOCUMENTS}
    return Frequencies.of(common)
