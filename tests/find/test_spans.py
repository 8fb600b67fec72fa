import pytest

import mentionary
from mentionary import Entry, Lexicon, Mention
from mentionary.find.abbreviations import apply_abbreviations
from mentionary.text.words import split_words


def test_a_name_that_the_list_lacks_is_found_and_left_unlinked(trained):
    [mention] = trained("She took quorazine daily.").mentions
    assert (mention.text, mention.type, mention.source) == ("quorazine", "Drug", "model")
    assert mention.entities == []


def test_the_threshold_governs_only_the_model(trained):
    text = "She took quorazine daily. We stopped Velmarin today."
    assert [mention.text for mention in trained(text, threshold=1.01).mentions] == ["Velmarin"]


def test_a_name_added_after_training_is_found_and_linked(trained):
    grown = trained.with_lexicon(Lexicon([*trained.lexicon, Entry("Quorazine", "Drug", "Q1")]))
    [mention] = grown("She took Quorazine daily.").mentions
    assert mention.entities[0].id == "Q1"


def test_a_listed_name_may_be_longer_than_any_span(trained):
    name = "the very long name of a drug that runs on for twelve words"
    [mention] = trained.with_lexicon(Lexicon([Entry(name, "Drug")]))(f"{name}.").mentions
    assert mention.text == name


@pytest.mark.parametrize("words", [5_000, 20_000])
def test_the_last_word_of_a_text_with_no_full_stop_is_found(trained, words):
    text = "home " * (words - 1) + "Velmarin"
    assert [m.end for m in trained(text).mentions if "Velmarin" in m.text] == [len(text)]
    assert [m.text for m in trained(text, threshold=1).mentions] == ["Velmarin"]


def test_a_name_slid_across_the_window_edges_is_found_once(trained):
    texts = ["home " * n + "rotary valve seal" + " home" * (300 - n) for n in range(300)]
    for document in trained.pipe(texts):
        assert sum("rotary valve seal" in mention.text for mention in document.mentions) == 1


def test_mentions_do_not_depend_on_the_batch(trained, notes):
    texts = ["She took quorazine daily.", "He took zanoline again, and went home.", *notes]
    together = list(trained.pipe(texts, threshold=0.001))
    for text, expected in zip(texts[:10], together, strict=False):
        assert expected.mentions
        assert trained(text, threshold=0.001) == expected


def test_shouting_is_left_to_the_model(trained):
    pipeline = trained.with_lexicon(Lexicon([Entry("CAN", "Drug")]))
    assert all(m.score < 1 for m in pipeline("WE CAN RESET IT", threshold=0).mentions)


def test_a_guessed_short_form_falls_with_its_long_form():
    text = "systolic blood pressure (SBP)"
    guess = Mention(25, 28, "SBP", "Drug", 0.9, "model")
    assert apply_abbreviations([guess], split_words(text)) == []


@pytest.mark.parametrize(
    ("family", "tokenizer"),
    [("bert", "wordpiece"), ("roberta", "bpe"), ("mpnet", "wordpiece"), ("deberta-v2", "unigram")],
)
def test_each_family_trains_and_its_spans_hold_no_space(
    make_encoder, drugs, notes, family, tokenizer
):
    encoder = make_encoder(family, tokenizer)
    pipeline = mentionary.train(drugs, notes, encoder=encoder, budget=300)
    text = "  took   Velmarin"
    mentions = pipeline.with_lexicon(Lexicon([]))(text, threshold=0).mentions
    assert mentions
    assert all((m.start, m.end) in [(2, 6), (9, 17), (2, 17)] for m in mentions)
    assert [(m.start, m.end) for m in pipeline(text, threshold=1).mentions] == [(9, 17)]


def test_half_an_emoji_is_no_obstacle(trained):
    assert "Velmarin" in [m.text for m in trained("\ud83d She took Velmarin daily.").mentions]
