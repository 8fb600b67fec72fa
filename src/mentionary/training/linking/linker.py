"""Training the linker for prose, from the lexicon's synonyms and its matches in the text."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import torch

from mentionary.audit.language import function_words
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import longest_matches
from mentionary.link.name_encoder import key_words
from mentionary.link.name_library import NameLibrary
from mentionary.link.similarity import SimilarityLinker
from mentionary.text.normalisation import name_key
from mentionary.text.words import split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit
from mentionary.training.data.scan import CorpusScan
from mentionary.training.linking.calibration import Trial, calibrate, misspelled
from mentionary.training.linking.objective import NameObjective

_MOST_ENTRIES = 200_000  # to learn from; all are in the library
_MOST_TRIALS = 1000
_SHORTEST = 5  # characters: a shorter name is an acronym, which no spelling leads to


def train_name_linker(scan: CorpusScan, run: Run) -> SimilarityLinker:
    rng = random.Random(run.seed)
    matcher = scan.matcher
    entries = rng.sample(matcher.lexicon.entries, min(len(matcher.lexicon), _MOST_ENTRIES))
    groups = [_distinct_keys(entry) for entry in entries]
    trials = list(islice(_hold_out(entries, groups, rng), _MOST_TRIALS))
    in_text = _matches_with_modifiers(scan)
    for entry, group in zip(entries, groups, strict=True):
        group += sorted(in_text.get(entry.id, ()))
    torch.manual_seed(run.seed)
    objective = NameObjective(groups)
    if objective.is_trainable:
        fit(objective, run, task="Name vectors", fingerprint=fingerprint(groups), epochs=1)
    library = NameLibrary(objective.encoder()).holding(matcher.keys)
    return SimilarityLinker(library, calibrate(trials, library, matcher))


def _distinct_keys(entry: Entry) -> list[str]:
    """One for each bag of words, since "Failure, Renal" has the vector of "renal failure"."""
    keys = (name_key(name) for name in entry.names if name not in entry.blocked)
    return list({" ".join(sorted(key_words(key))): key for key in keys}.values())


def _hold_out(entries: list[Entry], groups: list[list[str]], rng: random.Random) -> Iterator[Trial]:
    """Takes a synonym out of some groups. Every other trial is a misspelling."""
    for number, (entry, group) in enumerate(zip(entries, groups, strict=True)):
        if keys := [key for key in group if len(key) >= _SHORTEST]:
            key = rng.choice(keys)
            if len(group) > 1 and number % 2:
                group.remove(key)
                yield Trial(key, entry)
            else:
                yield Trial(misspelled(key, rng), entry)


def _matches_with_modifiers(scan: CorpusScan) -> dict[str, set[str]]:
    """By id, its matches with the word before: "severe hepatitis" is still hepatitis."""
    skipped = function_words(scan.audit.languages)
    keys = defaultdict(set)
    for excerpt in scan.excerpts:
        words = split_words(excerpt.text)
        for match in longest_matches(excerpt, scan.matcher.find(words)):
            start, stop = words.covering(match.start, match.end)
            before = words.forms[start - 1].lower() if start else ""
            is_clear = len(match.entries) == 1 and match.name not in scan.audit.reasons
            if is_clear and before.isalpha() and before not in skipped:
                keys[match.entries[0].id].add(name_key(words.surface(start - 1, stop)))
    return keys
