import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Mention, MentionaryError
from mentionary.find.lookup import LookupFinder
from mentionary.storage import folder as storage
from mentionary.storage.hub import check_cache

TEXT = "She took quorazine daily. We stopped Velmarin today."


@pytest.fixture
def folder(model_folder, tmp_path):
    return Path(shutil.copytree(model_folder, tmp_path / "moved"))


def test_a_saved_model_gives_the_same_mentions(trained, folder):
    assert mentionary.load(folder)(TEXT) == trained(TEXT)


@pytest.mark.parametrize("version", ["1", "2", "2-type-library", "3", "3-ensemble"])
def test_a_folder_of_each_format_opens(version):
    pipeline = mentionary.load(Path(__file__).parents[1] / f"fixtures/format-{version}")
    found = [(m.text, m.source, len(m.entities)) for m in pipeline(TEXT).mentions]
    assert found == [("quorazine", "model", 0), ("Velmarin", "lexicon", 1)]


def test_a_library_of_format_1_opens_with_its_index():
    pipeline = mentionary.load(Path(__file__).parents[1] / "fixtures/format-1-library")
    document = Document("valv seal", mentions=[Mention(0, 9, "valv seal", "Part")])
    assert pipeline(document, given_mentions=True).mentions[0].entities[0].name == "valve seal"


def test_cached_keys_are_used_until_the_lexicon_is_edited(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr("mentionary.lexicon.matching.name_key")
        assert len(mentionary.load(folder).lexicon) == 62
    with (folder / "lexicon.tsv").open("a") as table:
        table.write("Q1\tQuorazine\tDrug\n")
    assert mentionary.load(folder)(TEXT).mentions[0].entities[0].id == "Q1"


def test_a_model_is_replaced_only_when_asked(trained, folder):
    with pytest.raises(MentionaryError, match="already holds a model"):
        trained.save(folder)
    mentionary.lookup(trained.lexicon).save(folder, overwrite=True)
    assert len(mentionary.load(folder)(TEXT).mentions) == 1


def test_other_files_are_never_replaced(trained, folder, tmp_path):
    (folder / "thesis.onnx").touch()
    with pytest.raises(MentionaryError, match=r"thesis\.onnx, which would be lost"):
        trained.save(folder, overwrite=True)
    with pytest.raises(MentionaryError, match="is not a model"):
        trained.save(tmp_path, overwrite=True)


def test_a_failed_save_leaves_the_old_model_and_no_draft(trained, folder, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left")

    monkeypatch.setattr(storage, "model_card", full_disk)
    with pytest.raises(OSError, match="No space"):
        mentionary.lookup(trained.lexicon).save(folder, overwrite=True)
    assert list(folder.parent.iterdir()) == [folder]
    assert mentionary.load(folder)(TEXT) == trained(TEXT)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("encoder.onnx", "cut short", r"damaged.*encoder\.onnx does not match its checksum"),
        ("lexicon.tsv", "", "damaged: lexicon.tsv is empty"),
        ("lexicon.tsv", "\0" * 500, "damaged.*filled with zeros"),
        ("mentionary.json", "{", "damaged"),
        ("mentionary.json", "[]", "damaged"),
        ("mentionary.json", json.dumps({"format_version": 1}), "lacks 'finder'"),
        ("mentionary.json", json.dumps({"format_version": 99}), "version 99.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_folder_is_explained(folder, name, content, message):
    (folder / name).write_text(content)
    with pytest.raises(MentionaryError, match=message):
        mentionary.load(folder)


def test_a_lexicon_that_is_cut_short_is_reported(folder, caplog):
    lines = (folder / "lexicon.tsv").read_text().splitlines(keepends=True)
    (folder / "lexicon.tsv").write_text("".join(lines[:11])[:-3])
    with pytest.raises(MentionaryError, match="ends after 10 of the 62 names"):
        mentionary.load(folder)
    (folder / "lexicon.tsv").write_text("".join(lines[:11]))
    assert len(mentionary.load(folder).lexicon) == 10
    assert "ends after 10 of the 62 names" in caplog.text


def test_a_lexicon_with_carriage_returns_is_read(trained, folder):
    table = folder / "lexicon.tsv"
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r"))
    assert mentionary.load(folder)(TEXT) == trained(TEXT)


@pytest.mark.parametrize("change", [{"threshold": "0.5"}, {"types": []}])
def test_a_wrong_setting_is_damage(tmp_path, change):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2", tmp_path / "model")
    manifest = json.loads((folder / "mentionary.json").read_text())
    manifest["finder"]["settings"] |= change
    (folder / "mentionary.json").write_text(json.dumps(manifest))
    with pytest.raises(MentionaryError, match="is damaged"):
        mentionary.load(folder)


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "file/hub"))
    with pytest.raises(MentionaryError, match=r"file/hub, which cannot be written"):
        check_cache()


@dataclass
class Nested(LookupFinder):
    """Has a file of the same name at each depth."""

    kind = "nested"
    content: bytes
    inner: LookupFinder | None = None

    def files(self):
        return {"weights.bin": self.content}

    def parts(self):
        return {"inner": self.inner} if self.inner else {}

    @classmethod
    def restore(cls, settings, files):
        return cls(files["weights.bin"], settings.get("inner"))


def test_inner_components_keep_their_files_apart(model_folder, tmp_path, monkeypatch):
    finder = Nested(b"a", Nested(b"b", Nested(b"c")))
    model = replace(storage.load_model(model_folder), finder=finder)
    for _ in range(2):  # the second time, each file must count as the model's
        storage.save_model(model, tmp_path / "model", overwrite=True)
    with pytest.raises(MentionaryError, match=r"unknown kind 'nested'\. Upgrade"):
        storage.load_model(tmp_path / "model")
    monkeypatch.setattr(storage, "COMPONENTS", (*storage.COMPONENTS, Nested))
    assert storage.load_model(tmp_path / "model").finder == finder


def test_a_mistyped_path_is_no_folder():
    with pytest.raises(MentionaryError, match="modle is no folder"):
        mentionary.load("modle")
