import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, MentionaryError
from mentionary.formats.documents.records import to_record
from mentionary.server import schema
from mentionary.server.batching import Batcher

TEXT = "She took quorazine daily. We stopped Velmarin today."


def test_each_client_gets_the_records_that_the_library_gives(server, tiny_model):
    requests = [
        [{"id": f"{n}", "text": "😀 " * n + TEXT, "ward": n}, {"text": ""}][: n % 3]
        for n in range(24)
    ]
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda records: server.ask("/tag", records).content, requests))
    pipeline = mentionary.load(tiny_model)
    assert answers == [list(map(to_record, pipeline.pipe(records))) for records in requests]
    assert "Velmarin" in [mention["text"] for mention in answers[1][0]["mentions"]]


def test_the_options_are_those_of_the_command(server):
    def texts(query, **fields):
        [record] = server.ask(f"/tag?{query}", [{"text": TEXT, **fields}]).content
        return [mention["text"] for mention in record["mentions"]]

    assert texts("") == ["quorazine", "Velmarin"]
    assert texts("threshold=1") == ["Velmarin"]
    assert texts("given_mentions=true", mentions=[{"start": 0, "end": 3, "type": "A"}]) == ["She"]


def test_half_an_emoji_in_another_field_comes_back(server):
    assert server.ask("/tag", [{"text": "", "id": "\ud83d"}]).content[0]["id"] == "\ud83d"


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        ("/tag", b"[{", "not JSON"),
        ("/tag", b'["\xff"]', "not JSON"),
        ("/tag", b'[{"text": "", "n": NaN}]', "no finite number"),
        ("/tag", b'[{"text": "", "n": 1e999}]', "no finite number"),
        pytest.param("/tag", b"[" * 100_000, "not JSON", id="very deep"),
        pytest.param("/tag", b'[{"n": %s}]' % (b"[" * 200 + b"]" * 200), "nested", id="deep"),
        ("/tag", {"text": "one"}, "a list of records"),
        ("/tag", [{"text": ""}, {"txt": ""}], "Text 2"),
        ("/tag", [{"text": "\ud83d"}], "surrogate"),
        ("/tag?threshold=2", [], "threshold"),
        ("/tag?threshold=nan", [], "threshold"),
        ("/tag?given_mentions=true", [{"text": "a"}], "no mentions to link"),
        ("/page/view?name=a.jsonl", b'{"text": ""}\n{', "a.jsonl, line 2"),
        ("/page/view?name=../..%00", b"\0", "binary"),
        pytest.param("/page/view?name=a", b"a " * 500_001, "report.html", id="too long to show"),
        ("/page/decide", {"name": "x", "action": "maybe"}, "action"),
        ("/page/undo", {"name": "x"}, "last decision"),
    ],
)
def test_bad_input_is_explained(server, path, body, detail):
    response = server.ask(path, body)
    assert response.status == 422
    assert detail in response.content["detail"]


def test_the_docs_describe_every_field_of_the_record(server):
    assert set(server.ask("/openapi.json").content["paths"]) == {"/tag", "/health", "/lexicon.tsv"}
    for name in ("Entity", "Mention", "Turn"):
        assert set(getattr(schema, name).model_fields) == set(getattr(mentionary, name).__slots__)
    assert {*schema.Record.model_fields, "labelled"} == set(Document.__slots__)


def test_a_confirmed_decision_survives_a_kill(serve, write, tiny_model, tmp_path):
    listed = (tiny_model / "lexicon.tsv").read_bytes()
    first = serve(write("notes.txt", TEXT), "--model", tiny_model)
    assert first.ask("/page/decide", {"name": "quorazine", "action": "new"}).status == 200
    first.process.kill()

    second = serve("--model", tiny_model)
    [record] = second.ask("/tag", [{"text": TEXT}]).content
    assert record["mentions"][0]["entities"][0]["id"] == "quorazine"
    assert (tmp_path / "format-1.decisions.json").exists()
    assert (tiny_model / "lexicon.tsv").read_bytes() == listed
    second.process.terminate()
    assert second.process.wait() == 0


def test_waiting_requests_share_a_batch_and_a_bad_one_fails_alone():
    lookup = mentionary.lookup(Lexicon([Entry("valve", "Part")]))
    batches, started, go_on = [], Event(), Event()

    class Slow:
        def pipe(self, documents, **options):
            batches.append("".join(document.text for document in documents))
            started.set()
            go_on.wait(10)
            return lookup.pipe(documents, **options)

    async def ask():
        batcher = Batcher(Slow)
        tasks = [asyncio.create_task(batcher.tag([Document("a")]))]
        await asyncio.to_thread(started.wait, 10)
        for text in "bcde":
            document = Document(text, labelled=text == "d")
            tasks.append(asyncio.create_task(batcher.tag([document], given_mentions=text > "c")))
        await asyncio.sleep(0)
        go_on.set()
        return await asyncio.gather(*tasks, return_exceptions=True)

    *answers, error = asyncio.run(ask())
    assert batches == ["a", "bc", "de", "d", "e"]
    assert [document.text for [document] in answers] == list("abcd")
    assert isinstance(error, MentionaryError)
