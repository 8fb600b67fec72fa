"""A short run of the fuzzer. `python -m benchmarks.fuzz` is the long one."""

from pathlib import Path
from runpy import run_path

import pytest

fuzzer = run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz.py"))


@pytest.mark.parametrize("target", fuzzer["TARGETS"])
def test_a_mutated_file_is_read_soundly_or_refused(target, tmp_path):
    outcomes = fuzzer["fuzz"](target, cases=60, seed=0, folder=tmp_path)
    assert outcomes["read"] > 0
