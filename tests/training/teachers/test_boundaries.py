import numpy as np
import pytest

from mentionary import Mention
from mentionary.text.words import split_words
from mentionary.training.teachers.boundaries import BoundaryProbe
from mentionary.training.teachers.text import FlatText

ASTEROIDS = [f"{n} {name}" for n, name in enumerate("Ada Bea Cyd Dot Eve Fay Gil Hal".split(), 2)]


def probe_for(sentences, listed):
    """Words have one of three vectors: for a number, a capitalised word, or anything else."""
    text = FlatText([split_words(sentence) for sentence in sentences])
    kinds = [0 if form.isdigit() else 1 if form.istitle() else 2 for form in text.forms]
    mentions = [
        [Mention(at, at + len(n), n, "Rock") for n in listed if (at := sentence.find(n)) >= 0]
        for sentence in sentences
    ]
    vectors = np.eye(3, dtype=np.float16)[kinds]
    probe = BoundaryProbe(text, [vectors], text.spans(mentions), {"of"})

    def grown(word):
        at = text.forms.index(word)
        return text.surface(range(*probe.grown((at, at + 1)))).strip()

    return probe, grown


def test_a_fragment_grows_as_the_listed_names_are_built():
    listed = [*ASTEROIDS, "Io", "Moon", "Rhea", "Titan"]
    _, grown = probe_for([f"we saw {name} rise" for name in [*listed, "44 Nysa", "Juno"]], listed)
    assert (grown("Nysa"), grown("Juno")) == ("44 Nysa", "Juno")


def test_a_name_does_not_grow_into_another_sentence():
    sentences = [*(f"we saw {name} rise" for name in ASTEROIDS), "we counted 44", "Nysa rose"]
    assert probe_for(sentences, ASTEROIDS)[1]("Nysa") == "Nysa"


def test_a_list_of_single_words_teaches_no_growth():
    listed = [name.split()[1] for name in ASTEROIDS]
    _, grown = probe_for([f"we saw {name} rise" for name in [*ASTEROIDS, "44 Nysa"]], listed)
    assert grown("Nysa") == "Nysa"


@pytest.mark.parametrize(
    ("word", "name"),
    [("rails", "ruby-on-rails"), ("diol", "5,7-diol"), ("tin", "tin"), ("one", "one")],
)
def test_a_compound_is_one_name_unless_its_last_word_ends_many(word, name):
    coated = [f"{metal}-coated" for metal in "tin zinc gold lead iron nickel".split()]
    _, grown = probe_for(["use ruby-on-rails or 5,7-diol", "one - two", *coated], [])
    assert grown(word) == name


def test_a_span_that_holds_a_listed_name_of_another_type_is_mixed():
    probe, _ = probe_for(["near 2 Ada now"], ASTEROIDS)
    assert probe.mixes_types((0, 3), "Comet")
    assert not probe.mixes_types((0, 3), "Rock")
