import logging
import signal
import sys
from contextlib import ExitStack
from subprocess import CompletedProcess
from tempfile import TemporaryFile

import pytest

from mentionary.cli import main


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """Run the command in this process, which saves the second that `command` takes to start."""

    def run(*words, input=""):
        with ExitStack() as stack:
            patch = stack.enter_context(monkeypatch.context())
            for name in ("stdin", "stdout", "stderr"):
                patch.setattr(sys, name, stack.enter_context(TemporaryFile("w+", encoding="utf-8")))
            sys.stdin.write(input)
            sys.stdin.seek(0)
            patch.setattr(sys, "argv", ["mentionary", *map(str, words)])
            patch.setattr(signal, "signal", lambda *_: None)
            patch.setattr(logging.getLogger("mentionary"), "handlers", [])
            patch.chdir(tmp_path)
            with pytest.raises(SystemExit) as stop:
                main()
            sys.stdout.seek(0)
            sys.stderr.seek(0)
            return CompletedProcess(words, stop.value.code, sys.stdout.read(), sys.stderr.read())

    return run
