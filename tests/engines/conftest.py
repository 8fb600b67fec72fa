import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import invoke  # noqa: F401


@pytest.fixture
def model():
    return Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture
def write_notes(write):
    """Write records without ids, which differ in their text and in `meta`."""

    def write_records(name, count, padding=""):
        records = ({"text": f"She took Velmarin {n}.{padding}", "n": n} for n in range(count))
        return write(name, "".join(json.dumps(record) + "\n" for record in records))

    return write_records


@pytest.fixture
def contents():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def start(tmp_path):
    """Start the command without waiting for it."""
    runs = []

    def start_command(*words, **options):
        arguments = [sys.executable, "-m", "mentionary", *map(str, words)]
        options |= {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
        # Where the tests run in the background, the command would inherit an ignored Ctrl-C.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        runs.append(subprocess.Popen(arguments, **options))
        return runs[-1]

    yield start_command
    for run in runs:
        with run:
            run.kill()
