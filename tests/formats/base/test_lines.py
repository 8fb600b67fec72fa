"""Decoding, and what stands around a table."""

import os
import threading
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mentionary import MentionaryError, read_documents, read_lexicon

ASCII = "a plain line\n" * 6000


@pytest.mark.parametrize("before", ["", ASCII], ids=["first", "late"])
@pytest.mark.parametrize(
    "text",
    [
        "Crème brûlée;Pâté;Été",
        "name,type\nMüller,Brand\nJOSÉ’S,Brand\n",  # with two bytes that pass for UTF-8
        "Sign here ………… aspirin",
        "a\xa0b",
        "Le «\xa0café\xa0» und der „Fuß“ für NESTLÉ®",  # three more that pass
    ],
)
def test_windows_1252_is_read_with_a_warning(read, caplog, before, text):
    assert read("a.txt", (before + text).encode("cp1252"))[0].text == before + text
    assert "reading it as Windows-1252" in caplog.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1,青霉素,Drug", "gbk"),
        ("Пациент принял аспирин.", "cp1251"),
        ("name,type\nаспирин,лекарство\nгепарин,лекарство\n", "cp1251"),
        ("アスピリンを飲んだ。", "shift-jis"),
    ],
)
def test_other_scripts_are_refused(read, text, encoding):
    with pytest.raises(MentionaryError, match=r"line \d: this is not UTF-8.*encoding="):
        read("a.txt", text.encode(encoding))


@given(st.text("abcAB;1 \n£éÉñÅ’–α°µ®😀±×", max_size=12))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True)
def test_utf_8_is_never_taken_for_another_encoding(read, text):
    assert read("a.txt", text.encode(), format="text")[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("shift", ["", "a"])
def test_the_sample_may_end_inside_a_character(read, encoding, shift):
    text = shift + "Took 😀😀😀😀😀😀😀 é.\n" * 60_000
    mark = "" if encoding == "utf-8" else "\ufeff"
    assert read("a.txt", (mark + text).encode(encoding))[0].text == text


def test_a_byte_past_the_sample_names_its_line_and_the_flag(read):
    content = ("a plain line " * 80 + "\n").encode() * 2100 + "Müller".encode("cp1252")
    with pytest.raises(MentionaryError, match=r"line 2101: this is not UTF-8.*encoding="):
        read("a.txt", content)
    assert read("a.txt", content, encoding="cp1252")[0].text.endswith("Müller")


@pytest.mark.parametrize("reader", [read_documents, read_lexicon])
@pytest.mark.parametrize("name", ["Köln", "Crohn’s", "Łódź", "α-tocopherol", "10 µg"])
def test_utf_8_with_a_stray_byte_is_an_error_at_that_byte(write, reader, name):
    path = write("a.txt", f"{name}\nplain\n".encode() + b"caf\xe9 noir\n")
    with pytest.raises(MentionaryError, match=r"a\.txt, line 3: .* 'caf. noir'.* type it again"):
        list(reader(path))


def test_a_line_with_a_stray_byte_may_be_skipped(read):
    content = "Köln is a large city\n".encode() + b"bad \xe9 byte\nlast"
    for start, encoding in [(b"\xef\xbb\xbf", None), (b"", "utf-8"), (b"", None)]:
        options = {"format": "lines", "encoding": encoding, "on_error": lambda error: None}
        texts = [document.text for document in read("a.txt", start + content, **options)]
        assert texts == ["Köln is a large city", "last"]


def test_a_pipe_that_stalls_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow")

    def write_slowly():
        with pipe.open("wb", buffering=0) as file:
            file.write(b"[\n")
            time.sleep(0.1)
            file.write(b'{"text": "a"},\n{"text": "b"}\n]\n')

    threading.Thread(target=write_slowly).start()
    assert [document.text for document in read_documents(pipe)] == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_decides(read, encoding):
    assert read("a.txt", "\ufeff😀 Öl".encode(encoding), encoding="gbk")[0].text == "😀 Öl"


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\n```log line\n```\nplain\n", ["```log line", "```", "plain"]),
        ("```csv\ntext\n```log line\n```\n", ["```log line"]),
        ('text\n# urgent\n"a, b"\n', ["# urgent", "a, b"]),
    ],
)
def test_below_the_header_a_fence_or_a_comment_is_data(read, content, texts):
    assert [document.text for document in read("a.csv", content)] == texts
