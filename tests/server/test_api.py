import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.formats.documents import schema
from mentionary.formats.documents.records import to_record
from mentionary.pipeline import Pipeline
from mentionary.server import limits, meter
from mentionary.server.batching import Batcher

TEXT = "She took quorazine daily. We stopped Velmarin today."
AS_LINES = "/page/view?" + urlencode({"name": "a", "readings": '{"": {"format": "lines"}}'})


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
        pytest.param(AS_LINES, b"a\n" * 50_001, "shows up to", id="many"),
        ("/page/view?name=a", b" ", "a has no text"),
        ("/page/view?name=a&many=true", b"text", "lists its files"),
        ("/page/view?name=a&many=true", b'[["a.txt", 9]]\nab', "not as long as stated"),
        ("/page/view?name=a&many=true", b'[["a.txt", 1], ["a.txt", 1]]\nab', "Two files"),
        ("/page/decide", {"name": "-", "action": "new", "type": "Drug"}, "no word"),
        ("/page/decide", {"name": "\ud83d", "action": "new", "type": "Drug"}, "name"),
        ("/page/decide", {"name": "x", "action": "maybe"}, "action"),
        ("/page/undo", {"stamps": ["x"]}, "Nothing was undone"),
        ("/page/view?name=a&readings=no", b"text", "how to read each file"),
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


def test_the_api_says_how_it_read_the_records(start, people):
    server, turns = start(people), [{"start": 0, "end": 5, "speakers": ["Inès"]}]
    answer = server.ask("/tag", [{"text": "I do.", "turns": turns}, {"text": "I do.", "id": "b"}])
    told = json.loads(answer.headers["Mentionary-Notes"])
    assert told["notes"] == ["The body, as records: 2 documents, 1 turn, 1 speaker (Inès)."]
    assert [warning.split(",")[0] for warning in told["warnings"]] == ["b has no speakers"]


def test_an_uploaded_file_stays_in_its_folder(server):
    answer = server.ask("/page/view?name=a&many=true", b'[["../b.txt", 1], ["/c.txt", 1]]\nbc')
    assert re.findall("<h2>(.*?)</h2>", answer.content["html"]) == ["text/b.txt", "text/c.txt"]


def test_a_correction_shows_at_once_and_then_agrees_with_the_api(start):
    server = start()
    lines = [f"Took aspirin and ASA {n}." + " Slept." * 40 for n in range(200)] + ["Lipitor"]
    shown = server.ask(AS_LINES, "\n".join(lines).encode()).content
    server.ask("/page/decide", {"name": "aspirin", "action": "no_name", "type": "Drug"})
    server.ask("/page/decide", {"name": "ASA", "action": "synonym", "entry_ids": ["D1"]})
    seen, answer = [], {"stale": 1}
    while answer["stale"]:
        answer = server.ask(f"/page/view?id={shown['id']}&since={shown['version']}").content
        shown["version"] = answer["version"]
        seen.append(answer)
    assert [answer["stale"] > 0 for answer in (seen[0], seen[-1])] == [True, False]
    assert seen[0]["counts"]["csv"].splitlines()[1].startswith('"atorvastatin","Drug","D1",201,')
    assert len(seen[0]["articles"]) == 200
    [record] = server.ask("/tag", [{"text": lines[0]}]).content
    assert [(m["text"], m["entities"][0]["id"]) for m in record["mentions"]] == [("ASA", "D1")]


def test_a_correction_shows_while_the_pipeline_is_rebuilt_for_the_one_before(start, monkeypatch):
    server = start(documents=[Document("Took aspirin and Lipitor.")])
    id = server.ask("/page/start").content["id"]
    is_rebuilding, go_on, with_lexicon = Event(), Event(), Pipeline.with_lexicon

    def held_up(self, lexicon):
        is_rebuilding.set()
        assert go_on.wait(90)
        return with_lexicon(self, lexicon)

    monkeypatch.setattr(Pipeline, "with_lexicon", held_up)
    server.review.decide("aspirin", "no_name", type="Drug")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(server.ask, f"/page/view?id={id}")
        assert is_rebuilding.wait(90)
        edit = {"start": 17, "end": 24, "was": [17, 24], "answer": "no_name", "everywhere": True}
        server.ask("/page/correct", {"id": id, "number": 0, "edit": edit})
        articles = server.ask(f"/page/articles?id={id}&since=0&first=0&last=0").content
        go_on.set()
    assert "<mark" not in articles["0"]


