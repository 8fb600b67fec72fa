"""Training a finder: a teacher labels the text, and a student learns from that and the list."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from mentionary.document import Document
from mentionary.find.ensemble import EnsembleFinder
from mentionary.find.library_finder import LibraryFinder
from mentionary.find.scoring import ScoringFinder
from mentionary.find.span_encoder import SpanEncoder
from mentionary.preparation.examples import Examples, choose_examples
from mentionary.preparation.library import build_finder
from mentionary.preparation.sample import even_sample
from mentionary.preparation.scan import CorpusScan
from mentionary.preparation.threshold import untrained_finder
from mentionary.text.words import split_words
from mentionary.training.choices import Preset
from mentionary.training.core.loop import Run
from mentionary.training.core.quantise import quantised_if_faithful
from mentionary.training.labelling.pseudo_labels import Corpus, PseudoLabels
from mentionary.training.labelling.settings import LabelSettings
from mentionary.training.pretraining.exporting import exported_encoder, live_encoder
from mentionary.training.pretraining.network import Recogniser
from mentionary.training.spans.fine_tuning import TuningSettings, fine_tune
from mentionary.training.spans.presets import Recipe, choose_recipe
from mentionary.training.spans.student import distil
from mentionary.utils.onnx import Graph

# A student's scores are sharper than its teacher's, so its threshold is higher. It is interpolated
# between these points, which were chosen on dev files.
_TEACHER_THRESHOLDS = (0.1, 0.25, 0.35)
_STUDENT_THRESHOLDS = (0.2, 0.5, 0.8)
# For the same reason, its doubt starts further below that threshold. Its spans are wide enough.
_STUDENT_LABELS = LabelSettings(doubtful=0.25, width_bonus=0)
_CHECKED_CHARACTERS = 20_000  # on which the int8 graph must agree with the float one


@dataclass(frozen=True, kw_only=True)
class _Lesson:
    """All that a student learns from.

    Attributes:
        scan: The audited lexicon and a sample of the text.
        examples: The names that show each type, in their contexts.
        corpus: That sample, and any gold documents.
        labels: What the teacher says of the corpus.
        threshold: The least score of a mention, for a student that has learned all this.
    """

    scan: CorpusScan
    examples: Examples
    corpus: Corpus
    labels: PseudoLabels
    threshold: float

    def finder(self, student: SpanEncoder) -> LibraryFinder:
        """The finder that tags with a trained student."""
        return build_finder(student, self.scan, self.examples, threshold=self.threshold)


def train_recogniser(
    scan: CorpusScan, preset: Preset, encoder: str | None, run: Run
) -> tuple[ScoringFinder, dict[str, Any]]:
    """Find the names that the list lacks, and train a finder on them and on the listed ones.

    Args:
        scan: The audited lexicon, a sample of the raw text, and any gold documents.
        preset: `fast`, `balanced` or `best`.
        encoder: The hub name or folder of another student.
        run: The seed, device, checkpoints and progress.

    Returns:
        The finder, and facts for the model card.

    Raises:
        MentionaryError: If a pretrained model cannot be loaded.
    """
    recipe = choose_recipe(preset, encoder, is_english=scan.is_english)
    torch.manual_seed(run.seed)
    models = {name: student.load() for name, student in recipe.students.items()}
    lesson = _first_lesson(recipe, scan, run)

    finders = {}
    precisions = []
    for name, student in recipe.students.items():
        model = models.pop(name)  # so that its memory is freed for the next
        task = f"Training the {name} model" if len(recipe.students) > 1 else "Training"
        _learn(model, lesson, student.settings, run, task)
        if preset is Preset.FAST:
            finders[name], precision = _distilled(model, lesson, run)
        elif student.tolerates_int8:
            finders[name], precision = _exported_in_int8(model, lesson)
        else:
            finders[name], precision = lesson.finder(exported_encoder(model)), "float32"
        precisions.append(precision)
        if models:  # each student teaches the next
            labels = lesson.corpus.taught_by(finders[name], _STUDENT_LABELS, run.progress)
            lesson = replace(lesson, labels=labels)

    facts = {
        "teacher": recipe.teacher.encoder,
        "encoder": ", ".join(student.encoder for student in recipe.students.values()),
        "weights": ", ".join(precisions),
    }
    return _as_one(finders), facts


def _first_lesson(recipe: Recipe, scan: CorpusScan, run: Run) -> _Lesson:
    """Choose the examples of the types, and have the teacher label the text."""
    examples = choose_examples(scan, run.progress)
    corpus = Corpus(scan.excerpts, scan.gold, scan.audit)
    teacher = untrained_finder(recipe.load_teacher(run.device), scan, examples)
    return _Lesson(
        scan=scan,
        examples=examples,
        corpus=corpus,
        labels=corpus.taught_by(teacher, LabelSettings(), run.progress),
        threshold=_student_threshold(teacher.threshold),
    )


def _learn(
    model: Recogniser, lesson: _Lesson, settings: TuningSettings, run: Run, task: str
) -> None:
    """Train a student in place: on the whole text, and then on any gold documents again."""
    scan, examples, corpus = lesson.scan, lesson.examples, lesson.corpus
    sentences = corpus.sentences(lesson.labels, LabelSettings())
    fine_tune(model, sentences, examples, scan, settings=settings, run=run, task=task)

    review = corpus.review(lesson.labels, LabelSettings(), budget=scan.budget // 3, seed=run.seed)
    if review:
        once = replace(settings, steps=1, batch_words=300, most_sentences=16)
        task = "Learning the labels"
        fine_tune(model, review, examples, scan, settings=once, run=run, task=task)


def _exported_in_int8(model: Recogniser, lesson: _Lesson) -> tuple[ScoringFinder, str]:
    """A trained student's finder, in int8 if that is faithful, and its weights' precision."""
    exported = exported_encoder(model)

    def with_graph(graph: Graph) -> LibraryFinder:
        return lesson.finder(replace(exported, graph=graph))

    return _quantised(exported.graph, with_graph, lesson.corpus.documents)


def _distilled(model: Recogniser, lesson: _Lesson, run: Run) -> tuple[ScoringFinder, str]:
    """The finder of `fast`, which learns from a trained student, and its weights' precision."""
    scan, corpus = lesson.scan, lesson.corpus
    tuned = lesson.finder(live_encoder(model, run.device))
    # These labels are what tagging would give. The convolutions are too small to settle any doubt.
    without_doubt = LabelSettings(doubtful=1, width_bonus=0)
    labels = corpus.taught_by(tuned, without_doubt, run.progress)
    sentences = corpus.sentences(labels, without_doubt)
    names = scan.trusted_names()
    fast = distil(
        model, tuned.types, sentences, names, threshold=tuned.threshold, budget=scan.budget, run=run
    )
    fast = replace(fast, trust=scan.audit.trust)
    return _quantised(fast.graph, lambda graph: replace(fast, graph=graph), corpus.documents)


