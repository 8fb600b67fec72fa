"""Rebuild the `people` model that ships in the package."""

import re
from dataclasses import replace

from benchmarks.common import arguments, semeval_cast
from benchmarks.labelled_meetings import read_meetings
from benchmarks.name_swapping import NameSwapper, rewrite
from mentionary import Document, Lexicon, Mention, Pipeline, read_documents
from mentionary.cli.console import ConsoleProgress
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import PERSON
from mentionary.lexicon.matching import Matcher
from mentionary.pipeline import PEOPLE_FOLDER
from mentionary.storage.folder import Model
from mentionary.training.core.loop import Run
from mentionary.training.dialogue.pointer import train_pointer
from mentionary.training.dialogue.pointer_model import PointerSettings
from mentionary.training.dialogue.tagger import train_people_finder

HUB_ENCODER = {
    "repository": "Xenova/all-MiniLM-L6-v2",
    "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
}
CREDIT = (
    "SemEval-2018 Task 4 (Choi and Chen 2018, Emory University; Apache-2.0) with names swapped, "
    "and four model-labelled meetings"
)
_MEETING_COPIES = 12
_SPACE_OF_TOKENISING = r" (?=[,.?!:;]|n't\b|'(?:s|m|re|ll|ve|d)\b)"
_UNLABELLED_YOU = re.compile(r"(?<!of )(?<![Tt]hank )\b[Yy]our?\b(?! (?:guys|two|both|all)\b)")


def conversations(
    scenes: list[Document], cast: Lexicon, seed: int
) -> list[tuple[Document, Lexicon]]:
    """Each scene twice, with the whole cast and with only its own people, and the meetings."""
    scenes = [_with_generic_you(rewrite(s, _SPACE_OF_TOKENISING, lambda _: "")) for s in scenes]
    whole = [(scene, cast) for scene in scenes]
    meetings = list(read_meetings("train"))
    swapper = NameSwapper(whole + meetings, seed)
    own = [(scene, _own_people(scene, cast)) for scene in scenes]
    return [swapper.swap(*pair) for pair in whole + own + meetings * _MEETING_COPIES]


def build(pairs: list[tuple[Document, Lexicon]], settings: PointerSettings, run: Run) -> Pipeline:
    encoder = FrozenEncoder.restore({"hub_encoder": HUB_ENCODER}, {})
    finder = train_people_finder([document for document, _ in pairs], encoder, run)
    linker = train_pointer(pairs, encoder, settings, run, learn_cast=False)
    training = {
        "method": "pointer",
        "encoder": HUB_ENCODER["repository"],
        "seed": run.seed,
        "data": CREDIT,
        "rebuild": "python -m benchmarks.build_people --data DIR",
    }
    return Pipeline(Model(finder, linker, Matcher(Lexicon([])), training))


def _with_generic_you(scene: Document) -> Document:
    """The task labels a "you" only where it means one person. The singular rest mean nobody."""
    starts = {mention.start for mention in scene.mentions}
    generic = [
        Mention(*you.span(), you[0], PERSON)
        for you in _UNLABELLED_YOU.finditer(scene.text)
        if you.start() not in starts
    ]
    return replace(scene, mentions=[*scene.mentions, *generic])


def _own_people(scene: Document, cast: Lexicon) -> Lexicon:
    """Those who speak or are named, which is all that can be inferred without a cast list."""
    evident = (m for m in scene.mentions if kind_of(m.text) in (Kind.FIRST, Kind.NAME))
    ids = {entity.id for mention in evident for entity in mention.entities}
    labels = {label for turn in scene.turns for label in turn.speakers}
    return Lexicon(entry for entry in cast if entry.id in ids or entry.name in labels)


def main() -> None:
    options = arguments(__doc__).parse_args()
    scenes = [s for s in read_documents(options.data / "semeval2018/train.conll") if s.mentions]
    pairs = conversations(scenes, semeval_cast(options.data), options.seed)
    with ConsoleProgress() as progress:
        pipeline = build(
            pairs, PointerSettings(epochs=6, members=4), Run(seed=options.seed, progress=progress)
        )
    pipeline.save(PEOPLE_FOLDER, overwrite=True)


if __name__ == "__main__":
    main()
