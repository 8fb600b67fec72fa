"""Showing at a glance what a new finder makes of its text."""

from collections import defaultdict

from mentionary.analysis.spellings import NameUses, ranked
from mentionary.component import Finder
from mentionary.preparation.sample import even_sample
from mentionary.preparation.scan import CorpusScan
from mentionary.text.normalisation import name_key
from mentionary.utils.progress import Progress, counted

_SAMPLE_CHARACTERS = 60_000
_NAMES_A_TYPE = 8


def report_new_names(finder: Finder, scan: CorpusScan, progress: Progress) -> None:
    """Name the commonest unlisted names of each type in a sample of the text.

    Args:
        finder: The finder that was just made.
        scan: Its lexicon and its text.
        progress: Gets the notes.
    """
    sample = even_sample(scan.excerpts, _SAMPLE_CHARACTERS)
    names: defaultdict[str, NameUses] = defaultdict(NameUses)
    for mentions in finder.find(sample, scan.matcher, None):
        for mention in mentions:
            if mention.source == "model" and not scan.matcher.entries_named(mention.text):
                names[name_key(mention.text)].add(mention)

    words = sum(len(excerpt.text.split()) for excerpt in sample)
    ending = ". The commonest:" if names else "."
    progress.note(
        f"Found {counted(len(names), 'name')} that the lexicon lacks in "
        f"{counted(words, 'word')} of the text{ending}"
    )
    counts_by_type: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for uses in names.values():
        counts_by_type[uses.type][uses.name] = uses.count
    for type, counts in sorted(counts_by_type.items()):
        commonest = ranked(counts)[:_NAMES_A_TYPE]
        listing = ", ".join(f"{name} ({counts[name]:,})" for name in commonest)
        progress.note(f"  {type}: {listing}")
