"""The public ways to train. Importing this needs no extra; calling them does."""

from collections.abc import Iterable
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mentionary.document import PERSON
from mentionary.errors import MentionaryError
from mentionary.extras import require
from mentionary.pipeline import LexiconSource, Pipeline, Text, as_documents, as_lexicon
from mentionary.progress import Progress
from mentionary.training.choices import DEFAULT_BUDGET, Device, DialogueMethod, Method, Preset

if TYPE_CHECKING:
    from mentionary.training.loop import Run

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
) -> Pipeline:
    """Learn to find the lexicon's types from raw text. Mentions in `texts` are ignored.

    Args:
        lexicon: A lexicon, or the path of its table.
        texts: Strings, records or documents. They are read once, as a stream.
        labels: Records or documents with correct mentions, to learn from beside the lexicon.
        encoder: A hub name or folder. By default it is chosen by the language of the text.
        budget: How many words training may read, counting each epoch again. A list that lacks
            most names gets half as many more.
        checkpoints: A folder from which the same call resumes if it was interrupted.
    """
    _choose(Preset, preset)
    _choose(Method, method)
    if budget < 1:
        raise MentionaryError(f"The budget is {budget}. Give a number of words above 0.")
    run = _start(seed, device, checkpoints, progress)
    from mentionary.training.recogniser import train_recogniser

    documents, gold = as_documents(texts), list(as_documents(labels))
    return Pipeline(
        train_recogniser(
            as_lexicon(lexicon), documents, run, gold=gold, encoder=encoder, budget=budget
        )
    )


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
        word_vectors: A word2vec file for the AMORE methods, in place of the encoder's embeddings.
        epochs: In place of the method's own number.

    The other arguments are as for `train`.
    """
    chosen = _choose(DialogueMethod, method)
    run = _start(seed, device, checkpoints, progress)
    from mentionary.training.dialogue import train_linker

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
    seed: int, device: str, checkpoints: str | PathLike[str] | None, progress: Progress | None
) -> "Run":
    require("train", "Training")
    from mentionary.training.encoder import check_device
    from mentionary.training.loop import Run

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
