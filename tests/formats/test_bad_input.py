import gzip
import io
import re
import sys
import tracemalloc
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mentionary import MentionaryError, read_documents

ARTICLE = "<PubmedArticle><M><PMID>{}</PMID><ArticleTitle>{}</ArticleTitle></M></PubmedArticle>"
PART = "#begin document\n0 0 0 {} - - - - - Ines * {}\n#end document\n"


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}', 2),
        ("a.jsonl", '{"text": "a"}\n{"text": 1}\n{"text": "b"}', 2),
        ("a.jsonl", b'{"text": "a"}\n{"text": "\x81"}\n{"text": "b"}', 2),
        ("a.json", '[{"text": "a"},\n\n 3, {"text": "b"}]', 3),
        ("a.csv", "text\na\nx,y\nb", 3),
        ("a.conll", "a O\n\nx O\ny\nz O\n\nb O", 4),
        ("a.conll", PART.format("a", "-") + PART.format("x", "1)") + PART.format("b", "-"), 5),
        ("a.pubtator", "1|t|a\n\n2|t|x\n2\t0\t9\tx\tT\n2\t0\t1\tx\tT\n\n3|t|b", 4),
        (
            "a.xml",
            "\n".join(
                ["<PubmedArticleSet>", *map(ARTICLE.format, "1 3", "axb"), "</PubmedArticleSet>"]
            ),
            3,
        ),
    ],
    ids=range(9),
)
def test_a_malformed_record_is_named_and_may_be_skipped(read, name, content, line):
    with pytest.raises(MentionaryError, match=f"{name}, line {line}: ") as raised:
        read(name, content)
    errors = []
    assert [document.text for document in read(name, content, on_error=errors.append)] == ["a", "b"]
    assert list(map(str, errors)) == [str(raised.value)]


@pytest.mark.parametrize("dialogue", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text\na\nb\n"open\nc\n'),
        ("a.csv", "text\na\nb\n\0\n"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b"}\n{'),
        ("a.xml", "<PubmedArticleSet>" + "".join(map(ARTICLE.format, "12", "ab")) + "<<"),
    ],
    ids=range(4),
)
def test_good_documents_come_out_before_an_error(write, name, content, dialogue):
    documents = read_documents(write(name, content), dialogue=dialogue)
    assert [next(documents).text, next(documents).text] == ["a", "b"]
    with pytest.raises(MentionaryError):
        next(documents)


def test_a_bad_file_among_texts_may_be_skipped(write, tmp_path):
    write("a.txt", b"\x89PNG\0")
    write("b.txt", "b")
    errors = []
    assert [document.text for document in read_documents(tmp_path, on_error=errors.append)] == ["b"]
    assert "a.txt, line 1: this is a binary file" in str(*errors)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 9)[:-9], "cut short"),
        ("a.xml", "<collection><document/>", "not XML"),
        ("a.csv", 'text\n"open\nb\nc\n', "broken quoting"),
    ],
    ids=range(3),
)
def test_the_rest_of_a_file_is_never_skipped(read, name, content, message):
    with pytest.raises(MentionaryError, match=message):
        read(name, content, on_error=print)


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 30_000_000)
    return file.getvalue()


def parquet_bomb():
    file = io.BytesIO()
    pq.write_table(pa.table({"text": ["a" * 30_000_000]}), file, compression="zstd")
    return file.getvalue()


def entity_bomb():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE collection [<!ENTITY e0 "ha">{entities}]><collection>&e9;</collection>'


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.xlsx", zip_bomb, "zip bomb"),
        ("a.parquet", parquet_bomb, "zip bomb"),
        ("a.txt.gz", lambda: gzip.compress(b"a" * 10**7) * 500, "zip bomb"),
        ("a.xml", entity_bomb, "line 1: the XML declares entities"),
        ("a.xml", lambda: "<collection>" + "<a>" * 10**6, "nested over 100 deep"),
        ("a.json", lambda: "[" * 10**6, "nested too deeply"),
        ("a.jsonl", lambda: '{"text": "", "a": ' + "[" * 200 + "]" * 200 + "}", "nested over 100"),
        ("a.txt", lambda: bytes(range(256)) * 10**5, "binary file"),
        ("a.xlsx", lambda: b"PK\x03\x04 and no more", r"no sound \.xlsx"),
        ("a.parquet", lambda: b"PAR1 and no more", "no sound Parquet"),
        ("a.xml", lambda: "<html><body/></html>", r"\(BioC\), not <html>"),
        ("a.docx", lambda: b"PK\x03\x04", "no sound Word file"),
        ("a.docx", zip_bomb, "zip bomb"),
        ("a.pdf", lambda: b"%PDF", "Save it as plain text"),
    ],
    ids=range(14),
)
def test_what_is_refused_is_refused_in_little_memory(write, name, make, message):
    import openpyxl  # noqa: F401  (so that importing it is not what is measured)

    path = write(name, make())
    tracemalloc.start()
    try:
        with pytest.raises(MentionaryError, match=message):
            list(read_documents(path))
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "frame"),
    [("a.csv", 'text\n"{}"'), ("a.csv", "text\n{}"), ("a.jsonl", '{{"text": "{}"}}')],
)
def test_a_record_past_the_limit_is_refused(read, name, frame):
    with pytest.raises(MentionaryError, match=r"line \d: .* over 5,000,000 characters"):
        read(name, frame.format("a" * 5_000_001))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("青霉素过敏", "gbk"), ("Пенициллин", "cp1251"), ("Łódź", "cp1250"), ("Öl", "utf-16-le")],
)
def test_another_encoding_is_never_read_silently_and_can_be_named(read, caplog, text, encoding):
    try:
        read("a.txt", text.encode(encoding))
        said = caplog.text
    except MentionaryError as error:
        said = str(error)
    assert re.search("--encoding|encoding=", said)  # in a warning, or in an error
    for content in (text.encode(encoding), text.encode(), text.encode("utf-32")):
        assert read("a.txt", content, encoding=encoding)[0].text == text


def test_an_unknown_encoding_is_named(read):
    with pytest.raises(MentionaryError, match="'rot13' is no encoding"):
        read("a.txt", "a", encoding="rot13")


def test_a_missing_extra_gives_the_command(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MentionaryError, match=r"pip install 'mentionary\[parquet\]'"):
        read("a.parquet", "PAR1")
