"""Feeds mutated files to every parser. Each must give a sound result or a clear error, in time.

With --growth, a stretch of each file is repeated instead, to find time that is worse than linear.
"""

import argparse
import gzip
import io
import json
import logging
import random
import re
import signal
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from mentionary import Lexicon, MentionaryError, read_documents, read_lexicon, write_documents
from mentionary.formats.documents.mnli import read_mnli
from mentionary.formats.documents.records import from_record, to_line
from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.review.decisions import DecisionFile

RECORD = from_record(
    {
        "id": "7",
        "text": "Öl leaks. The valve\nseal broke.",
        "turns": [{"start": 0, "end": 31, "speakers": ["Ines"], "start_time": 1.5}],
        "mentions": [{"start": 14, "end": 24, "type": "Part", "entities": [{"id": "D1"}]}],
        "meta": {"title_end": 9, "relations": [["CID", "D1", "D2"]]},
    }
)
# Files that are made by writing RECORD. All but the last can be read back.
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
    "cpp.json": '{"transcription": [{"offsets": {"from": 0, "to": 9}, "text": " Hi"}]}',
    "fast.json": '{"speakers": [], "chunks": [{"timestamp": [0, 1], "text": " Hi"}], "text": ""}',
    "2024-03-04.json": '[{"type": "message", "ts": "1.2", "user": "U1", "thread_ts": "1.2", '
    '"text": "<@U1> <#C|a>", "user_profile": {"name": "a"}}, {"ts": "3", "attachments": [{}]}]',
    "emory.json": '{"episodes": [{"scenes": [{"scene_id": "s", "utterances": [{"speakers": ["A"], '
    '"transcript": "I go", "tokens": [["I", "go"]], "character_entities": [[[0, 1, "A"]]]}]}]}]}',
    "scene.conll": "#begin document a\n"
    "a 0 0 Ruth - - - - - A * (4\na 0 1 Adler - - - - - A,_B * 4)|(5)\n#end document\n",
    "call.vtt": "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v Ines>I <i>go</i>\n- Tom: No\n",
    "call.txt": "Date: May\n[0:01] Ines & Tom: I go. (laughs)\n\nRUTH\nNo.\n\nTom  1:02\nYes\n",
    "play.txt": "Mrs. Hale.  Lock it.\n\nTibbs. No,\nsir.\n\n_Tibbs._ [Aside] Why?\n",
    "court.txt": "1  BY MR. OSEI:\n2  Q. Who?\n3  A. Me.\n4  R&D, Tarn:3 of us\n5  - Note: x\n",
    "teams.txt": "0:0:1.0 --> 0:0:3.12\nInes K\nI go.\n0:0:4.0 --> 0:0:5.0\nTom\nNo.\n",
    "zoom.txt": "1:02 PM From Ines to All: Hi\n[Tom] No\nTom\t0:05\tYes\n**Ruth** - So\n",
    "chat.txt": "3/4/24, 10:01 AM - Ines: a\nb\n[3.4.24, 10:02:03] Tom: \u200eTom left\n",
    "rolling.vtt": "WEBVTT\n\n0:00.1 --> 0:02.0\n \nI<00:00.400><c> go</c>\n\n"
    "0:02.0 --> 0:04.0\nI go\n&gt;&gt; <ruby>a<rt>b</rt></ruby>\n",
    "film.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<font a>[Tom]: Hi\\N- [bell]\n\n",
    "turns.csv": "call,start,speaker,text,site\n7,0:01,Ines,I go,a\n,2.5,Ines & Tom,No,b\n",
    "turns.jsonl": '{"call": 7, "speakers": ["A"], "end": 1.5, "utterance": "Hi"}\n',
    "doccano.jsonl": '{"id": 1, "text": "🔧 ab", "label": [[3, 5, "T"]], "relations": []}\n'
    '{"data": "ab", "entities": [{"start_offset": 0, "end_offset": 1, "label": 2}]}\n',
    "regions.json": '[{"data": {"a": "xy", "b": "z"}, "annotations": [{"result": [{"to_name": "a", '
    '"value": {"start": 0, "end": 1, "taxonomy": [["T"]]}}, {"to_name": "b", "value": {"start": '
    '"/p", "end": "/p", "startOffset": 0, "text": "z", "hypertextlabels": ["T"]}}]}]}]',
    "ids.pubtator": "1|t|Öl\n1|a|a b\n1\t4\t5\ta\tT\tp|SUB|V|6|E;1,2\n1\tCID\tD1\tD2\n",
}
LEXICONS = {
    "list.csv": 'Parts\nid;name;type;synonyms;force\n007;Öl;P;"a|b\\|c";a\n8;seal;P;;no\n',
    "list.tsv": "P\tvalve\tD1\nP\tseal\tD2\nP\tpump\tD3\n",
    "ctd.tsv": "# Comparative Toxicogenomics Database\n# GeneName\tGeneID\n#\na\tMESH:D1\n",
    "terms.obo": 'default-namespace: n\n\n[Term]\nid: A:1\nname: a\nsynonym: "b" EXACT []\n'
    "alt_id: A:3\n\n[Term]\nid: A:2\nis_obsolete: true\nreplaced_by: A:1\n",
    "ruler.jsonl": '{"label": "P", '
    '"pattern": [{"LOWER": {"IN": ["a", "b"]}, "OP": "?"}], "id": 1}\n',
    "plain.txt": "Parts:\n1. valve (seat)\n2. 1,2-dichloroethane\n\n# Tools\n- saw, file\n",
    "skos.csv": 'conceptUri,preferredLabel,altLabels\nhttp://a/1,Go (game),"a\nweiqi"\nN/A,b,-\n',
    "typed.obo": 'synonymtypedef: T "t" EXACT\n\n[Term]\nid: A:1\nname: a\\Wb {x="y"} ! c\n'
    'synonym: "b" T []\n\n[Term]\nid: A:1\nalt_id: A:2\n\n[Typedef]\nid: r\n',
}
OTHERS = {
    "pairs.tsv": "sentence1\tsentence2\tgold_label\na\tb\tentailment\n",
    "pairs.jsonl": '{"premise": "a", "hypothesis": "b", "label": 0}\n',
    "decisions.json": '{"format_version": 1, "decisions": '
    '[{"action": "new", "name": "a", "type": "T", "ids": ["1"], "force": false}]}',
}
# For each zip file, the part inside it that is mutated.
_MUTATED_PARTS = {"table.xlsx": "sheet1", "list.xlsx": "sheet1", "a.docx": "document.xml"}
TARGETS = (*WRITTEN[:-1], *DOCUMENTS, "table.csv.gz", *LEXICONS, *OTHERS, *_MUTATED_PARTS)

