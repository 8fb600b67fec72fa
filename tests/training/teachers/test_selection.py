import numpy as np
import pytest

import mentionary
from mentionary import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.words import split_words
from mentionary.training.teachers.phrases import Phrases
from mentionary.training.teachers.selection import Margins, case_penalties, select
from mentionary.training.teachers.text import FlatText

PARTS = ["hose", "fuel pump", "oil pump", "water pump", "vane pump", "ball valve", "gate valve"]
LEXICON = Lexicon([*(Entry(name, "Part") for name in PARTS), Entry("replace", "Action")])


def phrases_of(*texts, detected=()):
    text = FlatText(list(map(split_words, texts)))
    known = text.spans(document.mentions for document in mentionary.lookup(LEXICON).pipe(texts))
    return text, Phrases(text, known, LEXICON.types, {"the", "a", "of"}, detected)


def chosen(texts, scores, detected=()):
    """The accepted and the doubtful phrases, where those without a score are far under the bar."""
    text, phrases = phrases_of(*texts, detected=detected)
    values = np.array([scores.get(key, -3.0) for key in phrases.keys])
    types = ["Action" if key == "replace" else "Part" for key in phrases.keys]
    both = select(phrases, Margins(values, floor=-2), types, detected, Matcher(LEXICON))
    return [sorted(set(map(text.key, spans))) for spans in both]


def test_candidates_are_words_and_collocations_that_cut_no_listed_name():
    _, phrases = phrases_of("the fan belt of a fuel pump seal 12", "Fan-Belts", "fuel pump seal")
    unlisted = {
        key for key, listed in zip(phrases.keys, phrases.is_listed, strict=True) if not listed
    }
    assert unlisted == {"fan", "belt", "fan belt", "seal", "fuel pump seal"}


def test_spans_map_back_to_the_offsets_of_their_document():
    text = FlatText([split_words("a hose."), split_words(""), split_words("  Öl-pumpe")])
    mentions = text.mentions({(1, 2): ("Part", 0.5), (3, 6): ("Part", 0.5)})
    assert [[(m.start, m.text) for m in found] for found in mentions] == [
        [(2, "hose")],
        [],
        [(2, "Öl-pumpe")],
    ]
    assert list(text.spans(mentions)) == [(1, 2), (3, 6)]


def test_phrases_are_accepted_doubted_or_left_as_negatives():
    accepted, doubtful = chosen(["hose", "belt, cab, today"], {"belt": 0.1, "cab": -0.3})
    assert (accepted, doubtful) == (["belt"], ["belt", "cab"])


def test_a_collocation_wins_over_its_words():
    scores = {"fan belt": 0.5, "fan": 0.7, "belt": 0.7}
    assert chosen(["hose", "fan belt", "fan belt"], scores)[0] == ["fan belt"]


def test_a_phrase_of_two_types_and_a_generic_head_are_no_names():
    texts = ["replace hose", "replace hose", "pump", *PARTS]
    assert chosen(texts, {"replace hose": 2, "pump": 2}) == [[], []]


def test_a_phrase_that_only_ends_like_listed_names_is_left_to_the_scorer():
    texts = ["ball valve", "gate valve", "big relief valve"]
    assert chosen(texts, {"relief valve": 1, "valve": 0.5}) == [[], ["relief valve", "valve"]]


@pytest.mark.parametrize(("score", "expected"), [(-1.5, ["norvik"]), (-2.5, [])])
def test_the_detector_vouches_for_a_name_unless_the_probe_rules_it_out(score, expected):
    scores = {"norvik": score, "belt": 1}  # of a type that the detector finds, "belt" needs more
    accepted, _ = chosen(["hose, Norvik, belt"], scores, detected={(0, 1), (2, 3)})
    assert accepted == expected


@pytest.mark.parametrize(("listed", "penalty"), [("a Hose", 0.5), ("a hose", 0), ("A HOSE", 0)])
def test_lower_case_counts_against_a_phrase_only_in_a_type_with_capitals(listed, penalty):
    _, phrases = phrases_of(listed, "a belt", "a Belt", "belt", "a BELT")
    penalties = case_penalties(phrases, ["Part"] * len(phrases.keys))
    assert penalties[phrases.keys.index("belt")] == penalty
