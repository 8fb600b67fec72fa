"""Fitting the last stage of `people`."""

import random
from dataclasses import replace

import pytest

from benchmarks.people_data.conversations import read_written
from mentionary import Pipeline
from mentionary.dialogue.people.calibration import neutral_calibration
from mentionary.training.dialogue.people.calibration import (
    CalibrationSettings,
    Decisions,
    fit_calibration,
)
from mentionary.training.dialogue.people.chooser import Choice, fit_chooser
from mentionary.training.dialogue.people.scenes import labelled_scene


def test_a_fitted_chooser_gives_the_frequencies_that_it_saw():
    rng = random.Random(0)
    options = [{"near": 1.0}, {"far": 1.0}, {}]
    picks = rng.choices(range(3), [0.6, 0.3, 0.1], k=500)
    choices = [Choice(options, [option == pick for option in range(3)]) for pick in picks]
    chooser = fit_chooser(choices, penalty=1e-3)
    seen = [picks.count(option) / len(picks) for option in range(3)]
    assert chooser.probabilities(options) == pytest.approx(seen, abs=2e-3)


def test_a_rare_feature_gets_no_weight():
    choices = [Choice.yes_or_no({"bias": 1.0, f"word {n}": 1.0}, n > 0) for n in range(4)]
    assert list(fit_chooser(choices, penalty=1, min_count=2).weights) == ["bias"]


def test_written_conversations_teach_a_generic_you_from_one_that_is_asked(people):
    resolver = replace(people.model.linker, calibration=neutral_calibration())
    genres = []
    for annotated in read_written("calibration"):
        if annotated.document.id in ("seminars-3", "teams-5", "workshops-3"):
            reading = resolver.tagger.read(annotated.document)
            genres.append(Decisions())
            genres[-1].add_people(labelled_scene(annotated, reading, resolver.tagger), resolver, 1)
    linker = replace(resolver, calibration=fit_calibration(genres, CalibrationSettings()))
    pipeline = Pipeline(replace(people.model, linker=linker))
    meeting = (
        "Ines: If you heat it, uh, you get steam, and then you have to wait.\n"
        "Ruth: Mm.\nOmar: Did you try that?\nInes: I did, twice."
    )
    yous = [m for m in pipeline(meeting).mentions if m.text == "you"]
    assert [[entity.name for entity in you.entities] for you in yous] == [[], [], [], ["Ines"]]
