"""Training the NLI reranker: TEDC's model, on audited labels and harder negatives."""

import math
from collections.abc import Sequence

from mentionary.find.nli import NliModel
from mentionary.lexicon import Lexicon
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit, minutes_for
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.nli.model import Entailer
from mentionary.training.nli.objective import PairObjective, PairSettings

_SETTINGS = PairSettings(
    negatives=4,
    positives_a_step=4,
    hard_share=0.4,
    learning_rate=4e-5,
    warm_up=0.08,
    dropout=0.1,
    max_width=8,
)
_WORDS_A_STEP = 500  # of the budget: 20 pairs of a usual sentence
_SUBSTITUTION = 0.3


def start_reranker(encoder: str, lexicon: Lexicon) -> Entailer:
    """Load the reranker's encoder. Call it first, so that a failed download costs no time.

    The arguments and errors are those of `Entailer.start`.
    """
    entailer = Entailer.start(encoder, lexicon, dropout=_SETTINGS.dropout)
    entailer.model.encoder.get_input_embeddings().requires_grad_(False)  # as the span scorer's are
    return entailer


def train_reranker(
    entailer: Entailer,
    sentences: Sequence[Sentence],
    names: Sequence[tuple[str, str]],
    budget: int,
    run: Run,
) -> tuple[NliModel, str]:
    """Fine-tune the reranker and export it.

    Args:
        entailer: From `start_reranker`.
        sentences: The labelled training text.
        names: Pairs of a name and its type, which take the place of some matches.
        budget: About how many words to read.
        run: The seed, device, checkpoints and progress.

    Returns:
        The model in ONNX, and its precision: "int8" or "float32".
    """
    steps = math.ceil(budget / _WORDS_A_STEP)
    substitute = Substitution(names, probability=_SUBSTITUTION, max_width=_SETTINGS.max_width)
    objective = PairObjective(entailer, sentences, _SETTINGS, steps=steps, substitute=substitute)
    run.progress.note(f"The reranker should take about {minutes_for(objective, steps, run)} min.")
    history = fingerprint(entailer, _SETTINGS, steps, sentences, names)
    fit(objective, run, task="Reranker", fingerprint=history, epochs=1)
    return entailer.exported(objective.sample())
