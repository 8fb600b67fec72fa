"""The shipped model, with its real encoder."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mentionary import Document, Entry, Lexicon, Mention, Turn


def links(document):
    """Each mention with its entities' ids, less the part that names the conversation."""
    return [
        (m.text, *sorted(entity.id.partition("@")[0] for entity in m.entities))
        for m in document.mentions
    ]


def test_speakers_who_are_never_named(people):
    assert links(people("Ines: I sent it.\nTomas: Did you?")) == [("I", "Ines"), ("you", "Ines")]


def test_meeting_labels_and_cut_cues(people, read):
    cues = [
        *(f"ines k (Acme): {part}" for part in ("I sent", "the new", "draft.")),
        "Tomas | Ops: Thanks, Ines",
    ]
    blocks = (
        f"{n + 1}\n00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues)
    )
    [meeting] = read("zoom.vtt", "\n\n".join(["WEBVTT", *blocks]))
    assert meeting.turns[0] == Turn(0, 21, ["ines k (Acme)"], 0, 3)
    assert links(people(meeting)) == [("I", "Ines K"), ("Ines", "Ines K")]


def test_parallel_names_are_two_people(people):
    document = people("Ines: Call nurse Adler. Call nurse Brandt.")
    assert links(document) == [("Adler", "nurse Adler"), ("Brandt", "nurse Brandt")]


@pytest.mark.parametrize(
    ("transcript", "expected"),
    [
        ("Ines: Ruth called. She is late.\nTomas: Again?", ("She", "Ruth")),
        ("Ines: Peter met Laura today. He liked the plan.\nTomas: Good.", ("He", "Peter")),
        ("Rachel Moss: Done.\nTomas: Thanks, Rach.", ("Rach", "Rachel Moss")),
        ("Ines: Ruth and I met. We agreed.\nTomas: Good.", ("We", "Ines", "Ruth")),
        ("Ines: Hi.\nRuth: Hello.\nTomas: Are you two ready?", ("you",)),
        ("Ines: Ruth and Peter left. They were tired.\nTomas: Oh.", ("They", "Peter", "Ruth")),
        ("Ines: We sell pumps in forty countries.\nTomas: I see.", ("We",)),
        ("Ines: It happens. You never know with pumps.\nTomas: True.", ("You",)),
        ('Ines: Ruth said, "I quit."\nTomas: No!', ("I", "Ruth")),
        ("Ines: Ruth was like, I quit.\nTomas: No!", ("I", "Ruth")),
        ('Ines: The sign says "I am closed".\nTomas: Oh.', ("I",)),
        ("Ines: As Ruth said, I was late.\nTomas: Yes.", ("I", "Ines")),
    ],
)
def test_who_is_meant(people, transcript, expected):
    assert expected in links(people(transcript))


def test_things_are_not_people(people):
    transcript = (
        "Mark: The builds failed in Berlin, and they need Python.\nInes: It's the US office."
    )
    assert links(people(transcript)) == []


def test_a_cast_gives_ids_synonyms_and_pronouns(people):
    cast = Lexicon(
        [
            Entry("Ines Kowal", "Person", "p1"),
            Entry("Greta Kowal", "Person", "p2", ("mom",)),
            Entry("Sam", "Person", "p3", pronouns="she/her"),
            Entry("Kim", "Person", "p4", pronouns="he/him"),
        ]
    )
    transcript = "Ines: I told mom.\nTomas: I saw Sam with Kim. She drove."
    assert links(people.with_lexicon(cast)(transcript)) == [
        ("I", "p1"),
        ("mom", "p2"),
        ("I",),
        ("Sam", "p3"),
        ("Kim", "p4"),
        ("She", "p3"),
    ]


def test_text_without_speakers_says_so(people, caplog):
    assert links(people("I sent it.")) == [("I",)]
    assert "has no speakers" in caplog.text


def test_a_conversation_longer_than_a_block_is_linked_whole(people):
    document = people("Ines: I sent it.\nTomas: Did you?\n" * 60)
    assert links(document) == [("I", "Ines"), ("you", "Ines")] * 60


def test_it_pickles(people):
    transcript = "Ines: I sent it.\nTomas: Did you?"
    assert pickle.loads(pickle.dumps(people))(transcript) == people(transcript)


@settings(max_examples=25)
@given(st.text(" \n.,'\"Iyou-Ré他", min_size=1, max_size=30), st.text(max_size=8), st.data())
def test_any_span_of_any_text_can_be_given(people, text, speaker, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    mention = Mention(start, end, text[start:end], "Person")
    document = Document(text, turns=[Turn(start, len(text), [speaker])], mentions=[mention])
    assert [m.text for m in people(document, given_mentions=True).mentions] == [mention.text]
    assert all(text[m.start : m.end] == m.text for m in people(document).mentions)
