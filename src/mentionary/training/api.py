"""The public ways to train. Importing this needs no extra; calling them does."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mentionary.component import Finder
from mentionary.document import PERSON, Document
from mentionary.errors import MentionaryError
from mentionary.find.spans import SpanFinder
from mentionary.formats.objects import Text, as_documents
from mentionary.lexicon import Lexicon
from mentionary.pipeline import LexiconSource, Pipeline, as_lexicon
from mentionary.storage.folder import Model
from mentionary.training.choices import (
    DEFAULT_BUDGET,
    Contrastive,
    Device,
    DialogueMethod,
    Method,
    Preset,
)
from mentionary.utils.extras import require
from mentionary.utils.progress import Progress

if TYPE_CHECKING:
    from mentionary.training.core.loop import Run

Choice = TypeVar("Choice", bound=StrEnum)


def train(
    lexicon: LexiconSource,
    texts: Iterable[Text],
    *,
    labels: Iterable[Text] = (),
    preset: str = Preset.BALANCED,
    method: str = Method.SPAN,
    encoder: str | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    device: str = Device.CPU,
    checkpoints: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    mnli: str | PathLike[str] | None = None,
    contrastive: str = Contrastive.DYNAMIC,
    steps: int | None = None,
    minutes: float | None = None,
) -> Pipeline:
    """Learn to find the lexicon's types from raw text. Mentions in `texts` are ignored.

    Args:
        lexicon: A lexicon, or the path of its table.
        texts: Strings, records or documents. They are read once, as a stream.
        labels: Records or documents with correct mentions, to learn from beside the lexicon.
        preset: "fast", "balanced" or "best": the trade of speed for accuracy.
        method: "span", or "tedc" for the paper's method as it is written.
        encoder: A hub name or folder. By default it is chosen by the language of the text.
        budget: How many words training may read, counting each epoch again.
        seed: The same seed, input, machine and number of threads give the same model.
        device: "cpu", "cuda" or "mps".
        checkpoints: A folder from which the same call resumes if it was interrupted.
        progress: Gets the notes and warnings, in place of the `mentionary` logger.
        mnli: For the method "tedc", as are the rest: a file to pre-train the encoder on.
        contrastive: The weight of the contrastive loss: "dynamic", "fixed" or "none".
        steps: In place of one epoch.
        minutes: Stop short of the steps, so as to fine-tune for about this long.

    Returns:
        A pipeline that finds and links mentions. `save` writes it to a folder.

    Raises:
        MentionaryError: If the `train` extra is missing, an argument is wrong, no listed name
            is in the text, or a pretrained model cannot be loaded.
    """
    chosen, is_tedc = _choose(Preset, preset), _choose(Method, method) is Method.TEDC
    for name, value in {"budget": budget, "steps": steps, "minutes": minutes}.items():
        if value is not None and not value > 0:
            raise MentionaryError(f"The {name} cannot be {value}. Give a number above 0.")
    gold, schedule = list(as_documents(labels)), _choose(Contrastive, contrastive)
    if is_tedc and (gold or chosen is not Preset.BALANCED):
        raise MentionaryError("The method tedc takes no labels and no preset. Use the method span.")
    if not is_tedc and (mnli or steps or minutes or schedule is not Contrastive.DYNAMIC):
        raise MentionaryError("mnli, contrastive, steps and minutes need the method tedc.")
    run = _start(seed, device, checkpoints, progress)
    from mentionary.training.core.encoder import NLI_ENCODER
    from mentionary.training.data.scan import CorpusScan
    from mentionary.training.linking.linker import train_name_linker
    from mentionary.training.nli import tedc
    from mentionary.training.nli.objective import PairSettings
    from mentionary.training.spans import presets, recogniser

    scan = CorpusScan.take(as_lexicon(lexicon), as_documents(texts), run, budget=budget, gold=gold)
    facts: dict[str, Any] = {"method": str(method), "seed": seed, **scan.facts()}
    finder: Finder
    if is_tedc:
        plan = tedc.Plan(
            encoder=encoder or NLI_ENCODER,
            settings=PairSettings(contrastive=schedule),
            mnli=None if mnli is None else Path(mnli),
            steps=steps,
            minutes=minutes,
        )
        finder, more = tedc.train_tedc(scan, plan, run)
    else:
        recipe = presets.choose_recipe(
            chosen, encoder, is_english=scan.is_english, progress=run.progress
        )
        facts["preset"] = str(chosen)
        finder, more = recogniser.train_recogniser(scan, recipe, run)
    linker = train_name_linker(scan, run)
    if isinstance(finder, SpanFinder):
        recogniser.report_new_names(finder, scan.matcher, scan.excerpts, run.progress)
    return Pipeline(Model(finder, linker, scan.matcher, facts | more))


def tag_untrained(
    lexicon: Lexicon, documents: Iterable[Document], *, encoder: str | None, progress: Progress
) -> Iterator[Document]:
    """Find mentions in a sample of raw text with frozen models alone, for `suggest`.

    The arguments and errors are those of `train`.
    """
    run = _start(0, Device.CPU, None, progress, purpose="Suggesting names without a model")
    from mentionary.training.data.scan import CorpusScan
    from mentionary.training.suggesting import tag_with_teachers

    scan = CorpusScan.take(lexicon, documents, run, budget=DEFAULT_BUDGET)
    return tag_with_teachers(scan, encoder, run)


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
        word_vectors: A word2vec file for the AMORE methods, in place of the encoder's embeddings.
        epochs: In place of the method's own number.

    The other arguments, the result and the errors are as for `train`.
    """
    chosen = _choose(DialogueMethod, method)
    run = _start(seed, device, checkpoints, progress)
    from mentionary.training.dialogue.linker import train_linker

    model = train_linker(
        as_lexicon(cast, PERSON),
        as_documents(conversations),
        run,
        method=chosen,
        encoder=encoder,
        word_vectors=None if word_vectors is None else Path(word_vectors),
        epochs=epochs,
    )
    return Pipeline(model)


def _start(
    seed: int,
    device: str,
    checkpoints: str | PathLike[str] | None,
    progress: Progress | None,
    purpose: str = "Training",
) -> "Run":
    require("train", purpose)
    from mentionary.training.core.encoder import check_device
    from mentionary.training.core.loop import Run

    check_device(device)
    if not 0 <= seed < 2**32:
        raise MentionaryError(f"The seed is {seed}. Give a number from 0 to {2**32 - 1}.")
    folder = None if checkpoints is None else Path(checkpoints)
    return Run(seed=seed, device=str(device), checkpoints=folder, progress=progress or Progress())


def _choose(choices: type[Choice], value: str) -> Choice:
    try:
        return choices(value)
    except ValueError:
        raise MentionaryError(f"{value!r} is not one of: {', '.join(choices)}.") from None
