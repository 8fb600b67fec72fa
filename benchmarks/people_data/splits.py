"""Which documents `people` is trained on, in what disguises, and which are held out."""

import random
from dataclasses import replace
from pathlib import Path

from benchmarks.common import semeval_cast
from benchmarks.people_data.conversations import from_linked, read_written
from benchmarks.people_data.gap import read_gap
from benchmarks.people_data.gum import read_gum
from benchmarks.people_data.litbank import read_litbank
from benchmarks.people_data.marks import rewrite
from benchmarks.people_data.name_swapping import NameSwapper
from mentionary import Lexicon, read_documents
from mentionary.dialogue.people.tagger import Gazetteer
from mentionary.training.dialogue.people.annotated import Annotated

Corpora = dict[str, list[Annotated]]
_HELD_OUT = {"gum": 5, "litbank": 12, "semeval": 12}  # every so many documents
_WRITTEN_COPIES = 5
_PUNCTUATION = r"(?<!\d)[,.?!:;\"“”]+|[,.?!:;\"“”]+(?!\d)"
# What a chat or a speech recogniser leaves out: all punctuation, commas, or a turn's full stop.
_LOSSES = [_PUNCTUATION, _PUNCTUATION, r",(?!\d)", r"\.(?=\n)"]


def split_corpora(data: Path) -> tuple[Corpora, Corpora]:
    """The documents that train the networks, and those held out, both as they were published."""
    cast = semeval_cast(data)
    scenes = [scene for scene in read_documents(data / "semeval2018/train.conll") if scene.mentions]
    whole = {
        "gum": list(read_gum(data)),
        "litbank": list(read_litbank(data)),
        "semeval": [from_linked(scene, cast, lists_every_you=False) for scene in scenes],
    }
    training = {"gap": list(read_gap(data, "development")), "written": list(read_written("train"))}
    held_out = {"gap": list(read_gap(data, "validation"))}
    for name, every in _HELD_OUT.items():
        held_out[name] = whole[name][every - 1 :: every]
        training[name] = [each for number, each in enumerate(whole[name], 1) if number % every]
    return training, held_out


def disguised(training: Corpora, gazetteer: Gazetteer, seed: int) -> Corpora:
    """The training documents with names swapped, and some as a chat or a recogniser leaves them."""
    rng = random.Random(seed)
    swapper = NameSwapper(training["gum"] + training["semeval"], gazetteer, seed)

    def sometimes_rough(annotated: Annotated, share: float) -> Annotated:
        return roughened(annotated, rng) if rng.random() < share else annotated

    def varied(annotated: Annotated, *, has_cast: bool) -> Annotated:
        annotated = swapper.swap(annotated)
        if has_cast:
            return sometimes_rough(annotated, 0.1)
        annotated = sometimes_rough(without_cast(annotated), 0.35)
        return anonymous(annotated) if rng.random() < 0.2 else annotated

    gum = [sometimes_rough(annotated, 0.1) for annotated in training["gum"]]
    litbank = []
    for annotated in training["litbank"]:
        renamed = swapper.swap(annotated) if rng.random() < 0.6 else annotated
        litbank.append(sometimes_rough(renamed, 0.1))
    semeval = []
    for has_cast in (True, False):
        semeval += [varied(annotated, has_cast=has_cast) for annotated in training["semeval"]]
    written = []
    for copy in range(_WRITTEN_COPIES):
        written += [varied(annotated, has_cast=copy == 0) for annotated in training["written"]]
    return {
        "gap": training["gap"],
        "gum": gum,
        "litbank": litbank,
        "semeval": semeval,
        "written": written,
    }


def roughened(annotated: Annotated, rng: random.Random) -> Annotated:
    """A document without some of its punctuation, and often without capitals."""
    document = rewrite(annotated.document, rng.choice(_LOSSES), lambda _: "")
    if rng.random() < 0.6:
        document = rewrite(document, "[A-Z]+", str.lower)
    return replace(annotated, document=document)


def without_cast(annotated: Annotated) -> Annotated:
    """A document whose people the model must find out by itself."""
    return replace(annotated, cast=Lexicon([]))


def anonymous(annotated: Annotated) -> Annotated:
    """A document with the speaker labels that diarisation gives, such as SPEAKER_00."""
    labels: dict[str, str] = {}
    turns = []
    for turn in annotated.document.turns:
        for speaker in turn.speakers:
            labels.setdefault(speaker, f"SPEAKER_{len(labels):02}")
        turns.append(replace(turn, speakers=[labels[speaker] for speaker in turn.speakers]))
    return replace(annotated, document=replace(annotated.document, turns=turns))
