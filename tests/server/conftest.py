"""Real servers, each on a free port of loopback."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

MODEL = Path(__file__).parents[1] / "fixtures/format-1"


class Server:
    def __init__(self, folder, *words, token=""):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "mentionary", "serve", "--port", "0", *map(str, words)],
            cwd=folder,
            env=os.environ | {"MENTIONARY_TOKEN": token},
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        said = ""
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)/", said)):
            said += (line := self.process.stderr.readline())
            assert line, said
        self.url, self.port = found[0], int(found[1])

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def ask(self, path, body=None, **headers):
        """A GET, or with a body a POST. The response has its `content`, parsed if it is JSON."""
        if isinstance(body, list | dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            is_json = response.headers["Content-Type"] == "application/json"
            response.content = json.load(response) if is_json else response.read().decode()
        return response

    def close(self):
        self.process.terminate()
        assert "Traceback" not in self.process.communicate(timeout=60)[1]


@pytest.fixture(scope="session")
def tiny_model():
    return MODEL


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("server"), "--model", MODEL)) as running:
        yield running


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *words, **own: stack.enter_context(closing(Server(tmp_path, *words, **own)))
