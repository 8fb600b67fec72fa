import itertools
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention, MentionaryError


def python(code, **environment):
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_empty_texts_keep_their_places(trained):
    documents = list(trained.pipe(["Velmarin", "", " \n"]))
    assert [(d.text, len(d.mentions)) for d in documents] == [("Velmarin", 1), ("", 0), (" \n", 0)]


def test_given_mentions_keep_their_spans_and_lose_their_entities(trained):
    given = [
        Mention(0, 8, "Velmarin", "Drug"),
        Mention(4, 8, "arin", "X", entities=[Entity("1", "1")]),
    ]
    mentions = trained(Document("Velmarin", mentions=given), given_mentions=True).mentions
    assert [(m.text, m.source, [e.id for e in m.entities]) for m in mentions] == [
        ("Velmarin", "given", ["Velmarin"]),
        ("arin", "given", []),
    ]
    with pytest.raises(MentionaryError, match="has no mentions to link"):
        trained("Velmarin", given_mentions=True)


def test_a_code_never_links_to_its_neighbour_even_when_it_is_found(trained):
    given = [Mention(0, 8, "6204 2RS", "Drug"), Mention(13, 21, "6205-2RS", "Drug")]
    pipeline = trained.with_lexicon(Lexicon([Entry("6204-2RS", "Drug")]))
    document = pipeline(Document("6204 2RS and 6205-2RS", mentions=given), given_mentions=True)
    assert [[e.id for e in m.entities] for m in document.mentions] == [["6204-2RS"], []]


@pytest.mark.parametrize(
    ("texts", "message"), [("one text", "Put a single"), (["a", None], "Text 2")]
)
def test_what_is_no_stream_of_texts_is_refused(trained, texts, message):
    with pytest.raises(MentionaryError, match=message):
        list(trained.pipe(texts))


def test_an_endless_stream_is_read_lazily(trained):
    assert next(trained.pipe(itertools.repeat({"text": "Velmarin", "id": "a"}))).id == "a"


def test_memory_is_flat_over_ever_new_strings(drugs):
    lines = (f"Velmarin batch x{number}y" for number in range(200_000))
    blocks = [
        sys.getallocatedblocks()
        for number, _ in enumerate(mentionary.lookup(drugs).pipe(lines))
        if number in (20 * 4096, 48 * 4096)
    ]
    assert blocks[1] - blocks[0] < 5_000


def test_spawned_workers_give_the_serial_output(trained, notes):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(trained, notes[:8], chunksize=4)) == list(trained.pipe(notes[:8]))


def test_a_moved_model_tags_with_no_torch_no_hub_and_no_network(model_folder, tmp_path):
    moved = shutil.copytree(model_folder, tmp_path / "moved")
    code = f"""
import socket, sys
sys.modules.update(torch=None, transformers=None, huggingface_hub=None)
socket.socket.connect = socket.getaddrinfo = None
import mentionary
print(mentionary.load({str(moved)!r})("She took quorazine daily.").mentions[0].text)
try:
    mentionary.train("a.csv", [])
except mentionary.MentionaryError as error:
    print(error)
"""
    found, refusal = python(code, HF_HOME=str(tmp_path / "empty")).splitlines()
    assert found == "quorazine"
    assert "pip install 'mentionary[train]'" in refusal


def test_the_people_model_needs_no_torch(people):
    code = """
import sys
sys.modules.update(torch=None, transformers=None)
import mentionary
print(mentionary.load("people")("Ines: I sent it.").mentions[0].entities[0].name)
"""
    assert python(code, HF_HUB_OFFLINE="1") == "Ines"


def test_importing_is_light():
    code = "import sys, mentionary, mentionary.cli; print({'numpy', 'torch'} & set(sys.modules))"
    assert python(code) == "set()"
