import numpy as np
import pytest
import torch

from mentionary import Document, Progress
from mentionary.preparation.examples import choose_examples
from mentionary.preparation.scan import CorpusScan
from mentionary.training.data.labels import Label, Sentence
from mentionary.training.pretraining.models import new_recogniser
from mentionary.training.spans.fine_tuning import FineTuning, TuningSettings

UNLABELLED = Sentence("She took quorazine daily", 4, [])


@pytest.fixture(scope="module")
def loss(drugs, notes, encoder):
    scan = CorpusScan.take(drugs, map(Document, notes[:20]), Progress(), budget=1000)
    examples = choose_examples(scan, Progress())
    torch.manual_seed(0)
    model = new_recogniser(encoder).eval()

    def of(sentence, **settings):
        tuning = TuningSettings(substitution=0, **settings)
        objective = FineTuning(model, [sentence], examples, scan, tuning)
        return objective.loss([sentence], 0, np.random.default_rng(0)).item()

    return of


def test_the_student_may_overrule_its_teacher_but_not_the_user(loss):
    assert loss(UNLABELLED, overrule_from=0) == 0 < loss(UNLABELLED)
    checked = UNLABELLED._replace(is_complete=True)
    assert loss(checked, overrule_from=0) == loss(checked)


def test_a_part_of_a_mention_stays_a_negative(loss):
    whole = UNLABELLED._replace(labels=[Label(0, 4, ("Drug",))])
    assert loss(whole, overrule_from=0) == loss(whole)


def test_a_hidden_word_cannot_be_read(loss):
    other = UNLABELLED._replace(text="She took quorazine today")
    assert loss(UNLABELLED) != loss(other)
    assert loss(UNLABELLED, masking=1) == loss(other, masking=1)
