"""Reading what other tools write: PubMed, BioC, brat and Label Studio."""

import gzip
import json

import bioc
import pytest

from mentionary import Document, MentionaryError, read_documents


def spans(document):
    return [(m.text, m.type, *(entity.id for entity in m.entities)) for m in document.mentions]


PUBMED = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue></Journal>
  <ArticleTitle>Ca<sup>2+</sup> &amp; Ménière.</ArticleTitle>
  <Abstract><AbstractText Label="AIM">To <i>see</i>.</AbstractText>
    <AbstractText>Done.</AbstractText></Abstract></Article>
  <OtherAbstract><AbstractText>Fertig.</AbstractText></OtherAbstract>
  <CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
  </CommentsCorrectionsList></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>8</PMID><Book><BookTitle>Gout</BookTitle></Book>
</BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>1</PMID></DeleteCitation>
</PubmedArticleSet>""".encode("latin-1")


@pytest.mark.parametrize(
    ("name", "content"), [("a.xml.gz", gzip.compress(PUBMED)), ("a.txt", PUBMED)], ids=range(2)
)
def test_pubmed(read, name, content):
    assert read(name, content) == [
        Document(
            "Ca2+ & Ménière. AIM: To see. Done.", id="7", meta={"title_end": 15, "year": "2020"}
        ),
        Document("Gout", id="8", meta={"title_end": 4}),
    ]


def bioc_file(*locations, text="gout", start=6):
    passage = bioc.BioCPassage.of_text("Ménière, gout and flu", start)
    annotation = bioc.BioCAnnotation()
    annotation.id, annotation.text = "1", text
    annotation.infons = {"type": "Disease", "identifier": "MESH:D1"}
    for location in locations:
        annotation.add_location(bioc.BioCLocation(*location))
    passage.add_annotation(annotation)
    document = bioc.BioCDocument.of_passages(bioc.BioCPassage.of_text("Pain.", 0), passage)
    document.id = "7"
    return bioc.biocxml.dumps(bioc.BioCCollection.of_documents(document))


@pytest.mark.parametrize(
    ("start", "offset"),
    [(6, 15), (6, 17), (5, 14), (11, 15)],
    ids=["characters", "bytes", "no gap", "misplaced passage"],
)
def test_bioc_as_its_own_library_writes_it(read, start, offset):
    [document] = read("a.xml", bioc_file((offset, 4), start=start))
    assert (document.id, document.text) == ("7", "Pain. Ménière, gout and flu")
    assert spans(document) == [("gout", "Disease", "D1")]


def test_bioc_offsets_that_miss_their_text_are_refused(read):
    with pytest.raises(MentionaryError, match=r"a\.xml, line \d+: the mention 'gout' has the off"):
        read("a.xml", bioc_file((7, 4)))


def test_a_discontinuous_mention_is_left_out_with_a_warning(read, caplog):
    [document] = read("a.xml", bioc_file((15, 4), (24, 3), text="gout flu"))
    assert document.mentions == []
    assert "in several pieces" in caplog.text


ANN = (
    "T1\tPart 5 10;11 15\tvalve seal\nT2\tFault 16 21\tleaks\n"
    "N1\tReference T2 MESH:D1\tLeak\nR1\tOf Arg1:T2 Arg2:T1\n"
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("given", [["."], ["a.ann"], ["a.txt"], ["a.ann", "a.txt"]])
def test_brat(write, tmp_path, given, line_end):
    write("a.txt", "This\nvalve\nseal leaks".replace("\n", line_end))
    write("a.ann", ANN.replace("\n", line_end))
    [document] = read_documents(*(tmp_path / name for name in given))
    assert spans(document) == [(f"valve{line_end}seal", "Part"), ("leaks", "Fault", "D1")]
    assert document.meta == {"brat": ["R1\tOf Arg1:T2 Arg2:T1"]}


def test_brat_needs_its_text_unchanged(read, write):
    with pytest.raises(MentionaryError, match=r"needs a \.txt"):
        read("a.ann", ANN)
    write("a.txt", "This valve seal drips")
    with pytest.raises(MentionaryError, match=r"a\.ann, line 2: .*Was the text changed"):
        read("a.ann", ANN)


def annotation(start, end, text, label="Part", **more):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    choice = {"type": "choices", "value": {"choices": ["urgent"]}}
    return {"result": [{"type": "labels", "value": value}, choice], **more}


@pytest.mark.parametrize(
    "annotations",
    [
        [annotation(2, 12, "valve\\nseal")],
        [annotation(3, 13, "valve\nseal")],
        [annotation(1, 13, " valve\nseal ")],
        [annotation(2, 12, None, ground_truth=True), annotation(2, 7, "valve")],
        [annotation(2, 12, None, updated_at="2025"), annotation(2, 7, "valve", updated_at="2024")],
        [annotation(2, 12, None), annotation(2, 7, "valve", was_cancelled=True)],
    ],
    ids=["escaped", "UTF-16", "spaces", "ground truth", "latest", "cancelled"],
)
def test_label_studios_export(read, caplog, annotations):
    data, guess = {"body": "🔧 valve\nseal leaks"}, [annotation(13, 18, "leaks")]
    tasks = [
        {"id": 4, "data": data, "annotations": annotations, "predictions": guess},
        {"id": 5, "data": data, "annotations": [], "predictions": guess},
    ]
    [document] = read("a.json", json.dumps(tasks, indent=1))
    assert (document.id, spans(document)) == ("4", [("valve\nseal", "Part")])
    assert "leaving out 1 task without labels" in caplog.text


def test_label_studios_minimal_export(read):
    label = [{"start": 2, "end": 7, "text": "valve", "labels": ["Part"]}]
    tasks = [
        {"text": "A valve", "id": 1, "label": label, "annotator": 1, "annotation_id": 3},
        {"text": "Nothing", "id": 2, "annotator": 1, "annotation_id": 4},
    ]
    first, second = read("a.json", json.dumps(tasks))
    assert (spans(first), first.meta, second.labelled) == ([("valve", "Part")], {}, True)
