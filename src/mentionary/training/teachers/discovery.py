"""Deciding which phrases of a corpus are names, before anything is fine-tuned."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from mentionary.audit.language import function_words
from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.text.words import split_words
from mentionary.training.core.loop import Run
from mentionary.training.data.corpus import Corpus, PseudoLabels
from mentionary.training.data.scan import CorpusScan
from mentionary.training.teachers.boundaries import BoundaryProbe
from mentionary.training.teachers.detector import NameDetector
from mentionary.training.teachers.encoding import FrozenEncoder, Vectors
from mentionary.training.teachers.phrases import Phrases
from mentionary.training.teachers.probes import TypeProbe, held_out_scores, phrase_features
from mentionary.training.teachers.selection import Typed, case_penalties, margins, select
from mentionary.training.teachers.text import FlatText, Span
from mentionary.utils.progress import counted

_FEWEST_NAMES = 5  # matched ones: a name for each fold of the probe
_LEAST_SEPARATION = 0.65  # area under the ROC curve; chance is 0.5, and no dev file is under 0.75
_LEAST_CAPITALS = 0.3  # of the matches; with fewer, the detector is not worth its download
_LEAST_RECALL = 0.5  # of the detector; on the dev files it is under 0.35 or over 0.6
_DETECTOR_SHARE = 1 / 6  # of the budget: its encoders cost far more a word than the scorer's
_TYPES_FOR_A_SECOND_ENCODER = 3


class Teachers(NamedTuple):
    """The frozen models, by hub name or folder. None of them is saved with the trained model.

    Attributes:
        encoder: Gives the phrase probe its vectors.
        detector: A tagger of proper names, which is used if it finds the listed ones.
        type_encoder: Helps the detector's own vectors to tell the types of those names.
        second_encoder: Gives a second phrase probe its vectors. The scores are the mean of both.
    """

    encoder: str
    detector: str | None = None
    type_encoder: str | None = None
    second_encoder: str | None = None


@dataclass(frozen=True)
class Discovery:
    """What the teachers make of a corpus.

    Attributes:
        corpus: The text that they read.
        labels: The new names that they accept, and the spans that they doubt.
        caution: From 0 to 1, how much it says against a name that the list lacks it. That rises
            with the list's coverage, and is 1 where held-out names give no ground to accept any.
        text: The corpus, word by word.
        boundaries: There unless the list gave no ground to accept any name.
        type_probe: There only if it reads the detector's vectors. On a small encoder's, it knows
            no more than the scorer, and so cannot correct it.
    """

    corpus: Corpus
    labels: PseudoLabels
    caution: float
    text: FlatText
    boundaries: BoundaryProbe | None = None
    type_probe: TypeProbe | None = None

    def corrected(self, mentions: Sequence[Sequence[Mention]]) -> Sequence[Sequence[Mention]]:
        """The mentions of each document, with the edges and types that the probes give them."""
        if self.boundaries is None:
            return mentions
        typed: Typed = {}
        for span, mention in self.text.spans(mentions).items():
            grown = self.boundaries.grown(span)
            # Only a proper name holds a name of another type, as "Bank of England" does.
            is_mixed = not self.type_probe and self.boundaries.mixes_types(grown, mention.type)
            typed[span if is_mixed else grown] = mention.type, mention.score
        if self.type_probe:
            uses = defaultdict(list)
            for span in typed:
                uses[self.text.key(span)].append(span)
            types = dict(zip(uses, self.type_probe.self_trained(list(uses.values())), strict=True))
            typed = {s: (types[self.text.key(s)], score) for s, (_, score) in typed.items()}
        return self.text.mentions(typed)


def discover(scan: CorpusScan, teachers: Teachers, run: Run) -> Discovery:
    """Find the names that a list lacks in a sample of raw text.

    Args:
        scan: The audited lexicon, the sample, and any gold documents.
        teachers: The pretrained models to ask.
        run: The seed, device, checkpoints and progress.

    Raises:
        MentionaryError: If no trusted name matched, or a teacher cannot be loaded.
    """
    corpus = Corpus(scan.excerpts, scan.gold, scan.audit)
    if not any(mentions := corpus.mentions()):
        raise MentionaryError(
            f"Every name that matched is distrusted, {next(iter(scan.audit.usage.names))!r} among "
            "them. See why with `mentionary audit`, and put the right ones in a column 'force'."
        )
    text = FlatText(corpus.words)
    known = text.spans(mentions)
    if (names := len(set(map(text.key, known)))) < _FEWEST_NAMES:
        return _cautious(corpus, text, f"Only {counted(names, 'name')} matched", run)
    capitals = fmean(not mention.text.islower() for mention in known.values())
    if teachers.detector is None or capitals < _LEAST_CAPITALS:
        return _probe(scan, corpus, teachers, None, run)
    detector = NameDetector(teachers.detector, run)
    if (recall := detector.recall(text, known)) < _LEAST_RECALL:
        del detector  # its memory is needed
        return _probe(scan, corpus, teachers, None, run)
    run.progress.note(
        f"A general detector of proper names finds {recall:.0%} of the listed ones, so it helps."
    )
    excerpts = _within(scan.excerpts, int(_DETECTOR_SHARE * scan.budget), run.seed)
    smaller = Corpus(excerpts, scan.gold, scan.audit)
    return _probe(scan, smaller if any(smaller.mentions()) else corpus, teachers, detector, run)


def _probe(
    scan: CorpusScan, corpus: Corpus, teachers: Teachers, detector: NameDetector | None, run: Run
) -> Discovery:
    lexicon, text = scan.matcher.lexicon, FlatText(corpus.words)
    # Each type's name is encoded after the corpus, as one more example of that type.
    titles = [split_words(f"{t} {lexicon.type_descriptions.get(t, '')}") for t in lexicon.types]
    edges = list(accumulate(map(len, titles), initial=len(text)))
    priors = [[span] for span in pairwise(edges)]
    whole = FlatText([*corpus.words, *titles])

    detected: set[Span] = set()
    larger: list[Vectors] = []
    if detector:
        spans, vectors = detector.detect(whole)
        detected, larger = {span for span in spans if span[0] < len(text)}, [vectors]
    known, stop_words = text.spans(corpus.mentions()), function_words(scan.audit.languages)
    phrases = Phrases(text, known, lexicon.types, stop_words, detected)
    listed = np.flatnonzero(phrases.is_listed)
    if not 0 < len(listed) < len(phrases.keys):
        return _cautious(corpus, text, "The text has no names to compare", run)

    probed = [
        FrozenEncoder(name, run, thirds=[1, 2]).vectors(whole, "Reading phrases")
        for name in filter(None, (teachers.encoder, teachers.second_encoder))
    ]
    described = (phrase_features(text, vectors, phrases.uses, priors) for vectors in probed)
    scores = np.mean(
        [held_out_scores(rows, phrases.targets, titled, run.seed) for rows, titled in described], 0
    )
    if not detector and roc_auc_score(phrases.is_listed, scores.max(axis=1)) < _LEAST_SEPARATION:
        return _cautious(corpus, text, "Held-out listed names score little over other words", run)

    types, type_probe = [lexicon.types[0]] * len(phrases.keys), None
    listed_types = [lexicon.types[index] for index in phrases.targets[listed]]
    if len(lexicon.types) > 1:
        if detector and teachers.type_encoder and len(lexicon.types) >= _TYPES_FOR_A_SECOND_ENCODER:
            encoder = FrozenEncoder(teachers.type_encoder, run, thirds=[2, 3])
            larger.append(encoder.vectors(whole, "Reading types"))
        uses = [*(phrases.uses[row] for row in listed), *priors]
        typed = TypeProbe(text, larger or probed, uses, [*listed_types, *lexicon.types])
        types, type_probe = typed(phrases.uses), typed if detector else None
    for row, type in zip(listed, listed_types, strict=True):
        types[row] = type

    leads = margins(scores.max(axis=1), phrases.is_listed, list(map(len, phrases.uses)))
    leads = leads._replace(values=leads.values - case_penalties(phrases, types))
    accepted, doubtful = select(phrases, leads, types, detected, scan.matcher)
    boundaries = BoundaryProbe(text, [*probed, *larger], known, stop_words)
    fragments = {s: (m.type, m.score) for s, m in known.items() if boundaries.grown(s) != s}
    labels = PseudoLabels(text.mentions(fragments | accepted), text.mentions(doubtful))
    rough = Discovery(corpus, labels, leads.caution, text, boundaries, type_probe)
    return replace(rough, labels=labels._replace(accepted=rough.corrected(labels.accepted)))


def _cautious(corpus: Corpus, text: FlatText, cause: str, run: Run) -> Discovery:
    run.progress.warn(
        f"{cause}, so guesses at new names would be wrong more often than right, and few are "
        "made. List more names that the text uses, and give each kind of thing its own type."
    )
    return Discovery(corpus, PseudoLabels(text.mentions({}), text.mentions({})), 1.0, text)


def _within(excerpts: Sequence[Document], words: int, seed: int) -> list[Document]:
    """A seeded choice of excerpts, in their order, which ends once it has this many words."""
    order = random.Random(seed).sample(range(len(excerpts)), len(excerpts))
    sizes = accumulate((len(split_words(excerpts[index].text)) for index in order), initial=0)
    chosen = [index for index, before in zip(order, sizes, strict=False) if before <= words]
    return [excerpts[index] for index in sorted(chosen)]
