"""The encoder's scores for antecedents."""

import numpy as np
import pytest

from mentionary.dialogue.people.pointing import Pointing, antecedent_candidates
from mentionary.dialogue.people.vectors import POINTER_SIZE, QUERY_SIZE

FORMS = np.array(["lima", "city", "it", "city"])


def test_the_second_mask_looks_past_pronouns_and_repeated_nouns():
    earlier, others = antecedent_candidates(FORMS, FORMS == "it")
    assert FORMS[earlier[-1]].tolist() == ["lima", "city", "it"]
    assert FORMS[others[-1]].tolist() == ["lima"]


def test_a_mention_has_an_antecedent_only_where_one_beats_none():
    pointers = np.zeros((len(FORMS), POINTER_SIZE), np.float32)
    pointers[:, -2:] = 20  # the logits of none
    pointers[2, 0], pointers[0, QUERY_SIZE] = 8, 8  # the query of "it", and the key of "lima"
    pointing = Pointing(pointers, np.arange(4), FORMS, np.ones(4, bool), FORMS == "it")
    for has_one in pointing.traits():
        assert has_one / 2 == pytest.approx([0, 0, 1, 0], abs=1e-4)
