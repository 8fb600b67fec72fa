"""Training the span scorer, and its judge or its student, from a lexicon and raw text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from mentionary.audit.verdicts import Audit
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.find.reranking import RerankedFinder
from mentionary.find.spans import SpanFinder
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.passages import Passage
from mentionary.training.core.loop import Run
from mentionary.training.core.quantise import quantised_if_faithful
from mentionary.training.data.corpus import Corpus
from mentionary.training.data.held_out import HeldOutNames, hold_out_names
from mentionary.training.data.scan import CorpusScan
from mentionary.training.nli.reranker import start_reranker, train_reranker
from mentionary.training.spans.model import Scorer
from mentionary.training.spans.presets import Recipe
from mentionary.training.spans.rounds import Rounds
from mentionary.training.spans.student import distil
from mentionary.utils.progress import counted

_REPORTED_EXCERPTS = 100


def train_recogniser(
    scan: CorpusScan, recipe: Recipe, run: Run
) -> tuple[SpanFinder, dict[str, Any]]:
    """The finder, and facts for the model card."""
    audit, matcher, settings = scan.audit, scan.matcher, recipe.settings
    hidden = hold_out_names(scan.excerpts, audit, settings.max_width, run.seed)
    corpus = Corpus(scan.excerpts, scan.gold, audit, hidden=hidden.keys)
    if not any(corpus.mentions()):
        raise MentionaryError(
            f"Every name that matched is distrusted, {next(iter(audit.usage.names))!r} among them. "
            "See why with `mentionary audit`, and put the right ones in a column 'force'."
        )
    torch.manual_seed(run.seed)
    types = matcher.lexicon.types
    scorer = Scorer.start(
        recipe.encoder, types, max_width=settings.max_width, dropout=settings.dropout
    )
    entailer = start_reranker(recipe.judge, matcher.lexicon) if recipe.judge else None
    names = _teachable_names(audit, hidden)
    rounds = Rounds(scorer, corpus, names, budget=scan.budget, settings=settings, run=run)
    threshold = rounds.train(hidden, recipe.adviser)
    if recipe.is_distilled:
        scorer = distil(scorer, rounds.to_teach(threshold), names, scan.budget, run)
    finder = replace(scorer.exported(rounds.passages), threshold=threshold, trust=audit.trust)
    finder, precision = _quantised(finder, rounds.passages)
    facts: dict[str, Any] = {"encoder": recipe.encoder, "weights": precision}
    if entailer:
        sentences = rounds.by_teacher(threshold)
        judge, precision = train_reranker(entailer, sentences, names, scan.budget, run)
        finder = RerankedFinder(**vars(finder), nli=judge)
        facts |= {"judge": recipe.judge, "judge_weights": precision}
    excerpts = scan.excerpts[:: len(scan.excerpts) // _REPORTED_EXCERPTS + 1]
    _report_new_names(finder, matcher, excerpts, run)
    return finder, facts | {"estimated_recall": _report_recall(finder, matcher, hidden, run)}


def _quantised(finder: SpanFinder, passages: Sequence[Passage]) -> tuple[SpanFinder, str]:
    graph, precision = quantised_if_faithful(
        finder.graph,
        lambda graph: {
            (index, span[:3])
            for index, own in enumerate(replace(finder, graph=graph).score(passages))
            for span in own
        },
    )
    return replace(finder, graph=graph), precision


def _teachable_names(audit: Audit, hidden: HeldOutNames) -> list[tuple[str, str]]:
    """The names, with their types, that may be put into matched contexts."""
    matcher = audit.usage.matcher
    owned = ((name, entry) for entry in matcher.lexicon for name in entry.names)
    return [
        (name, entry.type)
        for (name, entry), key in zip(owned, matcher.keys, strict=True)
        if name not in audit.reasons
        and key not in hidden.keys
        and key not in map(name_key, entry.blocked)
    ]


def _report_new_names(
    finder: SpanFinder, matcher: Matcher, excerpts: Sequence[Document], run: Run
) -> None:
    names = Counter(
        " ".join(mention.text.split())
        for mentions in finder.find(excerpts, matcher, None)
        for mention in mentions
        if mention.source == "model" and not matcher.entries_named(mention.text)
    )
    examples = ", ".join(name for name, _ in names.most_common(8))
    run.progress.note(
        f"Found {counted(len(names), 'name')} that the lexicon lacks in "
        f"{counted(len(excerpts), 'training document')}"
        + (f", such as {examples}." if names else ".")
    )


def _report_recall(
    finder: SpanFinder, matcher: Matcher, hidden: HeldOutNames, run: Run
) -> float | None:
    if not hidden.keys:
        run.progress.note(
            f"Too few names matched to estimate recall, so the threshold is {finder.threshold}."
        )
        return None
    recall = hidden.recall(finder, matcher)
    run.progress.note(
        f"Estimated recall on unseen names: {recall:.0%}, at the threshold {finder.threshold}, "
        f"from {len(hidden.keys)} listed names that training was not told about."
    )
    return round(recall, 3)
