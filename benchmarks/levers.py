"""On the dev files: the chosen threshold beside the best, and F1 with each lever taken away."""

import math
from argparse import Namespace
from functools import partial
from unittest.mock import patch

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, f1, gold_file, trained_again
from mentionary.storage.folder import load_model
from mentionary.training.spans.objective import SpanSettings

_SETTINGS = "mentionary.training.spans.presets.SpanSettings"
_TEACHERS = "mentionary.training.teachers"
_THRESHOLDS = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95)
# What to patch, and with what.
LEVERS = {
    "teachers": (f"{_TEACHERS}.discovery.select", lambda *_: ({}, {})),
    "detector": ("mentionary.training.spans.presets.NAME_DETECTOR", None),
    "type-encoder": ("mentionary.training.core.encoder.LARGE_ENCODER", None),
    "boundaries": (f"{_TEACHERS}.boundaries._FEWEST_BONDS", math.inf),
    "frequency": (f"{_TEACHERS}.selection._FREQUENT", 1),
    "substitution": (_SETTINGS, partial(SpanSettings, substitution=0)),
    "masking": (_SETTINGS, partial(SpanSettings, masking=0)),
    "unlabelling": (_SETTINGS, partial(SpanSettings, unlabelled_after=1)),
}


def column(name: str, options: Namespace) -> dict[str, object]:
    model = load_model(default_model(name, options)[0])
    pipeline, gold = mentionary.Pipeline(model), gold_file(name, options.data, "dev")
    best_f1, best = max((f1(pipeline, gold, threshold), threshold) for threshold in _THRESHOLDS)
    cells: dict[str, object] = {
        "Chosen threshold": f"{f1(pipeline, gold):.1f} at {model.finder.threshold}",
        "Best threshold": f"{best_f1:.1f} at {best}",
    }
    for lever in options.levers:
        with patch(*LEVERS[lever]):
            cells[f"Without {lever}"] = f1(trained_again(name, options), gold)
    return cells


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument(
        "--levers", nargs="*", choices=LEVERS, default=[], help="each of these trains again"
    )
    options = parser.parse_args()
    columns = [column(name, options) for name in options.settings]
    rows = ([title, *(cells[title] for cells in columns)] for title in columns[0])
    print_table(["Dev F1", *options.settings], rows)


if __name__ == "__main__":
    main()
