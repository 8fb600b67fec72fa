import io
import json
import subprocess
import sys
import tracemalloc
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mentionary
from mentionary import Document, Entity, Mention, Turn
from mentionary.text.snippets import snippet
from mentionary.view.marks import Palette
from mentionary.view.report import write_report
from mentionary.view.roles import Roles


class Parsed(HTMLParser):
    """The tags, and the text of the passages."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self._in_passage = [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if counts := dict(attributes).get("data-counts"):
            self.counts = json.loads(counts)
        self._in_passage |= ("class", "passage") in attributes

    def handle_endtag(self, tag):
        self._in_passage &= tag != "p"

    def handle_data(self, data):
        self.text += data * self._in_passage


def report(documents):
    file = io.BytesIO()
    write_report(documents, file)
    return file.getvalue().decode()


@st.composite
def documents(draw):
    pieces = st.sampled_from(
        ["<script>", '"', "'", "&lt;", " ", "\n", "I", "you", "Ines", "😀", "."]
    )
    words = st.lists(pieces, max_size=3).map("".join)
    text = "".join(draw(st.lists(pieces, min_size=1, max_size=20)))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    entities = st.lists(st.builds(Entity, words, words), max_size=2)
    mentions = [
        Mention(a, b, text[a:b], draw(st.just("Person") | words), entities=draw(entities))
        for a, b in draw(st.lists(span, max_size=5))
    ]
    turns = [
        Turn(a, b, draw(st.lists(words, max_size=2)), draw(st.none() | st.floats(0, 1e6)))
        for a, b in sorted(draw(st.lists(span, max_size=3)))
    ]
    return Document(text, id=draw(words), turns=turns, mentions=mentions)


@given(documents())
def test_all_text_and_all_mentions_are_shown_once_and_stay_text(document):
    for html, scripts in [(report([document]), 2), (document._repr_html_(), 0)]:
        parsed = Parsed(html)
        assert "".join(parsed.text.split()) == "".join(document.text.split())
        assert parsed.tags.count("mark") == len(document.mentions)
        assert parsed.tags.count("script") == scripts


def test_half_an_emoji_and_control_codes_are_replaced():
    assert Parsed(report([Document("a\ud83d\0b")])).text == "a\ufffd\ufffdb"


def test_a_mention_says_what_it_is_and_why():
    entities, runners_up = (
        [Entity("D7", "kidney injury", 0.8, "variant")],
        [Entity("AKI", "AKI", 0.1)],
    )
    mention = Mention(0, 3, "AKI", "Condition", 0.9, "abbreviation", entities, runners_up)
    assert (
        'title="kidney injury (D7), variant, link score 0.80\n'
        "Condition, score 0.90. The text defines this abbreviation.\n"
        'Runner-up: AKI, link score 0.10"'
    ) in Document("AKI", mentions=[mention])._repr_html_()


@pytest.mark.parametrize(
    ("text", "type", "label"), [("it", "Part", "Nothing known"), ("she", "Person", "Nobody known")]
)
def test_an_unlinked_reference_is_no_new_name(text, type, label):
    html = report([Document(text, mentions=[Mention(0, len(text), text, type, 0.9, "model")])])
    assert f'title="{label}' in html
    assert Parsed(html).counts["rows"] == []


def test_people_of_one_name_are_told_apart_by_their_conversations(people):
    calls = [{"id": id, "text": "Customer: I paid.\nAgent: Did you?"} for id in ("a", "b")]
    rows = Parsed(report(people.pipe(calls))).counts["rows"]
    assert sorted(row["conversation"] for row in rows if row["name"] == "Customer") == ["a", "b"]


def test_speaking_being_addressed_and_being_talked_about_are_kept_apart(people, examples):
    [meeting] = people.pipe(mentionary.read_documents(examples / "meeting.txt", dialogue=True))
    roles = {
        p.name: (p.speaks, [m.text for _, m in p.addressed], [m.text for _, m in p.talked_about])
        for p in Roles(meeting).people.values()
    }
    assert roles == {
        "Ines K": ([0, 2], ["you", "Ines"], []),
        "Tomas": ([1, 3], ["you"], []),
        "Ruth Adler": ([], [], ["Ruth Adler", "She", "She", "I", "her"]),
    }
    quote = '<cite>0:18 · Tomas | Ops</cite><q dir="auto">Thanks, <strong>Ines</strong>.</q>'
    assert quote in report([meeting])


def test_a_speaker_is_whoever_their_own_i_means():
    mention = Mention(0, 1, "I", "Person", entities=[Entity("p1", "Ines Kowal")])
    document = Document("I did.", turns=[Turn(0, 6, ["SPEAKER_00"])], mentions=[mention])
    [person] = Roles(document).people.values()
    assert (person.name, person.speaks, person.talked_about) == ("Ines Kowal", [0], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It broke. Dr. Osei took X today. Then left.", ("Dr. Osei took ", "X", " today.")),
        ("好。他用X了。好。", ("他用", "X", "了。")),
        ("word " * 99 + "X" + " word" * 99, ("…" + "word " * 15, "X", " word" * 15 + "…")),
    ],
)
def test_a_quote_is_the_sentence_or_a_marked_part_of_it(text, expected):
    assert snippet(text, Mention(text.index("X"), text.index("X") + 1, "X", "")) == expected


def test_the_report_counts_entities_in_flat_memory(tmp_path):
    mention = Mention(0, 5, "valve", "Part", entities=[Entity("2", "valve")])
    stream = (Document(f"valve {n} " + "x" * 5000, mentions=[mention]) for n in range(1200))
    report([])  # which reads the scripts, once
    tracemalloc.start()
    with (tmp_path / "report.html").open("wb") as file:
        write_report(stream, file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000
    counts = Parsed((tmp_path / "report.html").read_text("utf-8")).counts
    assert counts["csv"].splitlines()[1].startswith('"valve","Part","2",1200,')


def test_a_long_text_is_cut_into_blocks_between_mentions():
    text = ("x" * 4000 + " gate\nvalve\n") * 3
    starts = [at for at in range(len(text)) if text.startswith("gate", at)]
    mentions = [Mention(at, at + 10, "gate\nvalve", "Part") for at in starts]
    html = report([Document(text, mentions=mentions)])
    assert html.count("gate\nvalve<small") == html.count("</mark></p>") == 3
    assert "Overlapping" not in html


def test_a_type_has_one_colour_whatever_comes_first_and_no_two_share_one():
    one, other = Palette(), Palette()
    assert [one("Drug"), one("Disease")] == [other("Disease"), other("Drug")][::-1]
    assert len(set(map(one, ["Drug", "Disease", *"abcdef"]))) == 8


def test_showing_a_document_needs_no_extra():
    code = """import sys, mentionary
assert "mentionary.view" not in sys.modules
assert "Hello" in mentionary.Document("Hello")._repr_html_()
assert not {"fastapi", "torch", "wordfreq"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