_TIME_LIMIT = 10  # seconds of CPU for one file
_REPEATED_BYTES = 16_000
_MIN_MEASURABLE = 0.01  # seconds
_MAX_SLOWDOWN = 9  # for four times the bytes: linear time gives 4, and quadratic time 16

# What a mutation may put into a file.
_ODD_BYTES = [bytes([byte]) for byte in b"\n\r\t \"'\\|,;:#<>&()[]{}-0\0\xe9\x81"]
_ODD_JSON = [b"null", b"true", b"[]", b"{}", b'""', b"-1", b"1e999", b"9" * 30, b"9" * 5000]
_ODD_CHARACTERS = [character.encode() for character in "²٣🔧\u2028\ufeff\x85"]
_ODD_TOKENS = [*_ODD_BYTES, *_ODD_JSON, b"\\ud800", *_ODD_CHARACTERS]


class Hang(BaseException):
    """A parser passed the time limit. It is no `Exception`, which a reader might catch."""


def mutated(content: bytes, rng: random.Random) -> bytes:
    """Drop, replace or repeat a few tokens of a file, or change the type of a JSON value."""
    if content.startswith((b"[", b"{")) and rng.random() < 0.5:
        first_value, _ = json.JSONDecoder().raw_decode(content.decode())
        return json.dumps(_with_odd_value(first_value, rng)).encode()

    keeps_quoted_words = rng.random() < 0.5
    tokens = re.findall(rb'"\w*"|\w+|\W' if keeps_quoted_words else rb"\w+|\W", content)
    mutation_count = rng.choice([1, 1, 2, 4])
    for _ in range(mutation_count):
        start = rng.randrange(len(tokens) + 1)
        stop = start + rng.choice([0, 1, 1, 1, 3, 20])
        odd_token = rng.choice(_ODD_TOKENS)
        own_token = rng.choice(tokens or _ODD_TOKENS)
        doubled = tokens[start:stop] * 2
        tokens[start:stop] = rng.choice([[], [odd_token], [own_token], doubled])
    return b"".join(tokens)


