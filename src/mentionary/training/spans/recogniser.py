"""Training the span scorer, or its student, from a lexicon and raw text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from mentionary.audit.verdicts import Audit
from mentionary.document import Document
from mentionary.find.spans import SpanFinder
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.passages import Passage
from mentionary.training.core.loop import Run
from mentionary.training.core.quantise import quantised_if_faithful
from mentionary.training.data.scan import CorpusScan
from mentionary.training.spans.model import Scorer
from mentionary.training.spans.presets import Recipe
from mentionary.training.spans.rounds import Rounds
from mentionary.training.spans.student import distil
from mentionary.training.teachers.discovery import discover
from mentionary.utils.progress import Progress, counted

# The threshold rises with the caution, between two points that were chosen on the dev files.
_CAUTIONS, _THRESHOLDS = (0.3, 0.8), (0.2, 0.9)
_SELF_TRAINED_THRESHOLD = 0.5  # such a scorer has weighed the new names itself already
_REPORTED_CHARACTERS = 150_000
_REPORTED_NAMES = 8  # of each type


def train_recogniser(
    scan: CorpusScan, recipe: Recipe, run: Run
) -> tuple[SpanFinder, dict[str, Any]]:
    """Find the names that the list lacks, and train a finder on them and on the listed ones.

    Args:
        scan: The audited lexicon, a sample of the raw text, and any gold documents.
        recipe: The pretrained models and the hyperparameters.
        run: The seed, device, checkpoints and progress.

    Returns:
        The finder, and facts for the model card.

    Raises:
        MentionaryError: If no trusted name matched, or a pretrained model cannot be loaded.
    """
    audit, lexicon, settings = scan.audit, scan.matcher.lexicon, recipe.settings
    discovery = discover(scan, recipe.teachers, run)
    torch.manual_seed(run.seed)
    scorer = Scorer.start(
        recipe.encoder,
        lexicon.types,
        max_width=settings.max_width,
        dropout=settings.dropout,
        depth=recipe.depth,
    )
    names = _trusted_names(audit)
    rounds = Rounds(scorer, discovery, names, budget=scan.budget, settings=settings, run=run)
    rounds.train()
    threshold = round(float(np.interp(discovery.caution, _CAUTIONS, _THRESHOLDS)), 2)
    if discovery.type_probe:
        threshold = _SELF_TRAINED_THRESHOLD
    if recipe.is_distilled:
        scorer = distil(scorer, rounds.tagged(threshold), names, scan.budget, run)
    threshold = min(threshold, recipe.highest_threshold)
    finder = replace(scorer.exported(rounds.passages), threshold=threshold, trust=audit.trust)
    finder, precision = _quantised(finder, rounds.passages)
    return finder, {"encoder": recipe.encoder, "weights": precision}


def report_new_names(
    finder: SpanFinder, matcher: Matcher, excerpts: Sequence[Document], progress: Progress
) -> None:
    """Name the commonest unlisted names of each type, so that a glance shows what was learned.

    Args:
        finder: The trained finder.
        matcher: Its lexicon.
        excerpts: The training text. Of a long one, an even sample is tagged.
        progress: Where the notes go.
    """
    sample = excerpts[:: sum(len(e.text) for e in excerpts) // _REPORTED_CHARACTERS + 1]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    types: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for mentions in finder.find(sample, matcher, None):
        for mention in mentions:
            if mention.source == "model" and not matcher.entries_named(mention.text):
                spellings[name_key(mention.text)][" ".join(mention.text.split())] += 1
                types[name_key(mention.text)][mention.type] += 1
    by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, counts in spellings.items():
        by_type[types[key].most_common(1)[0][0]][counts.most_common(1)[0][0]] = counts.total()
    words = sum(len(excerpt.text.split()) for excerpt in sample)
    progress.note(
        f"Found {counted(len(spellings), 'name')} that the lexicon lacks in "
        f"{counted(words, 'word')} of the text{'. The commonest:' if spellings else '.'}"
    )
    for type, counts in sorted(by_type.items()):
        names = (f"{name} ({count:,})" for name, count in counts.most_common(_REPORTED_NAMES))
        progress.note(f"  {type}: {', '.join(names)}")


def _quantised(finder: SpanFinder, passages: Sequence[Passage]) -> tuple[SpanFinder, str]:
    graph, precision = quantised_if_faithful(
        finder.graph,
        lambda graph: {
            (index, span[:3]): span.score - finder.threshold
            for index, spans in enumerate(replace(finder, graph=graph).score(passages))
            for span in spans
        },
    )
    return replace(finder, graph=graph), precision


def _trusted_names(audit: Audit) -> list[tuple[str, str]]:
    """The names, with their types, that may be put in the places of mentions."""
    matcher = audit.usage.matcher
    owned = ((name, entry) for entry in matcher.lexicon for name in entry.names)
    return [
        (name, entry.type)
        for (name, entry), key in zip(owned, matcher.keys, strict=True)
        if name not in audit.reasons and key not in map(name_key, entry.blocked)
    ]
