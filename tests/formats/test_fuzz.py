"""A short run of the fuzzer. `python -m benchmarks.fuzz` is the long one."""

from pathlib import Path
from runpy import run_path

import pytest

from mentionary import Document, Turn
from mentionary.formats.conversation.turns import Conversation

fuzzer = run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz.py"))


@pytest.mark.parametrize("target", fuzzer["TARGETS"])
def test_a_mutated_file_is_read_soundly_or_refused(target, tmp_path):
    outcomes = fuzzer["fuzz"](target, cases=40, seed=0, folder=tmp_path)
    assert outcomes["read"] > 0


def test_the_fuzzer_notices_an_unsound_document(tmp_path, monkeypatch):
    monkeypatch.setattr(
        Conversation, "document", lambda *_, **__: Document("", turns=[Turn(0, 9, [])])
    )
    with pytest.raises(AssertionError, match="an unsound document"):
        fuzzer["fuzz"]("call.vtt", cases=40, seed=0, folder=tmp_path)