def fuzz(target: str, cases: int, seed: int, folder: Path) -> Counter[str]:
    """Read mutations of one file. Any outcome but a sound result or a clear error raises.

    Args:
        target: One of `TARGETS`.
        cases: How many mutations to try.
        seed: Decides the mutations.
        folder: An empty folder for the files.

    Returns:
        How many mutations were "read", and how many "refused".
    """
    rng = random.Random(f"{target} {seed}")
    path = folder / target
    original = _original(path)
    outcomes: Counter[str] = Counter()
    for case in range(cases):
        path.write_bytes(_changed(target, original, partial(mutated, rng=rng)))
        skips_bad_records = case % 4 == 0
        on_error = (lambda error: None) if skips_bad_records else None
        try:
            with _time_limit():
                _check(path, on_error)
            outcomes["read"] += 1
        except MentionaryError:
            outcomes["refused"] += 1
        except BaseException as error:
            error.add_note(f"{target}, seed {seed}, case {case}: {path.read_bytes()!r:.900}")
            raise
    return outcomes


def growth(target: str, cases: int, seed: int, folder: Path) -> dict[bytes, str]:
    """Find stretches of one file whose repeats take worse than linear time to read.

    Args:
        target: One of `TARGETS`.
        cases: How many stretches to try.
        seed: Decides the stretches.
        folder: An empty folder for the files.

    Returns:
        For each such stretch, the times with its repeats and with four times as many.
    """
    rng = random.Random(f"{target} {seed}")
    path = folder / target
    original = _original(path)
    slow = {}
    for _ in range(cases):
        place = rng.random()
        width = rng.choice([1, 1, 2, 3, 5, 9, 20, 60])
        stretch, short_time = _time_repeats(path, original, place, width, _REPEATED_BYTES)
        if short_time <= _MIN_MEASURABLE:
            continue
        _, long_time = _time_repeats(path, original, place, width, 4 * _REPEATED_BYTES)
        if long_time > min(_MAX_SLOWDOWN * short_time, _TIME_LIMIT - 1):
            slow[stretch] = f"{short_time:.2f} s, then {long_time:.2f} s"
    return slow


