"""Mutated files of every format: each must give sound documents, or a clear error."""

import argparse
import gzip
import io
import json
import logging
import random
import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from mentionary import MentionaryError, read_documents, read_lexicon, write_documents
from mentionary.formats.documents.records import from_record, to_line
from mentionary.formats.lexicon.files import lexicon_lines

RECORD = from_record(
    {
        "id": "7",
        "text": "Öl leaks. The valve\nseal broke.",
        "turns": [{"start": 0, "end": 31, "speakers": ["Ines"], "start_time": 1.5}],
        "mentions": [{"start": 14, "end": 24, "type": "Part", "entities": [{"id": "D1"}]}],
        "meta": {"title_end": 9, "relations": [["CID", "D1", "D2"]]},
    }
)
WRITTEN = ("a.jsonl", "a.conll", "a.pubtator", "a.xml", "a.tasks.json", "a.parquet", "a.csv")
DOCUMENTS = {
    "table.csv": 'Title,,\nid,text,site\n007,"Öl, ""a""\nb",Tarn\n8,c,\n',
    "table.tsv": 'id\ttext\n1\t"a\nb"\n2\t5" pipe\n',
    "pubmed.xml": '<?xml version="1.0" encoding="UTF-8"?><PubmedArticleSet><PubmedArticle><M>'
    "<PMID>1</PMID><Article><ArticleTitle>A <i>b</i></ArticleTitle><Abstract><AbstractText "
    'Label="L">c</AbstractText></Abstract></Article></M></PubmedArticle></PubmedArticleSet>',
    "pair.ann": "T1\tPart 14 19;20 24\tvalve seal\nN1\tReference T1 DB:1\tseal\nA1\tOld T1\n",
    "min.json": '[{"text": "ab", "annotation_id": 1, '
    '"l": [{"start": 0, "end": 1, "labels": ["T"]}]}]',
    "whisper.json": '{"segments": [{"start": 1, "end": 2.5, "text": " Hi", "speaker": "A"}]}',
    "emory.json": '{"episodes": [{"scenes": [{"scene_id": "s", "utterances": [{"speakers": ["A"], '
    '"transcript": "I go", "tokens": [["I", "go"]], "character_entities": [[[0, 1, "A"]]]}]}]}]}',
    "scene.conll": "#begin document a\n"
    "a 0 0 Ruth - - - - - A * (4\na 0 1 Adler - - - - - A,_B * 4)|(5)\n#end document\n",
    "call.vtt": "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v Ines>I <i>go</i>\n- Tom: No\n",
    "call.txt": "Date: May\n[0:01] Ines & Tom: I go. (laughs)\n\nRUTH\nNo.\n\nTom  1:02\nYes\n",
}
LEXICONS = {
    "list.csv": 'Parts\nid;name;type;synonyms;force\n007;Öl;P;"a|b\\|c";a\n8;seal;P;;no\n',
    "list.tsv": "P\tvalve\tD1\nP\tseal\tD2\nP\tpump\tD3\n",
    "ctd.tsv": "# Comparative Toxicogenomics Database\n# GeneName\tGeneID\n#\na\tMESH:D1\n",
    "terms.obo": 'default-namespace: n\n\n[Term]\nid: A:1\nname: a\nsynonym: "b" EXACT []\n'
    "alt_id: A:3\n\n[Term]\nid: A:2\nis_obsolete: true\nreplaced_by: A:1\n",
    "ruler.jsonl": '{"label": "P", '
    '"pattern": [{"LOWER": {"IN": ["a", "b"]}, "OP": "?"}], "id": 1}\n',
}
TARGETS = (*WRITTEN[:-1], *DOCUMENTS, "table.xlsx", "table.csv.gz", *LEXICONS)
_PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t \"'\\|,;:#<>&()[]{}-0\0\xe9\x81"),
    *(b"null", b"true", b"[]", b"{}", b'""', b"-1", b"1e999", b"9" * 30, b"9" * 5000, b"\\ud800"),
    *(piece.encode() for piece in "²٣🔧\u2028\ufeff\x85"),
]


