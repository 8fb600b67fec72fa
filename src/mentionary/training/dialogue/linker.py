"""Training a pipeline for conversations from labelled ones."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from torch import Tensor, nn

from mentionary.component import Linker
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.document import Document, Entity
from mentionary.errors import MentionaryError
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.storage.folder import Model
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.choices import DialogueMethod
from mentionary.training.core.encoder import ENGLISH_ENCODER, load_encoder
from mentionary.training.core.export import export
from mentionary.training.core.loop import Run
from mentionary.training.dialogue import word_vectors as vectors
from mentionary.training.dialogue.amore import train_amore
from mentionary.training.dialogue.amore_model import AmoreSettings
from mentionary.training.dialogue.finder import FinderSettings, train_finder
from mentionary.training.dialogue.pointer import train_pointer
from mentionary.training.dialogue.pointer_model import PointerSettings
from mentionary.utils.progress import logger


def train_linker(
    cast: Lexicon,
    conversations: Iterable[Document],
    run: Run,
    *,
    method: DialogueMethod,
    encoder: str | None,
    word_vectors: Path | None,
    epochs: int | None,
) -> Model:
    """Train a linker, and a finder so that the model can tag raw transcripts too.

    Args:
        cast: The people whom the labels name.
        conversations: Documents whose mentions have entities. Unlabelled ones are skipped.
        run: The seed, the device, and where progress and checkpoints go.
        method: Which linker to train.
        encoder: The name of the encoder, or None for the default one.
        word_vectors: A word2vec file for AMORE's words to start from, in place of the encoder's.
        epochs: How many passes to make at most, or None for the method's default.

    Raises:
        MentionaryError: If the labels name nobody, or someone whom the cast lacks.
    """
    if word_vectors and method == DialogueMethod.POINTER:
        raise MentionaryError(
            "Word vectors are for the AMORE methods. The pointer uses an encoder."
        )
    documents = _usable(conversations, cast)
    mentions = sum(len(document.mentions) for document in documents)
    run.progress.note(f"Training on {mentions:,} mentions in {len(documents):,} conversations.")
    name = encoder or ENGLISH_ENCODER
    training = {"method": str(method), "encoder": name, "seed": run.seed, "mentions": mentions}
    frozen = freeze_encoder(name)
    linker: Linker
    if method == DialogueMethod.POINTER:
        pointer = PointerSettings(epochs=epochs, least_steps=0) if epochs else PointerSettings()
        linker = train_pointer(documents, cast, frozen, pointer, run)
    else:
        if word_vectors:
            source = word_vectors.name
            starting_vectors = partial(vectors.from_word2vec, path=word_vectors)
        else:
            source = f"the input embeddings of {name}"
            starting_vectors = partial(vectors.from_encoder, name=name)
        run.progress.note(f"Word vectors start from {source}.")
        training["word_vectors"] = source
        has_library = method == DialogueMethod.AMORE
        amore = AmoreSettings(library=has_library, epochs=epochs or AmoreSettings().epochs)
        linker = train_amore(documents, cast, starting_vectors, amore, run)
    finder = train_finder(documents, frozen, FinderSettings(), run)
    return Model(finder, linker, Matcher(cast), training)


class _LastStates(nn.Module):
    """An encoder that takes only token ids, and gives only its last layer's states."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, input_ids: Tensor) -> Tensor:
        states: Tensor = self.encoder(input_ids=input_ids)[0]
        return states


def freeze_encoder(name: str) -> FrozenEncoder:
    """Export the encoder of a `name`, so that training reads the very vectors that tagging will."""
    model, tokenizer = load_encoder(name)
    rng = np.random.default_rng(0)
    checks = []
    for shape in ((2, 9), (1, 30)):
        checks.append({"input_ids": rng.integers(5, tokenizer.vocab_size, shape)})
    subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
    return FrozenEncoder(export(_LastStates(model), checks), subwords)


def _usable(conversations: Iterable[Document], cast: Lexicon) -> list[Document]:
    """The labelled conversations, with each entity under its entry's id."""
    documents = [_resolved(document, cast) for document in conversations]
    usable = [document for document in documents if document.labelled]
    mentions = chain.from_iterable(document.mentions for document in usable)
    if not any(mention.entities for mention in mentions):
        raise MentionaryError(
            "No conversation has a mention with an entity. Give labelled conversations, or tag "
            "without training: mentionary tag TRANSCRIPT --model people"
        )
    if len(usable) < len(documents):
        logger.warning("Skipping %d unlabelled conversations.", len(documents) - len(usable))
    return usable


def _resolved(document: Document, cast: Lexicon) -> Document:
    """A conversation in which each entity has its entry's main id and name."""
    mentions = []
    for mention in document.mentions:
        entities = []
        for entity in mention.entities:
            entry = cast.get(entity.id)
            if entry is None:
                raise MentionaryError(
                    f"The conversation {document.id} has a mention of {entity.id!r}, which is "
                    "no id of the cast. Add it to the lexicon."
                )
            entities.append(Entity(entry.id, entry.name))
        mentions.append(replace(mention, entities=entities))
    return replace(document, mentions=mentions)
