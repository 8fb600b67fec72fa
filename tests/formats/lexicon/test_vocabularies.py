"""Lexicons that other projects publish: OBO, CTD and spaCy's patterns."""

import gzip
import json

import pytest

from mentionary import Entry, MentionaryError, read_lexicon

OBO = r"""format-version: 1.2
default-namespace: part

[Term]
id: P:1
name: valve ! a comment
alt_id: P:7
xref: Wikipedia:not a (sound) xref
synonym: "2\" tap" EXACT []
exact_synonym: "stopcock" []
synonym: "faucet" []
synonym: "ball valve" NARROW [ISBN:1]

[Term]
name: leak
id: P:2
namespace: fault

[Term]
id: P:3
name: obsolete tap
is_obsolete: true
replaced_by: P:1

[Typedef]
id: part_of
name: part of"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obo", OBO),
        ("a.txt", OBO.replace("\n", "\r\n")),
        ("a.obo.gz", gzip.compress(OBO.encode())),
    ],
    ids=["plain", "renamed", "gzip"],
)
def test_obo(write, caplog, name, content):
    caplog.set_level("INFO")
    assert list(read_lexicon(write(name, content))) == [
        Entry("valve", "part", "P:1", ('2" tap', "stopcock"), ("P:7", "P:3")),
        Entry("leak", "fault", "P:2"),
    ]
    assert "left out 1 narrow synonym, 1 obsolete term, 1 related synonym" in caplog.text


def test_obo_takes_further_scopes_and_one_type(write):
    lexicon = read_lexicon(write("a.obo", OBO), scopes=["related"], type="Thing")
    assert (lexicon.get("P:1").synonyms[2:], lexicon.types) == (("faucet",), ("Thing",))


def test_a_broken_term_names_its_line_or_is_skipped(write):
    path = write("a.obo", OBO.replace('"faucet"', '"faucet'))
    with pytest.raises(MentionaryError, match=r"a\.obo, line 11: not OBO"):
        read_lexicon(path)
    assert [entry.id for entry in read_lexicon(path, on_error=print)] == ["P:2"]


CTD = """\
# Comparative Toxicogenomics Database (CTD) - "terms", and so on
#   Copyright, all rights reserved
#
# Fields:
# {0}Name\t{0}ID\tAlt{0}IDs\tDefinition\tParentIDs\t{1}
#
Gout\tMESH:D1\tOMIM:2|MESH:D3\tA pain; it recurs.\tMESH:D0\tPodagra|Gouts
"""


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize(
    ("kind", "header"), [("Disease", "Synonyms"), ("Chemical", "MESHSynonyms")]
)
def test_ctd(write, delimiter, kind, header):
    content = gzip.compress(CTD.format(kind, header).replace("\t", delimiter).encode())
    path = write("CTD.csv.gz" if delimiter == "," else "CTD.tsv.gz", content)
    assert list(read_lexicon(path)) == [
        Entry("Gout", kind, "D1", ("Podagra", "Gouts"), ("OMIM:2", "D3"))
    ]


def test_patterns_that_spacy_saved_find_what_spacy_finds(tmp_path, lookup):
    import spacy

    dash = {"IS_PUNCT": True, "OP": "?"}
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns(
        [
            {"label": "ORG", "pattern": "Norvik Tools", "id": "n"},
            {"label": "ORG", "pattern": [{"LOWER": "norvik"}], "id": "n"},
            {
                "label": "PART",
                "pattern": [{"lower": {"IN": ["oil", "air"]}}, dash, {"ORTH": "pump"}],
                "id": "p",
            },
        ]
    )
    ruler.to_disk(tmp_path / "patterns.jsonl")
    text = "Norvik Tools sent an oil pump, and Norvik an air-pump."
    found = lookup(read_lexicon(tmp_path / "patterns.jsonl"), text)
    expected = [(span.text, span.label_, span.ent_id_) for span in nlp(text).ents]
    assert [(m.text, m.type, m.entities[0].id) for m in found] == expected
    assert len(found) == 4


def test_a_pattern_that_is_a_rule_is_refused_or_skipped(write):
    patterns = [{"label": "A", "pattern": "x"}, {"label": "A", "pattern": [{"LIKE_NUM": True}]}]
    path = write("a.json", "[\n" + ",\n".join(map(json.dumps, patterns)) + "]")
    with pytest.raises(MentionaryError, match=r"line 3: the token .* is a rule"):
        read_lexicon(path)
    assert list(read_lexicon(path, on_error=print)) == [Entry("x", "A", "x")]
