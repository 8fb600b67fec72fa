"""The public ways to train. Importing this needs no extra, nor does the preset `instant`."""

import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mentionary.component import Finder
from mentionary.document import PERSON
from mentionary.errors import MentionaryError
from mentionary.formats.objects import Text, TextColumn, Texts, as_documents
from mentionary.pipeline import LexiconSource, Pipeline, as_lexicon
from mentionary.preparation.linking.linker import train_name_linker
from mentionary.preparation.new_names import report_new_names
from mentionary.preparation.scan import CorpusScan
from mentionary.storage.folder import Model
from mentionary.training.choices import (
    DEFAULT_BUDGET,
    TEDC_EPOCHS,
    Contrastive,
    Device,
    DialogueMethod,
    Method,
    Preset,
)
from mentionary.training.instant import instant_model
from mentionary.utils.arguments import ArgumentError, check_choice, check_count
from mentionary.utils.extras import require
from mentionary.utils.progress import Progress

if TYPE_CHECKING:
    from mentionary.training.core.loop import Run

_LARGEST_SEED = 2**32 - 1
_WHOLE_TEXT = sys.maxsize  # a budget that no corpus exceeds


def train(
    lexicon: LexiconSource,
    texts: Texts,
    *,
    text_column: TextColumn = None,
    labels: Iterable[Text] = (),
    preset: str = Preset.BALANCED,
    method: str = Method.SPAN,
    encoder: str | None = None,
    budget: int | None = None,
    seed: int = 0,
    device: str = Device.CPU,
    checkpoints: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    mnli: str | PathLike[str] | None = None,
    contrastive: str = Contrastive.DYNAMIC,
    epochs: int | None = None,
    steps: int | None = None,
    minutes: float | None = None,
) -> Pipeline:
    """Learn to find the lexicon's types from raw text. Mentions in `texts` are ignored.

    Args:
        lexicon: A lexicon, or what `read_lexicon` takes: a file, a frame, a dict or a list.
        texts: Strings, records, documents or a frame. They are read once, as a stream.
        text_column: The column or field that holds the text, in place of "text".
        labels: Records or documents with correct mentions, to learn from beside the lexicon.
        preset: "instant", which trains nothing and takes seconds; or "fast", "balanced" or "best".
        method: "span", or "tedc" for the paper's method as it is written.
        encoder: The hub name or folder of an encoder to train, in place of the default one.
        budget: How many words training may read, counting each epoch again. The default is 300,000,
            and for the method "tedc" the whole text.
        seed: The same seed, input, machine and number of threads give the same model.
        device: "cpu", "cuda" or "mps".
        checkpoints: A folder from which the same call resumes if it was interrupted.
        progress: Gets the notes and warnings, in place of the `mentionary` logger.
        mnli: For "tedc": a file of entailment pairs to pre-train the encoder on.
        contrastive: For "tedc": the weight of the contrastive loss, "dynamic", "fixed" or "none".
        epochs: For "tedc": how many times each match is read. The default is 3.
        steps: For "tedc": the number of steps, in place of `epochs`.
        minutes: For "tedc": take fewer steps if need be, so as to fine-tune for about this long.

    Returns:
        A pipeline that finds and links mentions. `save` writes it to a folder.

    Raises:
        MentionaryError: If the `train` extra is missing, an argument is wrong, no listed name
            is in the text, or a pretrained model cannot be loaded.
    """
    check_choice("preset", preset, list(Preset))
    check_choice("method", method, list(Method))
    check_choice("contrastive", contrastive, list(Contrastive))
    check_count("budget", budget, 1)
    check_count("epochs", epochs, 1)
    check_count("steps", steps, 1)
    _check_seed(seed)
    if minutes is not None and not minutes > 0:
        raise ArgumentError(f"--minutes must be a number above 0, not {minutes}.")
    if epochs and steps:
        raise ArgumentError("Give either --epochs or --steps.")
    gold = list(as_documents(labels))
    if method == Method.TEDC and (gold or preset != Preset.BALANCED):
        raise MentionaryError("The method tedc takes no labels and no preset. Use the method span.")
    has_tedc_options = mnli or epochs or steps or minutes or contrastive != Contrastive.DYNAMIC
    if method != Method.TEDC and has_tedc_options:
        raise ArgumentError(
            "--mnli, --contrastive, --epochs, --steps and --minutes need the method tedc."
        )
    if preset == Preset.INSTANT and encoder:
        raise ArgumentError("The preset instant trains no encoder. Leave out --encoder.")

    if budget is None:
        budget = _WHOLE_TEXT if method == Method.TEDC else DEFAULT_BUDGET
    progress = progress or Progress()
    run = None if preset == Preset.INSTANT else _start_run(seed, device, checkpoints, progress)
    documents = as_documents(texts, text_column=text_column)
    scan = CorpusScan.take(
        as_lexicon(lexicon), documents, progress, budget=budget, seed=seed, gold=gold
    )

    # The modules that need torch are imported only where they are used.
    if run is None:
        model = instant_model(scan, progress)
    elif method == Method.TEDC:
        from mentionary.training.nli import tedc
        from mentionary.training.nli.objective import PairSettings

        plan = tedc.Plan(
            encoder=encoder or tedc.PAPER_ENCODER,
            settings=PairSettings(contrastive=Contrastive(contrastive)),
            mnli=None if mnli is None else Path(mnli),
            epochs=epochs or TEDC_EPOCHS,
            steps=steps,
            minutes=minutes,
        )
        finder, facts = tedc.train_tedc(scan, plan, run)
        # TEDC tags too slowly to end with a report of new names.
        return Pipeline(_with_linker(finder, {"method": "tedc", **facts}, scan, progress))
    else:
        from mentionary.training.spans.recogniser import train_recogniser

        recogniser, facts = train_recogniser(scan, Preset(preset), encoder, run)
        model = _with_linker(recogniser, {"preset": str(preset), **facts}, scan, progress)
    report_new_names(model.finder, scan, progress)
    return Pipeline(model)