def _as_one(finders: Mapping[str, ScoringFinder]) -> ScoringFinder:
    """The only finder, or an ensemble of them all."""
    first, *others = finders.values()
    if not others:
        return first
    return EnsembleFinder(
        members=finders, types=first.types, threshold=first.threshold, trust=first.trust
    )


def _student_threshold(teacher_threshold: float) -> float:
    threshold = np.interp(teacher_threshold, _TEACHER_THRESHOLDS, _STUDENT_THRESHOLDS)
    return round(float(threshold), 2)


def _quantised(
    graph: Graph, with_graph: Callable[[Graph], ScoringFinder], corpus: Sequence[Document]
) -> tuple[ScoringFinder, str]:
    """The finder in int8 if that finds what float does in a sample, and its precision."""
    documents = even_sample(corpus, _CHECKED_CHARACTERS)
    all_words = [split_words(document.text) for document in documents]
    finders = {}

    def decisions(graph: Graph) -> dict[Hashable, float]:
        finder = finders[graph] = with_graph(graph)
        leads: dict[Hashable, float] = {}
        for index, spans in enumerate(finder.candidates(documents, all_words, finder.threshold)):
            for span in spans:
                leads[index, span.start, span.end, span.type] = span.score - finder.threshold
        return leads

    kept, precision = quantised_if_faithful(graph, decisions)
    return finders[kept], precision
