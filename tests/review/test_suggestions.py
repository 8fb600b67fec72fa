import csv
import json
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention, Turn
from mentionary.formats.documents.records import to_line
from mentionary.lexicon.matching import Matcher
from mentionary.review.suggestions import Suggestions

MODEL = Path(__file__).parents[1] / "fixtures/format-1"
PARTS = Lexicon([Entry("gasket", "Part", "007", blocked=("shim",)), Entry("valve", "Part", "2")])


def found(name, *ids, type="Part", source="model", score=0.9, **fields):
    entities = [Entity(id, id, 0.8) for id in ids]
    mention = Mention(11, 11 + len(name), name, type, score, source, entities)
    return Document(f"Done. Used {name} today. Left.", mentions=[mention], **fields)


def suggest(*documents):
    suggestions = Suggestions(Matcher(PARTS))
    for document in documents:
        suggestions.add(document)
    return suggestions.ranked()


def test_spellings_are_grouped_and_the_commonest_name_leads():
    first, second, third = suggest(
        found("axle", score=0.6),
        found("belt", score=0.7),
        found("Drive-Shafts", score=0.95),
        found("drive shaft", type="Tool"),
        found("drive\nshaft"),
    )
    assert (first.name, first.count, first.type) == ("drive shaft", 3, "Part")
    assert first.example == ("Used ", "Drive-Shafts", " today.")
    assert (first.verdict, second.name, third.name) == ("new entry", "belt", "axle")


@pytest.mark.parametrize(
    ("links", "verdict"),
    [
        ([["007"], ["007"], ["2"]], "new synonym of gasket"),
        ([["007"], [], []], "new entry"),
        ([["an id of another list"]], "new entry"),
    ],
)
def test_the_links_vote_on_whether_it_is_a_synonym(links, verdict):
    [suggestion] = suggest(*(found("flat seal", *ids) for ids in links))
    assert suggestion.verdict == verdict


def test_what_is_no_new_name_is_not_suggested():
    turns = [Turn(0, 20, ["Ines"])]
    [suggestion] = suggest(
        found("Gaskets", "007"),
        found("shim"),
        found("RVS", source="abbreviation"),
        found("gasket and valve", "007", "2"),
        found("she", type="Person", turns=turns),
        found("Ruth", type="Person", turns=turns),
    )
    assert suggestion.name == "Ruth"


@pytest.mark.parametrize("table", ["new.tsv", "new.csv"])
def test_the_table_reads_back_and_is_safe_in_a_spreadsheet(invoke, write, tmp_path, table):
    synonyms, entries = ["flat | seal", "-ring"], ["=cmd()", '3/4" pipe, bent', "Öl; kalt"]
    documents = [found(name, "007") for name in synonyms] + list(map(found, entries))
    write("tagged.jsonl", b"".join(map(to_line, documents)))
    parts = write("parts.csv", "id,name,type\n007,gasket,Part\n")
    assert invoke("suggest", "tagged.jsonl", "--lexicon", parts, "--out", table).returncode == 0

    grown = mentionary.read_lexicon(parts, tmp_path / table)
    assert grown.get("007").names == ("gasket", *sorted(synonyms))
    assert {entry.name for entry in grown} == {"gasket", *entries}
    with (tmp_path / table).open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file, delimiter="," if table.endswith("csv") else "\t"))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "-"))]


def test_a_model_tags_raw_text_and_leaves_tagged_records(invoke, write):
    raw = json.dumps({"id": "n1", "text": "She took quorazine daily. We stopped quorazine today."})
    write("mixed.jsonl", to_line(found("axle")) + raw.encode())
    rows = invoke("suggest", "mixed.jsonl", "--model", MODEL).stdout.splitlines()
    assert [row.split("\t")[:3] for row in rows[1:]] == [
        ["quorazine", "2", "new entry"],
        ["axle", "1", "new entry"],
    ]
    assert "axle" not in invoke("suggest", "mixed.jsonl", "--model", MODEL, "--min-count", 2).stdout


def test_a_kind_of_an_entry_is_a_new_entry_under_it(invoke, write, tmp_path):
    document = found("flat gasket")
    document.mentions[0].entities.append(Entity("007", "gasket", 0.7, "broader"))
    write("tagged.jsonl", to_line(document))
    parts = write("parts.csv", "id,name,type\n007,gasket,Part\n")
    invoke("suggest", "tagged.jsonl", "--lexicon", parts, "--out", "new.csv")
    grown = mentionary.read_lexicon(parts, tmp_path / "new.csv")
    assert grown.get("007").synonyms == ()
    assert grown.get("flat gasket").parents == ("007",)


def test_a_reference_is_never_a_synonym():
    document = found("it")
    document.mentions[0].entities.append(Entity("007", "gasket", 0.7, "reference"))
    assert suggest(document) == []


def test_a_rejected_name_stays_out(invoke, write):
    write("tagged.jsonl", to_line(found("axle")) + to_line(found("belt")))
    write("parts.csv", "name,type\ngasket,Part\n")
    rejection = {"action": "no_name", "name": "axle", "type": "Part", "ids": [], "force": False}
    write("parts.decisions.json", json.dumps({"format_version": 2, "decisions": [rejection]}))
    result = invoke("suggest", "tagged.jsonl", "--lexicon", "parts.csv")
    assert [row.split("\t")[0] for row in result.stdout.splitlines()[1:]] == ["belt"]
    assert "parts.decisions.json" in result.stderr


def test_the_list_is_never_overwritten(invoke, write):
    parts = write("parts.csv", "name\ngasket\n")
    assert invoke("suggest", "-", "--lexicon", parts, "--out", parts, input="").returncode == 1
    assert parts.read_text() == "name\ngasket\n"
