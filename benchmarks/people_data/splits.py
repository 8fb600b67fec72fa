"""Which documents `people` is trained on, in what disguises, and which are held out."""

import random
from dataclasses import replace
from pathlib import Path

from benchmarks.common import semeval_cast
from benchmarks.people_data.corpora import (
    from_linked,
    read_gap,
    read_gum,
    read_litbank,
    read_written,
)
from benchmarks.people_data.name_swapping import NameSwapper, rewrite
from mentionary import Lexicon, read_documents
from mentionary.dialogue.people.tagger import Gazetteer
from mentionary.training.dialogue.people.annotated import Annotated

Corpora = dict[str, list[Annotated]]
_HELD_OUT = {"gum": 5, "litbank": 12, "semeval": 12}  # every so many documents
_WRITTEN_COPIES = 5
_PUNCTUATION = r"(?<!\d)[,.?!:;\"“”]+|[,.?!:;\"“”]+(?!\d)"


def split_corpora(data: Path) -> tuple[Corpora, Corpora]:
    """The documents to train on, and those held out to choose by, both as they were published."""
    cast = semeval_cast(data)
    scenes = (scene for scene in read_documents(data / "semeval2018/train.conll") if scene.mentions)
    whole = {
        "gum": list(read_gum(data)),
        "litbank": list(read_litbank(data)),
        "semeval": [from_linked(scene, cast, lists_every_you=False) for scene in scenes],
    }
    training = {"gap": list(read_gap(data, "development")), "written": list(read_written())}
    held_out = {"gap": list(read_gap(data, "validation"))}
    for name, every in _HELD_OUT.items():
        held_out[name] = whole[name][every - 1 :: every]
        training[name] = [d for number, d in enumerate(whole[name], 1) if number % every]
    return training, held_out


def disguised(training: Corpora, gazetteer: Gazetteer, seed: int) -> Corpora:
    """The training documents with names swapped, and some as chat or a recogniser leaves them."""
    rng = random.Random(seed)
    swap = NameSwapper([*training["gum"], *training["semeval"]], gazetteer, seed).swap

    def roughened(annotated: Annotated, share: float) -> Annotated:
        document = annotated.document
        if rng.random() < share:
            pattern = rng.choice([_PUNCTUATION, _PUNCTUATION, r",(?!\d)", r"\.(?=\n)"])
            document = rewrite(document, pattern, lambda _: "")
            if rng.random() < 0.6:
                document = rewrite(document, "[A-Z]+", str.lower)
        return replace(annotated, document=document)

    def varied(annotated: Annotated, *, listed: bool) -> Annotated:
        annotated = swap(annotated)
        if listed:
            return roughened(annotated, 0.1)
        annotated = roughened(replace(annotated, cast=Lexicon([])), 0.35)
        return _anonymous(annotated) if rng.random() < 0.2 else annotated

    return {
        "gap": training["gap"],
        "gum": [roughened(d, 0.1) for d in training["gum"]],
        "litbank": [
            roughened(swap(d) if rng.random() < 0.6 else d, 0.1) for d in training["litbank"]
        ],
        "semeval": [
            varied(d, listed=listed) for listed in (True, False) for d in training["semeval"]
        ],
        "written": [
            varied(d, listed=copy == 0)
            for copy in range(_WRITTEN_COPIES)
            for d in training["written"]
        ],
    }


def _anonymous(annotated: Annotated) -> Annotated:
    """With the speaker labels that diarisation gives."""
    numbers: dict[str, int] = {}
    turns = [
        replace(
            turn,
            speakers=[f"SPEAKER_{numbers.setdefault(s, len(numbers)):02}" for s in turn.speakers],
        )
        for turn in annotated.document.turns
    ]
    return replace(annotated, document=replace(annotated.document, turns=turns))
