"""Bringing the components of an older model folder up to today's format.

Format 1 is that of version 0.1.0, and format 2 that of the release after it. Both kept some of the
numbers that decide results in their code, and not in the folder. Those numbers stand here as they
were released, and must never change. So a component's `restore` knows only today's format.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.numpy

from mentionary.dialogue.people.calibration import neutral_calibration
from mentionary.storage.hub import download_encoder

FORMAT_VERSION = 3  # raise it when the last release would misread a new folder

Settings = dict[str, Any]
Files = dict[str, bytes]


def migrate(kind: str, version: int, settings: Settings, files: Files) -> None:
    """Add to a stored component what its format lacked.

    Args:
        kind: The component's kind in the manifest.
        version: The folder's format version.
        settings: The component's settings, which are changed in place.
        files: The content of its files by name, which is changed in place.

    Raises:
        MentionaryError: If the component names an encoder on the hub, and the hub does not give it.
    """
    for old_version in range(version, FORMAT_VERSION):
        for step in _STEPS.get((old_version, kind), ()):
            step(settings, files)


def _add_decoding(settings: Settings, files: Files) -> None:
    settings["decoding"] = {"least_to_pool": 0.02, "pooling": 0.5, "agreement": 0.4}
    for name_set in ("distrusted", "capitalised", "case_sensitive", "separate"):
        settings.setdefault(name_set, [])


def _add_width_bonus(settings: Settings, files: Files) -> None:
    settings["decoding"].setdefault("width_bonus", 0.0)


def _add_context_length(settings: Settings, files: Files) -> None:
    settings["context_tokens"] = 100


def _add_word_bonus(settings: Settings, files: Files) -> None:
    settings["word_bonus"] = 0


def _add_stop_bonus(settings: Settings, files: Files) -> None:
    settings.setdefault("stop_bonus", settings["word_bonus"])  # a final stop counted as a word


def _add_reranking(settings: Settings, files: Files) -> None:
    settings["unsure"] = [0.1, 0.98]
    settings["nli_weight"] = 0.5


def _add_people_thresholds(settings: Settings, files: Files) -> None:
    settings["constants"] = {"threshold": 0.4, "least_for_a_known_name": 0.02}


def _add_pointer_constants(settings: Settings, files: Files) -> None:
    settings["constants"] = {
        "blocks": [120, 40, 16],
        "library_scale": 10.0,
        "nil_weight": 0.25,
        "least_for_a_name": 0.05,
    }


def _add_name_verifier(settings: Settings, files: Files) -> None:
    """The first finder of `people` kept every name that its tagger gave."""
    files["verifier.json"] = json.dumps({"bias": 30.0}).encode()


def _add_calibration(settings: Settings, files: Files) -> None:
    """The first resolver linked each mention to whoever its networks scored highest."""
    calibration = neutral_calibration(
        nameless_weight=settings.pop("nil_weight"), generic_weight=settings.pop("generic_weight")
    )
    files["calibration.json"] = calibration.to_bytes()
    settings["link_threshold"] = 0.0
    settings["he_or_she_threshold"] = 0.0
    settings["thing_mention_threshold"] = 0.25


def _fetch_hub_encoder(settings: Settings, files: Files) -> None:
    """A copy of the first `people` model names its encoder on the hub, and does not hold it."""
    source = settings.pop("hub_encoder", None)
    if source:
        graph, tokenizer = download_encoder(source["repository"], source["revision"])
        files["encoder.onnx"] = graph
        files["tokenizer.json"] = tokenizer


def _add_link_verification(settings: Settings, files: Files) -> None:
    """The first linker had only name vectors. It gets the first rules that verified links."""
    settings["rules"] = _FIRST_LINK_RULES
    settings["weights"] = _FIRST_LINK_WEIGHTS
    settings["shared_name"] = {"main_name": 2.5, "mentioned": 3.2, "context": 4.8, "names": 0.8}
    settings["languages"] = []

    # It learned no spelling variants, and knows no word's frequency.
    files["names.json"] = json.dumps({"swaps": {}, "endings": {}, "labelled": []}).encode()
    arrays = safetensors.numpy.load(files["names.safetensors"])
    for source in ("general", "corpus"):
        arrays[f"{source}_hashes"] = np.zeros(0, np.uint32)
        arrays[f"{source}_tenths"] = np.zeros(0, np.uint8)
    files["names.safetensors"] = safetensors.numpy.save(arrays)


# By a format's version and a component's kind, the steps that lead to the next version.
_STEPS: dict[tuple[int, str], list[Callable[[Settings, Files], None]]] = {
    (1, "spans"): [_add_decoding],
    (1, "judged-spans"): [_add_decoding, _add_context_length, _add_reranking],
    (1, "entailment"): [_add_context_length, _add_word_bonus],
    (1, "likeness"): [_add_link_verification],
    (1, "people"): [_add_people_thresholds],
    (1, "pointer"): [_add_pointer_constants],
    (2, "spans"): [_add_width_bonus],
    (2, "judged-spans"): [_add_width_bonus],
    (2, "entailment"): [_add_stop_bonus],
    (2, "people"): [_fetch_hub_encoder],
    (2, "pointer"): [_fetch_hub_encoder],
    (2, "people-finder"): [_add_name_verifier],
    (2, "resolver"): [_add_calibration],
}

_FIRST_LINK_RULES = {
    "threshold": 0.4,
    "unexplained": 0.3,
    "retrieved": 20,
    "typo": 0.9,
    "inflection": 0.75,
    "least_weight": 0.3,
    "optional_word": 0.4,
    "empty_word": 0.7,
    "common_word": 3.0,
    "rarest_modifier": 1.6,
    "typo_rarer": 1.5,
    "substitution_rarer": 2.5,
    "typo_rarer_in_corpus": 0.7,
}
_FIRST_LINK_WEIGHTS = {
    "bias": -1.01,
    "cosine": 3.51,
    "doubt": -0.3,
    "length": -0.56,
    "code": -2.98,
    "has_extra": -0.98,
    "extra": -0.44,
    "extra_rarity": -1.23,
    "extra_code": -0.25,
    "extra_listed": -0.06,
    "has_missing": 0.78,
    "missing": 0.06,
    "missing_share": -6.27,
    "missing_usual": 0.14,
    "missing_code": -2.17,
    "replaced": 1.7,
    "unpaired": 0.0,
    "usual": -1.27,
    "distinctive": 1.29,
    "main_name": 1.02,
    "mentioned": 1.81,
}
