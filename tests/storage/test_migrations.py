import json
import shutil
from pathlib import Path

import pytest

import mentionary
from mentionary import MentionaryError
from mentionary.storage.migrations import FORMAT_VERSION, migrate

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = ["format-1", "format-1-best", "format-1-library", "format-2", "dialogue-1-pointer"]


def manifest_of(folder):
    return json.loads((folder / "mentionary.json").read_text())


def names_in(settings):
    """The name of each setting, also of those within another."""
    names = set(settings)
    for name, value in settings.items():
        if isinstance(value, dict):
            names |= {f"{name}.{inner}" for inner in value}
    return names


@pytest.mark.parametrize("name", RELEASED)
def test_a_migration_gives_all_that_today_s_format_stores(name, tmp_path):
    old = manifest_of(FIXTURES / name)
    mentionary.load(FIXTURES / name).save(tmp_path)
    new = manifest_of(tmp_path)
    assert new["format_version"] == FORMAT_VERSION
    for stage in ("finder", "linker"):
        settings = old[stage]["settings"]
        files = {file: (FIXTURES / name / file).read_bytes() for file in old[stage]["files"]}
        migrate(old[stage]["kind"], old["format_version"], settings, files)
        assert names_in(new[stage]["settings"]) <= names_in(settings)
        assert set(new[stage]["files"]) <= set(files)


def test_an_encoder_that_a_folder_only_names_comes_from_the_hub(tmp_path, monkeypatch):
    """As in a saved copy of the first release's `people`."""
    whole = FIXTURES / "dialogue-1-pointer"
    folder = shutil.copytree(whole, tmp_path / "model")
    manifest = manifest_of(folder)
    for stage in ("finder", "linker"):
        manifest[stage]["settings"]["hub_encoder"] = {"repository": "a/b", "revision": "c" * 40}
        del manifest[stage]["files"]["encoder.onnx"], manifest[stage]["files"]["tokenizer.json"]
    (folder / "mentionary.json").write_text(json.dumps(manifest))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(MentionaryError, match="needs the network on its first use"):
        mentionary.load(folder)

    snapshot = tmp_path / "cache/models--a--b/snapshots" / ("c" * 40)
    (snapshot / "onnx").mkdir(parents=True)
    (folder / "encoder.onnx").rename(snapshot / "onnx/model.onnx")
    (folder / "tokenizer.json").rename(snapshot / "tokenizer.json")
    transcript = "Ines: I went home.\nTomas: you went home."
    assert mentionary.load(folder)(transcript) == mentionary.load(whole)(transcript)
