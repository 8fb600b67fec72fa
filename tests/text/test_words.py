from hypothesis import given
from hypothesis import strategies as st

from mentionary import Mention, Turn
from mentionary.text.sentences import split_sentences, windows
from mentionary.text.snippets import snippet
from mentionary.text.words import split_words


def sentences(text, turns=()):
    words = split_words(text)
    return [words.surface(each.start, each.stop) for each in split_sentences(words, turns)]


def test_words_of_several_scripts():
    forms = split_words("Ines’s co\u00adop: 6204-2RS... 他对 हिन्दी").forms
    assert forms == [
        "Ines",
        "’s",
        "co\u00adop",
        ":",
        "6204",
        "-",
        "2RS",
        "...",
        "他",
        "对",
        "हिन्दी",
    ]


@given(st.text())
def test_words_are_slices_and_leave_no_letter_out(text):
    words = split_words(text)
    assert words.forms == [text[a:b] for a, b in zip(words.starts, words.ends, strict=True)]
    assert sum(map(str.isalnum, "".join(words.forms))) == sum(map(str.isalnum, text))


def test_sentences_do_not_end_at_titles_initials_or_decimals():
    text = "Dr. Adler gave 2.5 mg to J. Osei. It helped!\n\nnext steps"
    assert sentences(text) == ["Dr. Adler gave 2.5 mg to J. Osei.", "It helped!", "next steps"]


def test_a_quote_ends_where_its_sentence_does():
    text = "It broke. Prof. Adler took X today. Then he left."
    assert snippet(text, Mention(27, 28, "X", "")) == ("Prof. Adler took ", "X", " today.")


def test_a_turn_starts_a_sentence():
    assert sentences("so\nyes", [Turn(0, 2, ["A"]), Turn(3, 6, ["B"])]) == ["so", "yes"]


@given(st.lists(st.integers(1, 16), min_size=1, max_size=300), st.integers(0, 8))
def test_each_word_is_owned_once_with_room_for_its_spans(sizes, overlap):
    covering = list(windows(range(len(sizes)), sizes, limit=40, overlap=overlap))
    assert [word for window in covering for word in window.owned] == list(range(len(sizes)))
    for read, owned in covering:
        assert read.start <= owned.start
        assert read.stop >= min(owned.stop + overlap, len(sizes))
        assert sum(sizes[read.start : read.stop]) <= 40 or read.stop <= owned.start + overlap + 1


def test_windows_are_as_wide_as_the_limit_allows():
    assert list(windows(range(2, 12), [2] * 12, limit=13, overlap=2)) == [
        (range(2, 8), range(2, 6)),
        (range(5, 11), range(6, 9)),
        (range(8, 12), range(9, 12)),
    ]


@given(st.text(st.characters(max_codepoint=127)) | st.text("a's.-_1 T\x1c"))
def test_ascii_splits_as_any_other_text_does(text):
    assert split_words(text).forms == split_words(f"{text} é").forms[:-1]
