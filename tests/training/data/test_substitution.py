import numpy as np

from mentionary.training.data.labels import Label, Sentence
from mentionary.training.data.substitution import Substitution

NAMES = [(name, "Disease") for name in ("Renal Failure", "RF", "Failure, Renal")]


def test_names_are_replaced_in_the_old_case_and_labels_move_along():
    labels = [Label(at, at + 1, ("Disease",)) for at in (0, 2, 4)]
    substitute = Substitution(NAMES, probability=1, max_width=8)
    sentence = substitute(Sentence("Gout, colic or MS.", 6, labels), np.random.default_rng(0))
    assert sentence.text == "Renal Failure , renal failure or MS ."
    assert [label[:2] for label in sentence.labels] == [(0, 2), (3, 5), (6, 7)]
