"""On the dev files: the chosen threshold beside the best, and F1 with each lever taken away."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, trained_again
from mentionary import Document
from mentionary.evaluation.finding import score_finding
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.merging import combine
from mentionary.lexicon.trust import Trust
from mentionary.storage.folder import Model, load_model
from mentionary.text.words import split_words
from mentionary.training.spans.objective import SpanSettings

_TRAINING = "mentionary.training"
_SETTINGS = f"{_TRAINING}.presets.SpanSettings"
# What to patch, and with what.
LEVERS = {
    "rounds-for-thin-lists": (f"{_TRAINING}.coverage._THIN", 0),
    "adviser": (f"{_TRAINING}.encoder.LARGE_ENCODER", None),
    "variants": (f"{_TRAINING}.variants.Variants.find", lambda self, words: ()),
    "fragments": ("mentionary.lexicon.trust.Trust.is_fragment", lambda *_: False),
    "casing": ("mentionary.text.passages.word_shape", lambda form: 0),
    "substitution": (_SETTINGS, partial(SpanSettings, substitution=0)),
    "masking": (_SETTINGS, partial(SpanSettings, masking=0)),
    "belief": (_SETTINGS, partial(SpanSettings, belief=2)),
}


class Scored:
    """A model's proposals for gold documents, to be combined in several ways."""

    def __init__(self, model: Model, gold: Sequence[Document]) -> None:
        self._model, self._gold = model, gold
        self._words = [split_words(document.text) for document in gold]
        self._proposals = model.finder.propose(gold, self._words)

    def f1(self, threshold: float | None = None, trust: Trust | None = None) -> float:
        finder, matcher = self._model.finder, self._model.matcher
        options = (matcher, trust or finder.trust, threshold or finder.threshold)
        tagged = (
            replace(document, mentions=combine(document, words, proposed, *options))
            for document, words, proposed in zip(
                self._gold, self._words, self._proposals, strict=True
            )
        )
        type_map = {"*": finder.types[0]} if len(finder.types) == 1 else {}
        return score_finding(pair_documents(self._gold, tagged, type_map))["overall"]["f1"]


def without(lever: str, name: str, options: Namespace) -> float:
    with patch(*LEVERS[lever]):
        return Scored(trained_again(name, options)._model, dev_file(name, options.data)).f1()


def dev_file(name: str, data: Path) -> list[Document]:
    return list(mentionary.read_documents(data / SETTINGS[name].gold.format("dev")))


def column(name: str, options: Namespace) -> dict[str, object]:
    model = load_model(default_model(name, options)[0])
    scored = Scored(model, dev_file(name, options.data))
    best_f1, best = max((scored.f1(step / 20), step / 20) for step in range(1, 20))
    cells = {
        "Chosen threshold": f"{scored.f1():.1f} at {model.finder.threshold}",
        "Best threshold": f"{best_f1:.1f} at {best}",
        "Without distrust": scored.f1(trust=Trust()),
    }
    with patch("mentionary.find.merging.extend_coordinated", lambda mentions, *_: mentions):
        cells["Without coordination"] = scored.f1()
    return cells | {f"Without {lever}": without(lever, name, options) for lever in options.levers}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument(
        "--levers", nargs="*", choices=LEVERS, default=[], help="each of these trains again"
    )
    options = parser.parse_args()
    columns = [column(name, options) for name in options.settings]
    rows = ([title, *(own[title] for own in columns)] for title in columns[0])
    print_table(["Dev F1", *options.settings], rows)


if __name__ == "__main__":
    main()