def _time_repeats(
    path: Path, original: bytes, place: float, width: int, size: int
) -> tuple[bytes, float]:
    """Repeat `width` tokens up to `size` bytes. Give that stretch, and the time to read the file.

    The stretch starts at `place`, from 0 for the file's start to 1 for its end.
    """
    stretch = b""

    def with_repeats(content: bytes) -> bytes:
        nonlocal stretch
        tokens = re.findall(rb"\w+|\W", content)
        start = int(place * len(tokens))
        stretch = b"".join(tokens[start : start + width])
        tokens.insert(start, stretch * (size // len(stretch)))
        return b"".join(tokens)

    path.write_bytes(_changed(path.name, original, with_repeats))
    started = time.process_time()
    with suppress(MentionaryError, Hang), _time_limit():
        _read(path, on_error=None)
    return stretch, time.process_time() - started


@contextmanager
def _time_limit():
    def stop(*_):
        raise Hang(f"over {_TIME_LIMIT} seconds")

    previous_handler = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TIME_LIMIT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)


def _original(path: Path) -> bytes:
    """The sound content of a target, before any mutation."""
    if path.suffix == ".ann":  # brat reads its text from a second file
        path.with_suffix(".txt").write_text(RECORD.text, encoding="utf-8")
    if path.suffix == ".docx":
        return _word_file()
    if path.suffix == ".gz":
        return gzip.compress(DOCUMENTS[path.stem].encode(), mtime=0)
    if path.suffix == ".parquet":
        _write_parquet(path)
    elif path.suffix == ".xlsx":
        _write_workbook(path)
    elif path.name in WRITTEN:
        write_documents([RECORD] * 2, path)
    else:
        return (DOCUMENTS | LEXICONS | OTHERS)[path.name].encode()
    return path.read_bytes()


def _with_odd_value(value, rng: random.Random):
    """A JSON value with one of the values inside it, or itself, replaced by an odd one."""
    has_items = isinstance(value, list | dict) and len(value) > 0
    if not has_items or rng.random() < 0.15:
        return rng.choice([None, True, -1, 0, 10**400, 1.5, "", " ", "\ud800", [], [[]], {}])
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_odd_value(value[key], rng)
    return value


def _write_parquet(path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"text": ["a", None], "id": [1, 2]}), path, store_schema=False)


def _write_workbook(path: Path) -> None:
    """Write a sheet with a number format, a formula and a merged cell."""
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["id", "name" if path.stem == "list" else "text"])
    sheet.append([7.1, "a"])
    sheet.append([8, "=B2"])
    sheet["A2"].number_format = '"P-"#,##0.00;[Red]0%'
    sheet.merge_cells("B2:B3")
    book.save(path)


def _word_file() -> bytes:
    """The smallest file that Word opens, which reads much faster than python-docx's template."""
    base = "http://schemas.openxmlformats.org"
    file = io.BytesIO()
    run = "<w:r><w:t>Ines  0:03</w:t><w:br/><w:t>Hi</w:t></w:r>"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{base}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/></Types>',
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{base}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{base}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{base}/wordprocessingml/2006/main"><w:body>'
            f"<w:p>{run}</w:p><w:tbl>"
            f"<w:tr><w:tc><w:p><w:ins>{run}</w:ins></w:p></w:tc></w:tr></w:tbl>"
            "</w:body></w:document>",
        )
    return file.getvalue()


def _changed(target: str, content: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """Apply a change to a file, or inside a zip file, where it reaches the parser."""
    if target not in _MUTATED_PARTS:
        return change(content)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if _MUTATED_PARTS[target] in name:
                part = change(part)
            new.writestr(name, part)
    return file.getvalue()


def _read(path: Path, on_error):
    if path.stem == "decisions":
        return DecisionFile(path).decisions
    if path.name in OTHERS:
        return read_mnli(path)
    if path.name in (*LEXICONS, "list.xlsx"):
        return read_lexicon(path, on_error=on_error)
    return list(read_documents(path, dialogue=True, on_error=on_error))


def _check(path: Path, on_error) -> None:
    """Read a file, and check that what it gave is whole and can be written."""
    result = _read(path, on_error)
    if isinstance(result, Lexicon):
        assert all(entry.id and entry.type and all(entry.names) for entry in result)
        "".join(lexicon_lines(result)).encode()
    elif path.name not in OTHERS:
        _check_documents(result, path)


def _check_documents(documents, path: Path) -> None:
    for document in documents:
        try:
            assert from_record(json.loads(to_line(document))) == document
        except MentionaryError as error:
            raise AssertionError(f"an unsound document: {error}") from error
    name = WRITTEN[path.stat().st_size % len(WRITTEN)]  # any of the writers
    write_documents(documents, path.with_name(f"out-{name}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=3000, help="for each kind of file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    parser.add_argument("--growth", action="store_true", help="look for time worse than linear")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    run = growth if options.growth else fuzz
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            result = run(target, options.cases, options.seed, Path(folder))
        print(target, dict(result), flush=True)


if __name__ == "__main__":
    main()
