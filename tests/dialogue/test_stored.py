"""Dialogue models that earlier releases stored, with the links that those releases gave."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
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


def names_and_scores(document):
    return [(m.text, e.name, e.score) for m in document.mentions for e in m.entities]


def test_a_resolver_of_format_2_links_as_it_did_also_once_saved_again(tmp_path):
    transcript = (
        "Ines: Ruth came home. The doctor came home. She came home. He came home.\n"
        "Tomas: I came home."
    )
    stored = mentionary.load(FIXTURES / "dialogue-2-resolver")
    stored.save(tmp_path / "model")
    for pipeline in (stored, mentionary.load(tmp_path / "model")):
        assert names_and_scores(pipeline(transcript)) == [
            ("Ruth", "Ruth", 1.0),
            ("doctor", "the doctor", pytest.approx(0.4452, abs=2e-3)),
            ("She", "Ruth", 1.0),
            ("He", "the doctor", pytest.approx(0.4452, abs=2e-3)),
            ("I", "Tomas", 1.0),
        ]


def test_a_combined_model_of_format_2_links_as_it_did():
    combined = mentionary.load(FIXTURES / "dialogue-2-combined")
    document = combined("Ruth came home. She came home. Velmarin was low. It stopped.")
    assert names_and_scores(document) == [
        ("Ruth", "Ruth", 1.0),
        ("She", "Ruth", 1.0),
        ("Velmarin", "Velmarin", 1.0),
    ]


def test_a_copy_of_the_first_people_model_opens_and_tags(tmp_path, monkeypatch):
    """The folder is whole, but its encoder is on the hub. Random vectors stand in for that."""
    folder = FIXTURES / "dialogue-1-people"
    manifest = json.loads((folder / "mentionary.json").read_text())
    source = manifest["finder"]["settings"]["hub_encoder"]
    repository = tmp_path / f"models--{source['repository'].replace('/', '--')}"
    snapshot = repository / "snapshots" / source["revision"]
    (snapshot / "onnx").mkdir(parents=True)
    shutil.copy(FIXTURES / "dialogue-1-pointer/tokenizer.json", snapshot)
    encoder = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        encoder (int64[b, t] input_ids) => (float[b, t, 384] states) {
            states = Gather(table, input_ids)
        }""")
    table = np.random.default_rng(0).normal(0, 0.1, (200, 384)).astype(np.float32)
    encoder.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    onnx.save(encoder, snapshot / "onnx/model.onnx")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    document = mentionary.load(folder)("Ines: I sent it.\nTomas: Did you?")
    links = {(text, name) for text, name, _ in names_and_scores(document)}
    assert {("I", "Ines"), ("you", "Ines")} <= links
