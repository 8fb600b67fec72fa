"""Decoding, and what stands around a table."""

import pytest

from mentionary import MentionaryError

ASCII = "a plain line\n" * 6000  # longer than what is looked at first


@pytest.mark.parametrize("before", ["", ASCII], ids=["first", "late"])
@pytest.mark.parametrize(
    "text", ["Crème brûlée;Pâté;Été", "It’s 5 °C – “½”", "pää hääyö", "a\xa0b"]
)
def test_windows_1252_is_read_with_a_warning(read, caplog, before, text):
    assert read("a.txt", (before + text).encode("cp1252"))[0].text == before + text
    assert "reading it as Windows-1252" in caplog.text


@pytest.mark.parametrize("before", ["", ASCII], ids=["first", "late"])
@pytest.mark.parametrize(
    "content",
    [
        "1,青霉素,Drug".encode("gbk"),
        "Öl\n".encode("cp1252") + "1,Аспирин,Drug".encode("cp1251"),
        "Öl\n".encode() + "Öl".encode("cp1252"),
        "Öl\n".encode("cp1252") + "Öl".encode(),
    ],
    ids=["gbk", "cp1251", "utf-8 first", "utf-8 last"],
)
def test_other_and_mixed_encodings_are_refused(read, before, content):
    with pytest.raises(MentionaryError, match=r"not UTF-8.*--encoding"):
        read("a.txt", before.encode() + content)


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