def mutated(content: bytes, rng: random.Random) -> bytes:
    """A few tokens are dropped, replaced or repeated, or in JSON a value changes its kind."""
    if content.startswith((b"[", b"{")) and rng.random() < 0.5:
        first = json.JSONDecoder().raw_decode(content.decode())[0]
        return json.dumps(_with_odd_value(first, rng)).encode()
    tokens = re.findall(rb'"\w*"|\w+|\W' if rng.random() < 0.5 else rb"\w+|\W", content)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(len(tokens) + 1)
        stop = start + rng.choice([0, 1, 1, 1, 3, 20])
        choices = [
            [],
            [rng.choice(_PIECES)],
            [rng.choice(tokens or _PIECES)],
            tokens[start:stop] * 2,
        ]
        tokens[start:stop] = rng.choice(choices)
    return b"".join(tokens)


def fuzz(target: str, cases: int, seed: int, folder: Path) -> Counter[str]:
    """How many mutations were read and how many refused. Anything else raises."""
    rng, path, outcomes = random.Random(f"{target} {seed}"), folder / target, Counter[str]()
    (folder / "pair.txt").write_text(RECORD.text, encoding="utf-8")
    original = _original(path)
    for case in range(cases):
        path.write_bytes(
            _mutated_zip(original, rng) if path.suffix == ".xlsx" else mutated(original, rng)
        )
        on_error = (lambda _: None) if case % 4 == 0 else None
        try:
            (_check_lexicon if target in LEXICONS else _check_documents)(path, on_error)
            outcomes["read"] += 1
        except MentionaryError:
            outcomes["refused"] += 1
        except BaseException as error:
            error.add_note(f"{target}, seed {seed}, case {case}: {path.read_bytes()!r:.900}")
            raise
    return outcomes


def _original(path: Path) -> bytes:
    if path.name == "a.parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.table({"text": ["a", None], "id": [1, 2]}), path, store_schema=False)
    elif path.name in WRITTEN:
        write_documents([RECORD] * 2, path)
    elif path.suffix == ".xlsx":
        import openpyxl

        book = openpyxl.Workbook()
        for row in (["id", "text"], [7, "a"]):
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".gz":
        return gzip.compress(DOCUMENTS[path.stem].encode(), mtime=0)
    else:
        return (DOCUMENTS | LEXICONS)[path.name].encode()
    return path.read_bytes()


def _with_odd_value(value, rng: random.Random):
    if not isinstance(value, list | dict) or not value or rng.random() < 0.15:
        return rng.choice([None, True, -1, 0, 10**400, 1.5, "", " ", "\ud800", [], [[]], {}])
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_odd_value(value[key], rng)
    return value


def _mutated_zip(content: bytes, rng: random.Random) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), rng) if "sheet1" in name else old.read(name))
    return file.getvalue()


def _check_documents(path: Path, on_error) -> None:
    documents = list(read_documents(path, dialogue=True, on_error=on_error))
    for document in documents:
        try:
            assert from_record(json.loads(to_line(document))) == document
        except MentionaryError as error:
            raise AssertionError(f"an unsound document: {error}") from error
    name = WRITTEN[len(path.read_bytes()) % len(WRITTEN)]
    write_documents(documents, path.with_name(f"out-{name}"))


def _check_lexicon(path: Path, on_error) -> None:
    lexicon = read_lexicon(path, on_error=on_error)
    assert all(entry.id and entry.type and all(entry.names) for entry in lexicon)
    "".join(lexicon_lines(lexicon)).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=3000, help="for each kind of file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            print(target, dict(fuzz(target, options.cases, options.seed, Path(folder))), flush=True)


if __name__ == "__main__":
    main()
