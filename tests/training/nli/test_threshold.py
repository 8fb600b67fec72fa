import os

import pytest

from mentionary import Document, Entry, Lexicon, MentionaryError
from mentionary.preparation.scan import CorpusScan
from mentionary.training.core.encoder import NLI_ENCODER
from mentionary.training.core.loop import Run
from mentionary.training.data.labels import Label, Sentence
from mentionary.training.nli.objective import PairSettings
from mentionary.training.nli.tedc import Plan, calibrated_finder, fit_tedc
from mentionary.training.nli.threshold import best_threshold, hold_out_names

DRUGS = """
    aspirin ibuprofen morphine warfarin insulin heparin lithium codeine digoxin naproxen ketamine
    diazepam metformin atenolol cisplatin penicillin lidocaine tramadol quinine caffeine clozapine
    propofol methadone tamoxifen lorazepam oxycodone prednisone verapamil nicotine ampicillin
""".split()


def sentence(*names):
    labels = [Label(index, index + 1, ("Drug",)) for index in range(len(names))]
    return Sentence(" ".join(names), len(names), labels)


def test_the_threshold_maximises_recall_squared_over_predictions():
    # Hits² over predictions at each hit: 1/1, 4/3, 9/4 and 16/8.
    scores = [0.4, 0.35, 0.3, 0.2, 0.1, 0.05, 0.04, 0.03]
    is_listed = [True, False, True, True, False, False, False, True]
    assert best_threshold(zip(scores, is_listed, strict=True)) == pytest.approx(0.15)


def test_a_threshold_cannot_part_equal_scores():
    # To accept the second hit is to accept all five: 4/6, against 1/1 without them.
    assert best_threshold([(0.8, True), (0.2, True), *[(0.2, False)] * 4]) == 0.5


def test_no_threshold_follows_from_no_hit():
    assert best_threshold([(0.9, False)]) is best_threshold([]) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_held_out_name_is_trained_on_in_no_spelling(seed):
    sentences = [sentence(name, "common") for name in DRUGS for _ in range(2)]
    sentences += [sentence(name.title()) for name in DRUGS]
    training, held_out = hold_out_names(sentences, max_width=5, seed=seed)
    names = {each.text.split()[0].lower() for each in held_out}
    assert (len(names), len(held_out), len(training)) == (3, 9, 81)
    assert names.isdisjoint(each.text.split()[0].lower() for each in training)


def test_a_few_names_are_all_trained_on():
    sentences = [sentence(name) for name in DRUGS[:13]] + [sentence("common")] * 100
    assert hold_out_names(sentences, max_width=5, seed=0) == (sentences, [])


def test_a_real_encoder_learns_an_unlisted_name_in_a_few_steps():
    """After so few steps it ranks names first, and may yet score them under 0.5."""
    frames = ["She took {} daily.", "We stopped {} today.", "Nurses gave him {}."]
    texts = [Document(frames[number % 3].format(name)) for number, name in enumerate(DRUGS)]
    run = Run()
    scan = CorpusScan.take(
        Lexicon(Entry(name, "Drug") for name in DRUGS),
        texts,
        run.progress,
        budget=1000,
        seed=run.seed,
    )
    # With these settings, 20 steps are enough.
    settings = PairSettings(max_width=2, learning_rate=6e-5, positives_a_step=1)
    plan = Plan(encoder=NLI_ENCODER, settings=settings, steps=20)
    try:
        objective, held_out = fit_tedc(scan, plan, run)
    except MentionaryError as error:
        if os.environ.get("CI") or "Cannot load the encoder" not in str(error):
            raise
        pytest.skip("The encoder needs the network once.")
    finder = calibrated_finder(objective.entailer.live("cpu"), 2, held_out, run)

    unseen = [Document("We stopped rifampin today. Nurses gave him fluoxetine.")]
    [found] = finder.find(unseen, scan.matcher, None)
    assert [mention.text for mention in found] == ["rifampin", "fluoxetine"]
