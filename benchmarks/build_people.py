"""Rebuild the `people` model that ships in the package."""

import random
from pathlib import Path

from benchmarks.calibrate_people import calibrated, collect_decisions
from benchmarks.common import arguments
from benchmarks.people_data.name_swapping import build_gazetteer
from benchmarks.people_data.splits import Corpora, disguised, split_corpora
from benchmarks.people_data.vectors import CachedReader, CachedVectors
from mentionary import Lexicon, Pipeline
from mentionary.cli.console import ConsoleProgress
from mentionary.dialogue.people.calibration import neutral_calibration
from mentionary.dialogue.people.finder import MentionFinder
from mentionary.dialogue.people.resolver import Resolver
from mentionary.lexicon.matching import Matcher
from mentionary.pipeline import PEOPLE_FOLDER
from mentionary.storage.folder import Model
from mentionary.training.core.loop import Run
from mentionary.training.dialogue.people.annotated import Annotated
from mentionary.training.dialogue.people.encoder import EncoderSettings, train_encoder
from mentionary.training.dialogue.people.examples import people_examples, thing_examples
from mentionary.training.dialogue.people.resolver import BlockExample, train_resolver
from mentionary.training.dialogue.people.resolver_model import ResolverSettings
from mentionary.training.dialogue.people.tagger import TaggerSettings, train_tagger

ENCODER = EncoderSettings()
CARD = {
    "method": "resolver",
    "encoder": f"the lower 8 layers of {ENCODER.name} (Wang et al. 2022; MIT), fine-tuned, in int8",
    "GUM": "Zeldes 2017 and its annotators, gucorpling.org/gum. Annotations CC BY 4.0. Academic "
    "and court texts CC BY 4.0, biographies CC BY-SA 3.0, news and interviews CC BY 2.5",
    "LitBank": "Bamman, Lewke and Mansoor 2020; CC BY 4.0",
    "GAP": "the development split; Webster et al. 2018; Apache-2.0",
    "SemEval": "2018 Task 4; Choi and Chen 2018, Emory University; Apache-2.0",
    "conversations": "benchmarks/meetings/train, written by a language model and model-labelled",
    "names": "the lists of Faker (MIT) and of nicknames (Apache-2.0)",
    "rebuild": "python -m benchmarks.build_people --data DIR",
}
# How much a mention counts. GAP labels one pronoun a text, and the written ones come in copies.
WEIGHTS = {"gap": 2.5, "gum": 1.5, "litbank": 0.35, "semeval": 1.0, "written": 1.0}
PEOPLE = ResolverSettings(state_dropout=0.6)
THINGS = ResolverSettings(hidden_size=32, link_size=16, state_size=12, rounds=2, epochs=4)
_THING_LISTS = 3  # drawn for each document of GUM


def encoder_corpus(corpora: Corpora) -> list[Annotated]:
    """One copy of each conversation. GUM alone marks things, so it counts twice."""
    semeval = corpora["semeval"][len(corpora["semeval"]) // 2 :]
    written = {annotated.document.id: annotated for annotated in corpora["written"]}.values()
    return [*corpora["gum"] * 2, *corpora["litbank"], *semeval, *written, *corpora["gap"]]


def tagger_corpus(corpora: Corpora) -> list[Annotated]:
    """GUM alone marks everything, so it counts twice. GAP marks little, but has many real names."""
    whole = [*corpora["gum"] * 2, *corpora["litbank"], *corpora["semeval"], *corpora["written"]]
    return [*whole, *corpora["gap"][:1000]]


def examples_of_people(corpora: Corpora, reader: CachedReader) -> list[BlockExample]:
    examples = []
    for name, corpus in corpora.items():
        for annotated in corpus:
            reading = reader.read(annotated.document)
            examples.extend(people_examples(annotated, reading, reader.tagger, WEIGHTS[name]))
    return examples


def examples_of_things(corpora: Corpora, reader: CachedReader, seed: int) -> list[BlockExample]:
    rng = random.Random(seed)
    examples = []
    for annotated in corpora["gum"] * _THING_LISTS + corpora["written"]:
        reading = reader.read(annotated.document)
        examples.extend(thing_examples(annotated, reading, reader.tagger, rng))
    return examples


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, default=PEOPLE_FOLDER)
    options = parser.parse_args()
    training, held_out = split_corpora(options.data)
    gazetteer = build_gazetteer()
    with ConsoleProgress() as progress:
        run = Run(
            seed=options.seed,
            device=options.device,
            checkpoints=options.work / "people",
            progress=progress,
        )
        corpora = disguised(training, gazetteer, options.seed)
        encoder = train_encoder(encoder_corpus(corpora), ENCODER, run)
        vectors = CachedVectors(encoder, options.work)
        # In other disguises, so that the later stages trust the encoder less for what it recalls.
        corpora = disguised(training, gazetteer, options.seed + 1)
        tagged = tagger_corpus(corpora)
        tagger = train_tagger(tagged, encoder, vectors, gazetteer, TaggerSettings(), run)
        reader = CachedReader(tagger, options.work)
        examples = examples_of_people(corpora, reader)
        people = train_resolver(examples, PEOPLE, run, task="People")
        examples = examples_of_things(corpora, reader, options.seed)
        things = train_resolver(examples, THINGS, run, task="Things")
    linker = Resolver(
        tagger=tagger, people=people, things=things, calibration=neutral_calibration()
    )
    card = CARD | {"seed": options.seed}
    model = Model(MentionFinder(tagger=tagger), linker, Matcher(Lexicon([])), card)
    genres = collect_decisions(linker, reader, (training, held_out), options.seed)
    Pipeline(calibrated(model, genres)).save(options.out, overwrite=True)


if __name__ == "__main__":
    main()
