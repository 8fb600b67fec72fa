"""On the dev files: the chosen threshold beside the best, and F1 with each lever taken away."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, trained_again
from mentionary import Document
from mentionary.evaluation.finding import score_finding
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.combining import combine
from mentionary.lexicon.trust import Trust
from mentionary.storage import Model, load_model
from mentionary.text.words import split_words
from mentionary.training.span_objective import SpanSettings

# What to patch, and with what, or else the settings to train with.
TRAINING = {
    "rounds-for-thin-lists": ("mentionary.training.coverage._THIN", 0),
    "averaging": ("mentionary.training.rounds._PRETRAINED_SHARE", 0),
    "adviser": ("mentionary.training.encoder.ADVISER", None),
    "variants": ("mentionary.training.variants.Variants.find", lambda self, words: ()),
    "substitution": SpanSettings(substitution=0),
    "masking": SpanSettings(masking=0),
    "belief": SpanSettings(belief=2),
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


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument(
        "--levers", nargs="*", choices=TRAINING, default=[], help="each of these trains again"
    )
    options = parser.parse_args()
    data, work, seed = options.data, options.work, options.seed
    columns = {}
    for name in options.settings:
        setting = SETTINGS[name]
        gold = list(mentionary.read_documents(data / setting.gold.format("dev")))
        model = load_model(default_model(name, data, work, seed)[0])
        scored = Scored(model, gold)
        best_f1, best = max((scored.f1(step / 20), step / 20) for step in range(1, 20))
        columns[name] = column = {
            "Chosen threshold": f"{scored.f1():.1f} at {model.finder.threshold}",
            "Best threshold": f"{best_f1:.1f} at {best}",
            "Without distrust": scored.f1(trust=Trust()),
        }
        with patch("mentionary.find.combining.extend_coordinated", lambda mentions, *_: mentions):
            column["Without coordination"] = scored.f1()
        for lever in options.levers:
            change = TRAINING[lever]
            is_patch = isinstance(change, tuple)
            texts = mentionary.read_documents(data / setting.text, format=setting.text_format)
            with patch(*change) if is_patch else nullcontext():
                settings = SpanSettings() if is_patch else change
                other = trained_again(data / setting.lexicon, texts, work, seed, settings=settings)
            column[f"Without {lever}"] = Scored(other, gold).f1()
            print(name, lever, column[f"Without {lever}"], flush=True)
    rows = ([title, *(column[title] for column in columns.values())] for title in column)
    print_table(["Dev F1", *columns], rows)


if __name__ == "__main__":
    main()
