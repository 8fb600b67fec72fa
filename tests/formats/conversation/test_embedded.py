"""A transcript is the same conversation by every way in."""

import csv
import io
import json

import pandas as pd
import polars as pl
import pytest

from mentionary import Document, Mention
from mentionary.formats.conversation.transcript import parse_transcript
from mentionary.formats.objects import as_documents

ROWS = [("Odile", "My uncle sent me a pump."), ("Yusuf", "Did he test it for you?")]
CALL = "\n".join(f"{speaker}: {text}" for speaker, text in ROWS)
RECORDS = [{"speaker": speaker, "text": text} for speaker, text in ROWS]
EXPECTED = parse_transcript(CALL)


def conversations(texts, **options):
    return list(as_documents(texts, dialogue=True, **options))


def is_the_call(document):
    return (document.text, document.turns) == (EXPECTED.text, EXPECTED.turns)


@pytest.mark.parametrize(
    "texts",
    [
        [{"text": CALL}],
        [Document(CALL)],
        [{"text": "".join(f"<b>{speaker}:</b> {text}<br>" for speaker, text in ROWS)}],
        [{"text": f"\x1b[32m{CALL}\x1b[0m"}],
        [{"text": f"**{CALL}**"}],
        pd.DataFrame({"text": [CALL]}),
        pl.DataFrame({"text": [CALL]}),
        pd.Series([CALL]),
        pd.DataFrame({"participant": ["Odile"], "transcript": [CALL]}),
        RECORDS,
        [{"Speaker": speaker, "Utterance": text} for speaker, text in ROWS],
        pd.DataFrame(RECORDS),
        pl.DataFrame(RECORDS),
    ],
)
def test_python_objects(texts):
    [document] = conversations(texts)
    assert is_the_call(document)


def test_files(read):
    table = io.StringIO()
    csv.writer(table).writerows([["id", "site", "text"], ["c1", "Tarn", CALL]])
    record = json.dumps({"id": "c1", "site": "Tarn", "text": CALL})
    for name, content in [("a.csv", table.getvalue()), ("a.jsonl", record), ("a.json", record)]:
        [document] = read(name, content, dialogue=True)
        assert is_the_call(document)
        assert (document.id, document.meta) == ("c1", {"site": "Tarn"})
        assert read(name, content)[0].text == CALL


def test_a_column_names_each_row_s_conversation():
    frame = pd.DataFrame(RECORDS * 2).assign(call_id=[7, 7, 8, 8])
    documents = conversations(frame.rename(columns={"speaker": "author"}))
    assert [document.id for document in documents] == ["7", "8"]
    assert all(map(is_the_call, documents))


def test_an_index_that_repeats_groups_nothing():
    [document] = conversations(pd.concat([pd.DataFrame(RECORDS)] * 2))
    assert [turn.speakers for turn in document.turns] == [["Odile"], ["Yusuf"]] * 2


def test_posts_with_an_author_stay_apart():
    posts = [{"user": "odile", "text": "I like it."}, {"user": "odile", "text": "It broke."}]
    assert len(conversations(posts)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Norvik: profits fall again",
        "Peter Nash: Norvik is doomed",
        "PulseCam: I love it",
        "Battery: Good\nScreen: Too dim",
        "Exclusive: I was fired, says Norvik boss\nAnalysis: What it means for you",
    ],
)
def test_a_headline_or_a_form_keeps_its_words(text):
    assert conversations([{"text": text}]) == [Document(text)]


def test_one_turn_by_a_role_is_a_conversation():
    [document] = conversations([{"text": "Customer: I lost it."}])
    assert (document.text, document.turns[0].speakers) == ("I lost it.", ["Customer"])


def test_given_offsets_keep_their_text():
    document = Document(CALL, mentions=[Mention(0, 5, "Odile", "Person")])
    assert conversations([document]) == [document]


def test_a_file_that_is_said_to_be_plain_text_stays_so(read):
    [document] = conversations(read("a.txt", CALL, format="text", dialogue=True))
    assert document.text == CALL
