"""Fit the last stage of `people` again, and keep its encoder, tagger and networks as they are."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks.common import arguments, print_table
from benchmarks.people_data.conversations import read_written
from benchmarks.people_data.headlines import read_headlines
from benchmarks.people_data.splits import (
    Corpora,
    anonymous,
    roughened,
    split_corpora,
    without_cast,
)
from benchmarks.people_data.vectors import CachedReader
from mentionary import Lexicon, Pipeline
from mentionary.dialogue.people.calibration import neutral_calibration
from mentionary.dialogue.people.resolver import Resolver, ResolverConstants
from mentionary.pipeline import PEOPLE_FOLDER
from mentionary.storage.folder import Model, load_model
from mentionary.training.dialogue.people.annotated import Annotated
from mentionary.training.dialogue.people.calibration import (
    CalibrationSettings,
    Decisions,
    context_choices,
    fit_calibration,
    fit_verifier,
)
from mentionary.training.dialogue.people.chooser import held_out_losses
from mentionary.training.dialogue.people.scenes import labelled_scene, listed_things

CARD = {
    "calibration": "the held-out documents of these corpora, and the model-written, "
    "model-labelled calibration/ and headlines.txt in benchmarks/meetings",
}
SETTINGS = CalibrationSettings()
# How much a decision counts. A novel has many mentions, and is far from what users bring.
_WEIGHTS = {"litbank": 0.3}


def genre_of(corpus: str, annotated: Annotated) -> str:
    """GUM's genre, the file of a conversation written for calibration, or else the corpus."""
    identifier = annotated.document.id
    if corpus == "gum":
        return f"GUM {identifier.split('_')[1]}"
    return f"written {identifier.partition('-')[0]}" if corpus == "calibration" else corpus


def unseen_documents(held_out: Corpora, seed: int) -> Iterator[tuple[str, Annotated, float]]:
    """The corpus, the document and the weight of each that the networks were not trained on.

    A written conversation comes twice: as it is, and as a speech recogniser would leave it.
    """
    rng = random.Random(seed)
    for corpus in ("gum", "litbank", "semeval"):
        for annotated in held_out[corpus]:
            yield corpus, without_cast(annotated), _WEIGHTS.get(corpus, 1.0)
    for annotated in map(without_cast, read_written("calibration")):
        yield "calibration", annotated, 0.6
        yield "calibration", anonymous(roughened(annotated, rng)), 0.4


def collect_decisions(
    resolver: Resolver, reader: CachedReader, corpora: tuple[Corpora, Corpora], seed: int
) -> dict[str, Decisions]:
    """Every labelled decision, by genre. `corpora` is what `split_corpora` gives."""
    training, held_out = corpora
    resolver = replace(resolver, calibration=neutral_calibration())
    genres: defaultdict[str, Decisions] = defaultdict(Decisions)
    for corpus, annotated, weight in unseen_documents(held_out, seed):
        decisions = genres[genre_of(corpus, annotated)]
        reading = reader.read(annotated.document)
        decisions.add_people(labelled_scene(annotated, reading, reader.tagger), resolver, weight)
        decisions.add_names(annotated, reading, reader.tagger, weight)
        if corpus in ("gum", "calibration"):
            document, lexicon = listed_things(annotated)
            for listed in (lexicon, _of_unknown_type(lexicon)):
                decisions.add_things(annotated, (document, listed), reading, resolver, weight / 2)
    for annotated in read_headlines(reader.tagger.gazetteer, seed):
        reading = reader.read(annotated.document)
        genres["written headlines"].add_names(annotated, reading, reader.tagger, 1.0)
    # No network decides "they", so the documents that they were trained on can teach it too.
    for annotated in training["gum"]:
        reading = reader.read(annotated.document)
        decisions = genres[genre_of("gum", annotated)]
        decisions.add_things(annotated, listed_things(annotated), reading, None, 1.0)
    return dict(sorted(genres.items()))


def _of_unknown_type(lexicon: Lexicon) -> Lexicon:
    """A list whose type says nothing to the model, as most of users' types do."""
    return Lexicon(replace(entry, type="Item") for entry in lexicon)


def calibrated(model: Model, genres: Mapping[str, Decisions]) -> Model:
    """A model with a last stage that is fitted on all genres, and with today's thresholds."""
    decisions = list(genres.values())
    finder = replace(model.finder, verifier=fit_verifier(decisions, SETTINGS))
    calibration = fit_calibration(decisions, SETTINGS)
    linker = replace(model.linker, calibration=calibration, constants=ResolverConstants())
    return replace(model, finder=finder, linker=linker, training={**model.training, **CARD})


def print_held_out_losses(genres: Mapping[str, Decisions]) -> None:
    """Each model's log loss on each genre, when fitted on the others. Choose features by this."""
    decisions = list(genres.values())
    models = {
        "One person": (context_choices(decisions, SETTINGS), SETTINGS.context_penalty),
        "Addressee": ([genre.addressee for genre in decisions], SETTINGS.addressee_penalty),
        "People": ([genre.people for genre in decisions], SETTINGS.people_penalty),
        "Things": ([genre.things for genre in decisions], SETTINGS.things_penalty),
        "They": ([genre.they for genre in decisions], SETTINGS.things_penalty),
        "Names": ([genre.names for genre in decisions], SETTINGS.names_penalty),
    }
    columns = [held_out_losses(groups, penalty=penalty) for groups, penalty in models.values()]
    rows = []
    for genre, *losses in zip(genres, *columns, strict=True):
        rows.append([genre, *(f"{loss:.2f}".replace("nan", "") for loss in losses)])
    print_table(["Held out", *models], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, default=PEOPLE_FOLDER)
    parser.add_argument("--by-genre", action="store_true", help="cross-validate, and save nothing")
    options = parser.parse_args()
    model = load_model(PEOPLE_FOLDER)
    reader = CachedReader(model.linker.tagger, options.work)
    genres = collect_decisions(model.linker, reader, split_corpora(options.data), options.seed)
    if options.by_genre:
        print_held_out_losses(genres)
    else:
        Pipeline(calibrated(model, genres)).save(options.out, overwrite=True)


if __name__ == "__main__":
    main()
