"""Folders that `train-dialogue` wrote in format 1, with the scores that its release gave."""

from dataclasses import replace
from pathlib import Path

import pytest

import mentionary

FIXTURES = Path(__file__).parents[1] / "fixtures"
TRANSCRIPT = "Ines: I went home.\nTomas: you went home.\nInes: she went home."


@pytest.mark.parametrize(
    ("method", "scores"), [("pointer", [1.0, 0.9991, 0.9997]), ("amore", [0.401, 0.3793, 0.5168])]
)
def test_a_folder_of_format_1_links_as_it_did(method, scores):
    mentions = mentionary.load(FIXTURES / f"dialogue-1-{method}")(TRANSCRIPT).mentions
    entities = [entity for mention in mentions for entity in mention.entities]
    assert [(e.id, e.match) for e in entities] == [
        (i, "reference") for i in ("ines", "ines", "zelda")
    ]
    assert [entity.score for entity in entities] == pytest.approx(scores, abs=2e-4)


def test_constants_are_stored_with_the_model(tmp_path):
    model = mentionary.load(FIXTURES / "dialogue-1-pointer").model
    constants = replace(model.linker.constants, nil_weight=1e9)
    changed = replace(
        model,
        finder=replace(model.finder, threshold=0.9),
        linker=replace(model.linker, constants=constants),
    )
    mentionary.Pipeline(changed).save(tmp_path / "model")
    loaded = mentionary.load(tmp_path / "model").model
    assert (loaded.finder.threshold, loaded.linker.constants) == (0.9, constants)
