import gzip
import os
import subprocess
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import mentionary
from benchmarks.killing import finished_chunks, kill_run, wait_for_chunks
from mentionary import Document, Entry, Lexicon, MentionaryError, Progress
from mentionary.engines.job import Job
from mentionary.engines.local import LocalEngine
from mentionary.engines.tagger import ChunkTagger

VALVE = Entry("valve", "Part")
DOCUMENTS = [Document(f"valve {n}") for n in range(6)]
LONG = " " * 100_000  # four documents to a chunk


def run(out, documents=DOCUMENTS, entry=VALVE, options=None, stop_after=None, format=None):
    """Tag in shards of two, and return the texts that the engine was given."""
    texts = []

    def engine(tagger, chunks, scratch):
        for chunk in chunks:
            if len(texts) == stop_after:
                raise KeyboardInterrupt
            texts.extend(document.text for document in chunk.documents)
            yield chunk.key, tagger(chunk.documents)

    pipeline = mentionary.lookup(Lexicon([entry]))
    Job(engine, out, format, 2).run(pipeline, options or {}, documents, Progress())
    return texts


@pytest.mark.parametrize(
    ("change", "tagged_again"),
    [
        ({}, [4, 5]),
        ({"entry": replace(VALVE, blocked=("valve",))}, range(6)),
        ({"options": {"threshold": 0.5}}, range(6)),
        ({"documents": [replace(DOCUMENTS[0], meta={"a": 1}), *DOCUMENTS[1:]]}, [0, 1, 4, 5]),
        ({"documents": DOCUMENTS[1:]}, range(1, 6)),
        ({"documents": DOCUMENTS[:2]}, []),
    ],
)
def test_only_unchanged_work_is_resumed(tmp_path, change, tagged_again):
    out, fresh = tmp_path / "out", tmp_path / "fresh"
    with pytest.raises(KeyboardInterrupt):
        run(out, stop_after=4)
    assert not out.exists()
    assert run(out, **change) == [f"valve {n}" for n in tagged_again]
    run(fresh, **change)
    assert list(mentionary.read_documents(out)) == list(mentionary.read_documents(fresh))
    assert sorted(tmp_path.iterdir()) == [fresh, out]


def test_the_fingerprint_follows_weights_and_settings(model):
    def fingerprint(change):
        pipeline = mentionary.load(model)
        finder = pipeline.model.finder
        for name, extra in change.items():
            changed = getattr(finder, name)() | extra
            object.__setattr__(finder, name, changed.copy)
        return ChunkTagger(pipeline, {}).fingerprint()

    changes = [{}, {}, {"files": {"spans.onnx": b""}}, {"settings": {"threshold": 0.123}}]
    assert len(set(map(fingerprint, changes))) == 3


def test_a_run_with_people_is_not_resumed_as_one_without():
    plain, again = (mentionary.lookup(Lexicon([VALVE])) for _ in range(2))
    pipelines = [plain, plain.with_people(), again.with_people()]
    first, second, third = (ChunkTagger(pipeline, {}).fingerprint() for pipeline in pipelines)
    assert first != second == third


def test_the_fingerprint_follows_inner_components_corrections_and_the_device(model):
    trained = mentionary.load(model)
    plain = mentionary.lookup(trained.lexicon)
    pipelines = [trained.with_people(), plain.with_people(), plain, plain.with_corrections(str)]
    pipelines.append(plain.with_device("cuda"))
    assert len({ChunkTagger(pipeline, {}).fingerprint() for pipeline in pipelines}) == 5


def test_counts_are_one_table_of_all_shards_resumed_or_not(tmp_path):
    out = tmp_path / "counts.csv"
    with pytest.raises(KeyboardInterrupt):
        run(out, format="counts", stop_after=4)
    assert run(out, format="counts") == ["valve 4", "valve 5"]
    [_, row] = out.read_text().splitlines()
    assert row.startswith('"valve","Part","valve",6,6,')


def test_a_killed_run_resumes(invoke, start, write, write_notes, tmp_path):
    name = "tagged.csv.gz"
    write("drugs.txt", "Velmarin")
    first, rest = write_notes("a.jsonl", 5, LONG), write_notes("b.jsonl", 2).read_text()
    words, out = ["tag", first, "-", "--lexicon", "drugs.txt", "--out"], tmp_path / name
    other_hashes = os.environ | {"PYTHONHASHSEED": "7"}
    # It waits for standard input, so it cannot finish.
    killed = start(*words, out, stdin=subprocess.PIPE, env=other_hashes)
    wait_for_chunks(killed, out)
    assert "Another run is writing" in invoke(*words, out, input=rest).stderr
    kill_run(killed)
    write(f".{name}.0123abcd.part", "left by a kill while the output was written")
    assert not out.exists()
    said = invoke(*words, out, input=rest).stderr
    assert "an earlier run had tagged 4 documents" in said
    assert "Tagged 7 documents: 7 mentions" in said
    invoke(*words, f"whole-{name}", input=rest)
    assert out.read_bytes() == (tmp_path / f"whole-{name}").read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_mending_a_bad_record_loses_no_work(invoke, write, write_notes, tmp_path, model):
    source = write_notes("in.jsonl", 4, LONG)
    good = source.read_text()
    write("in.jsonl", good + "oops\n")
    words = ["tag", source, "--model", model, "--out", "out.jsonl"]
    said = invoke(*words).stderr
    assert "line 5" in said
    assert "Run again to resume" in said
    assert len(finished_chunks(tmp_path / "out.jsonl")) == 1
    write("in.jsonl", good)
    assert "Resumed" in invoke(*words).stderr


@pytest.mark.parametrize(
    "format", "jsonl csv parquet conll pubtator bioc label-studio html counts resolved".split()
)
def test_chunks_change_no_format(people, examples, read, tmp_path, format):
    documents = [
        *mentionary.read_documents(examples / "meeting.txt", dialogue=True),
        *read("a.pubtator", "1|t|Ines\n1|a|She\u2028left.\n1\tCID\tD1\tD2\n"),
        *read("a.conll", "Ines B-Person\nisn't O\n"),
    ]
    Job(LocalEngine(), tmp_path / "chunked", format, None).run(people, {}, documents, Progress())
    mentionary.write_documents(people.pipe(documents), tmp_path / "direct", format=format)
    assert (tmp_path / "chunked").read_bytes() == (tmp_path / "direct").read_bytes()


def test_shards_take_the_format_of_their_folder(tmp_path):
    run(tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table["document"].to_pylist() == ["1", "2", "3", "4", "5", "6"]
    run(tmp_path / "out.gz")
    assert b"valve 5" in gzip.decompress((tmp_path / "out.gz/part-00002.jsonl.gz").read_bytes())
    with pytest.raises(MentionaryError, match="new or empty"):
        run(tmp_path / "out.gz")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--shard-size 5", "written to a folder"),
        ("--shard-size 5 --out out.csv", "jsonl or parquet"),
        ("--shard-size 5 --out out --show", "does not go with"),
        ("--ray-address auto", "Add --engine ray"),
        ("--engine ray --ray-address ray://127.0.0.1:1", "one of the cluster's machines"),
    ],
)
def test_mistakes_end_in_a_message(invoke, flags, message):
    result = invoke("tag", "-", *flags.split(), input="")
    assert (result.returncode, message in result.stderr) == (1, True)
