"""Cutting a text into windows for the encoder of `people`."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mentionary.dialogue.people.vectors import cut_windows

WORDS = st.sampled_from(["he", ",", "Oluwaseun", "zq" * 30])


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(WORDS, st.integers(1, 200)), max_size=5))
def test_each_word_is_read_once_from_its_own_tokens(people, runs):
    subwords = people.model.finder.tagger.encoder.subwords
    forms = [form for form, count in runs for _ in range(count)]
    windows = list(cut_windows(forms, subwords))
    assert [at for window in windows for at in window.words] == list(range(len(forms)))
    for window in windows:
        assert len(window.tokens) <= 256
        for at, (first, last) in zip(window.words, window.ends.T, strict=True):
            assert window.tokens[first : last + 1].tolist() == subwords.of(forms[at])
