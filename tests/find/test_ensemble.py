import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, MentionaryError
from mentionary.find.ensemble import EnsembleFinder
from mentionary.find.merging import Proposal
from mentionary.find.scoring import ScoringFinder
from mentionary.lexicon.matching import Matcher

STORED = Path(__file__).parents[1] / "fixtures/format-3-ensemble"


@dataclass(frozen=True, kw_only=True)
class Scripted(ScoringFinder):
    opinions: dict

    def candidates(self, documents, all_words, least):
        for document in documents:
            spans = []
            for name, (type, score) in self.opinions.items():
                start = document.text.find(name)
                if start >= 0 and score >= least:
                    spans.append(Proposal(start, start + len(name), name, type, score))
            yield spans


def found(texts, *all_opinions, threshold=None):
    shared = {"types": ["Part", "Tool"], "threshold": 0.5}
    members = {
        str(index): Scripted(opinions=opinions, **shared)
        for index, opinions in enumerate(all_opinions)
    }
    matcher = Matcher(Lexicon([Entry("valve", "Part"), Entry("spanner", "Tool")]))
    documents = [Document(text) for text in texts]
    tagged = EnsembleFinder(members=members, **shared).find(documents, matcher, threshold)
    return [[(m.text, m.type, m.score) for m in mentions] for mentions in tagged]


def test_a_span_has_the_mean_score_and_the_type_of_the_surest_member():
    first, second = {"gasket": ("Tool", 0.4)}, {"gasket": ("Part", 0.9)}
    assert found(["the gasket"], first, second) == [[("gasket", "Part", 0.65)]]
    assert found(["the gasket"], second, first) == [[("gasket", "Part", 0.65)]]


def test_a_member_that_lacks_a_span_counts_against_it():
    opinions = {"gasket": ("Part", 0.9)}, {}
    assert found(["the gasket"], *opinions) == [[]]
    assert found(["the gasket"], *opinions, threshold=0.4) == [[("gasket", "Part", 0.45)]]


def test_the_threshold_does_not_change_a_score():
    opinions = {"gasket": ("Part", 0.9)}, {"gasket": ("Part", 0.01)}
    at_zero = found(["the gasket"], *opinions, threshold=0)
    assert at_zero == found(["the gasket"], *opinions, threshold=0.4) != [[]]


def test_documents_stay_apart_and_listed_names_are_found():
    opinions = {"gasket": ("Part", 0.8)}
    assert found(["a valve", "", "a gasket"], opinions, opinions) == [
        [("valve", "Part", 1.0)],
        [],
        [("gasket", "Part", 0.8)],
    ]


def test_every_member_follows_the_list():
    pipeline = mentionary.load(STORED).with_entries([Entry("ward", "Place")])
    ensemble = pipeline.model.finder
    all_types = [finder.types for finder in (ensemble, *ensemble.members.values())]
    assert all_types == [["Drug", "Place"]] * 3


@pytest.mark.parametrize("members", [[], ["absent"], ["threshold"]])
def test_wrong_members_are_reported_as_damage(members, tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "model")
    manifest = json.loads((folder / "mentionary.json").read_text())
    manifest["finder"]["settings"]["members"] = members
    (folder / "mentionary.json").write_text(json.dumps(manifest))
    with pytest.raises(MentionaryError, match="is damaged"):
        mentionary.load(folder)