def train_dialogue(
    cast: LexiconSource,
    conversations: Iterable[Text],
    *,
    method: str = DialogueMethod.POINTER,
    encoder: str | None = None,
    word_vectors: str | PathLike[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    device: str = Device.CPU,
    checkpoints: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Pipeline:
    """Learn who is meant, from conversations whose mentions are linked to the cast.

    Args:
        cast: The people, as a lexicon or the path of its table.
        conversations: Records or documents with turns, and with mentions that name their entities.
        method: "pointer", or "amore" and "amore-no-library" for the paper's models.
        encoder: The hub name or folder of an encoder, in place of the default one.
        word_vectors: A word2vec file for the AMORE methods, in place of the encoder's embeddings.
        epochs: The number of epochs, in place of the method's default.
        seed: The same seed, input, machine and number of threads give the same model.
        device: "cpu", "cuda" or "mps".
        checkpoints: A folder from which the same call resumes if it was interrupted.
        progress: Gets the notes and warnings, in place of the `mentionary` logger.

    Returns:
        A pipeline that finds and links people. `save` writes it to a folder.

    Raises:
        MentionaryError: If the `train` extra is missing, an argument is wrong, or the encoder
            cannot be loaded.
    """
    check_choice("method", method, list(DialogueMethod))
    check_count("epochs", epochs, 1)
    _check_seed(seed)
    run = _start_run(seed, device, checkpoints, progress or Progress())
    from mentionary.training.dialogue.linker import train_linker

    model = train_linker(
        as_lexicon(cast, PERSON),
        as_documents(conversations),
        run,
        method=DialogueMethod(method),
        encoder=encoder,
        word_vectors=None if word_vectors is None else Path(word_vectors),
        epochs=epochs,
    )
    return Pipeline(model)


def _with_linker(
    finder: Finder, facts: Mapping[str, Any], scan: CorpusScan, progress: Progress
) -> Model:
    """Train a linker for the scanned lexicon, and join it with a finder into a model."""
    linker = train_name_linker(scan, progress)
    return Model(finder, linker, scan.matcher, {**facts, **scan.facts()})


def _check_seed(seed: int) -> None:
    check_count("seed", seed)
    if seed > _LARGEST_SEED:
        raise ArgumentError(f"--seed must be a number from 0 to {_LARGEST_SEED}, not {seed}.")


def _start_run(
    seed: int, device: str, checkpoints: str | PathLike[str] | None, progress: Progress
) -> "Run":
    """Check that torch and the device are there, before any text is read."""
    require("train", "Training, but for the preset instant,")
    from mentionary.training.core.encoder import check_device
    from mentionary.training.core.loop import Run

    check_device(device)
    folder = None if checkpoints is None else Path(checkpoints)
    return Run(seed=seed, device=str(device), checkpoints=folder, progress=progress)
