"""Training a recogniser from a lexicon and raw text: audit, sample, fit, export."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import torch

from mentionary.audit.report import short_names, summarise
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import Audit
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.find.spans import SpanFinder
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.names import NameLinker
from mentionary.progress import counted, logger
from mentionary.runtime import Graph
from mentionary.storage import Model
from mentionary.text.folding import name_key
from mentionary.text.passages import Passage
from mentionary.training import encoder as encoders
from mentionary.training.corpus import Corpus
from mentionary.training.hidden import HiddenNames, hide_names
from mentionary.training.loop import Run
from mentionary.training.quantise import quantise
from mentionary.training.rounds import Rounds
from mentionary.training.sample import draw_sample
from mentionary.training.span_model import Scorer
from mentionary.training.span_objective import SpanSettings

_LEAST_AGREEMENT = 0.98
_REPORTED_EXCERPTS = 200


def train_recogniser(
    lexicon: Lexicon,
    documents: Iterable[Document],
    run: Run,
    *,
    encoder: str | None,
    budget: int,
    gold: Sequence[Document] = (),
    settings: SpanSettings = SpanSettings(),  # noqa: B008 - it is frozen
    keep_float: bool = False,
) -> Model:
    """Train on lookup matches and on `gold`. The mentions of `documents` are never read."""
    _check_gold(gold, lexicon)
    matcher = Matcher(lexicon)
    usage = Usage(matcher)
    gold_texts = {document.text for document in gold}
    raw = (document for document in documents if document.text not in gold_texts)
    excerpts = draw_sample(raw, usage, budget // 2, run)
    for document in gold:
        usage.add(document, is_gold=True)
    audit = Audit(usage)
    summarise(audit, run.progress)
    short_names(audit)
    hidden = hide_names(excerpts, audit, settings.max_width, run.seed)
    corpus = Corpus(excerpts, gold, matcher, audit.trust, hidden=hidden.keys)
    _check_corpus(corpus, usage)

    encoder = encoder or _default_encoder(audit.languages, run)
    adviser = encoders.ADVISER if encoder == encoders.ENGLISH_ENCODER else None
    torch.manual_seed(run.seed)
    scorer = Scorer.start(
        encoder, lexicon.types, max_width=settings.max_width, dropout=settings.dropout
    )
    names = _teachable_names(audit, hidden)
    rounds = Rounds(scorer, corpus, names, budget=budget, settings=settings, run=run)
    finder, precision = replace(rounds.train(hidden, adviser), trust=audit.trust), "float32"
    if not keep_float:
        finder, precision = quantised_if_faithful(finder, rounds.passages)
    _report_new_names(finder, matcher, excerpts[:: len(excerpts) // _REPORTED_EXCERPTS + 1], run)
    training = {
        "method": "span",
        "preset": "balanced",
        "encoder": encoder,
        "weights": precision,
        "seed": run.seed,
        "documents": usage.documents,
        "gold_documents": len(gold),
        "entries_matched": len(usage.matched_ids),
        "estimated_recall": _report_recall(finder, matcher, hidden, run),
    }
    return Model(finder, NameLinker(), matcher, training)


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


def _check_gold(gold: Sequence[Document], lexicon: Lexicon) -> None:
    for number, document in enumerate(gold, 1):
        place = f"Document {document.id or number} of the labels"
        if not document.labelled:
            raise MentionaryError(
                f'{place} is not labelled. Give it "mentions", even if none, or pass it as text.'
            )
        if unknown := sorted({m.type for m in document.mentions}.difference(lexicon.types)):
            raise MentionaryError(
                f"{place} has the type {unknown[0]!r}, which the lexicon lacks. "
                f"Add an entry of that type, or use one of: {', '.join(lexicon.types)}."
            )


def _check_corpus(corpus: Corpus, usage: Usage) -> None:
    if not usage.words:
        raise MentionaryError("There is no text to train on. Check the files that you gave.")
    if any(corpus.mentions()):
        return
    if usage.names:
        raise MentionaryError(
            f"Every name that matched is distrusted, {next(iter(usage.names))!r} among them. "
            "See why with `mentionary audit`, and put the right ones in a column 'force'."
        )
    examples = ", ".join(repr(entry.name) for entry in usage.matcher.lexicon.entries[:3])
    raise MentionaryError(
        f"No name of the lexicon was found in {counted(usage.documents, 'document')}. Check that "
        f"the right column holds the names (they read {examples}), and that the text writes them "
        "that way."
    )


def _default_encoder(languages: Sequence[str], run: Run) -> str:
    if set(languages) == {"en"}:
        return encoders.ENGLISH_ENCODER
    run.progress.note(
        f"The text is not all English, so the encoder is {encoders.MULTILINGUAL_ENCODER}."
    )
    return encoders.MULTILINGUAL_ENCODER


def _teachable_names(audit: Audit, hidden: HiddenNames) -> list[tuple[str, str]]:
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
    finder: SpanFinder, matcher: Matcher, hidden: HiddenNames, run: Run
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