def test_a_dialogue_model_joins_records_with_speakers(start, people):
    rows = [{"speaker": "Ann", "text": "I sent it."}, {"speaker": "Bob", "text": "Did you?"}]
    [record] = start(people).ask("/tag", rows).content
    assert [turn["speakers"] for turn in record["turns"]] == [["Ann"], ["Bob"]]


def test_progress_within_a_long_document_goes_by_the_speed_on_its_opening(monkeypatch):
    clock = iter([0, 1, 11, 1000])  # 4,000 characters in the first second
    documents = [Document("a" * 50_000), Document("a" * 150_000)]
    measured = meter.Meter(documents)
    measured.start(documents[:1], None)
    monkeypatch.setattr(meter, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    measured.start(documents[1:], lambda sample: None)
    assert measured.read() == {"done": 1, "total": 2, "share": 0.45}
    assert measured.read()["share"] < 1


def test_only_the_latest_uploads_are_held(start, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RESULTS", 2)
    server = start()
    for id in "abc":
        server.ask(f"/page/view?name=x&id={id}", b"aspirin")
        server.ask("/page/view?id=a")
    assert [server.ask(f"/page/view?id={id}").status for id in "abc"] == [200, 404, 200]


def test_a_start_with_more_than_the_page_shows_says_so(start, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHOWN_DOCUMENTS", 2)
    server = start(documents=[Document("aspirin")] * 3)
    shown = server.ask(f"/page/view?id={server.ask('/page/start').content['id']}").content
    assert shown["html"].count("<article") == 2
    assert "Only the first 2 documents" in shown["warnings"][0]


def test_a_confirmed_decision_survives_a_kill(serve, write, tiny_model, tmp_path):
    listed = (tiny_model / "lexicon.tsv").read_bytes()
    first = serve(write("notes.txt", TEXT), "--model", tiny_model, token="only-for-this-test")
    assert first.ask("/tag", []).status == 401
    assert first.ask("/page/decide", {"name": "quorazine", "action": "new"}).status == 200
    first.process.kill()

    second = serve("--model", tiny_model)
    [record] = second.ask("/tag", [{"text": TEXT}]).content
    assert record["mentions"][0]["entities"][0]["id"] == "quorazine"
    assert (tmp_path / "format-1.decisions.json").exists()
    assert (tiny_model / "lexicon.tsv").read_bytes() == listed
    second.process.terminate()
    assert second.process.wait() == 0


def test_discover_finds_unlisted_names_and_learns_from_a_new_one(serve, examples):
    server = serve(examples / "notes.txt", "--lexicon", examples / "drugs.csv", "--discover")
    [question, *_] = server.ask("/page/queue").content["questions"]
    assert question["name"] not in (examples / "drugs.csv").read_text().split(",")

    def scores():
        [record] = server.ask("/tag?threshold=0.01", [{"text": "She took edoxaban."}]).content
        return [mention["score"] for mention in record["mentions"]]

    before = scores()
    server.ask("/page/decide", {"name": "betrixaban", "action": "new", "type": "Chemical"})
    assert scores() != before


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
        tasks = [asyncio.create_task(batcher.tag([Document("a")], Notes()))]
        await asyncio.to_thread(started.wait, 10)
        for text in "bcde":
            document = Document(text, labelled=text == "d")
            tasks.append(
                asyncio.create_task(batcher.tag([document], Notes(), given_mentions=text > "c"))
            )
        await asyncio.sleep(0)
        go_on.set()
        return await asyncio.gather(*tasks, return_exceptions=True)

    *answers, error = asyncio.run(ask())
    assert batches == ["a", "bc", "de", "d", "e"]
    assert [document.text for [document] in answers] == list("abcd")
    assert isinstance(error, MentionaryError)
