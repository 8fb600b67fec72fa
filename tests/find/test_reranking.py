import math
from pathlib import Path

import mentionary
from mentionary import Document
from mentionary.find.merging import Proposal
from mentionary.find.spans import SpanFinder
from mentionary.text.pairs import Claim
from mentionary.text.words import split_words

FOLDER = Path(__file__).parents[1] / "fixtures/format-1-best"
TEXT = "We called. She took quorazine daily."


def test_a_best_model_of_format_1_opens_and_is_saved_whole(tmp_path):
    mentionary.load(FOLDER).save(tmp_path / "model")
    assert [m.text for m in mentionary.load(tmp_path / "model")(TEXT).mentions] == ["quorazine"]
    assert (tmp_path / "model/judge.onnx").read_bytes() == (FOLDER / "judge.onnx").read_bytes()


def test_the_reranker_is_asked_only_where_the_scorer_is_unsure(monkeypatch):
    finder, words = mentionary.load(FOLDER).model.finder, split_words(TEXT)
    scored = [Proposal(20, 29, "quorazine", "Drug", score) for score in (0.99, 0.5, 0.03)]
    monkeypatch.setattr(SpanFinder, "candidates", lambda *_: [scored])
    pairs = finder.nli.hypotheses.pairs(words.forms[3:], [Claim(2, 3, "Drug")])
    [verdict] = finder.nli.entailment(pairs)
    [reranked] = finder.candidates([Document(TEXT)], [words], 0.02)
    assert [m.score for m in reranked] == [0.99, round(math.sqrt(0.5 * verdict), 4), 0.03]
