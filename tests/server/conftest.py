"""Real servers, each on a free port of loopback, and headless Chromium from the PATH."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import mentionary
from mentionary import Entry, Lexicon
from mentionary.review.decisions import DecisionFile
from mentionary.review.queue import Review
from mentionary.server.access import Token
from mentionary.server.app import create_app
from mentionary.server.listening import listen
from mentionary.server.results import Results
from tests.commands import invoke  # noqa: F401

MODEL = Path(__file__).parents[1] / "fixtures/format-1"
WARD = Lexicon(
    [
        Entry("atorvastatin", "Drug", "D1", ("Lipitor",)),
        Entry("aspirin", "Drug", "D2"),
        Entry("delirium", "Condition", "C1"),
    ]
)
LINK = re.compile(r"http://127\.0\.0\.1:(?P<port>\d+)/(?:\?token=(?P<token>\S+))?")
PATIENCE = 90_000  # milliseconds
expect.set_options(timeout=PATIENCE)


class Server:
    port: int
    token: str

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/?token={self.token}"

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def ask(self, path, body=None, **headers):
        """A GET, or with a body a POST. The response has its `content`, parsed if it is JSON."""
        if path.startswith("/page/"):
            headers.setdefault("Authorization", f"Bearer {self.token}")
        if isinstance(body, list | dict):
            body = json.dumps(body)
            headers["Content-Type"] = "application/json"
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            is_json = response.headers["Content-Type"] == "application/json"
            response.content = json.load(response) if is_json else response.read().decode()
        return response


class InThread(Server):
    """A server in this process, which starts at once and can be patched."""

    def __init__(self, pipeline, decisions, *, documents=(), questions=(), token="", port=0):
        start = None
        if documents:
            start = Results("start")
            assert len(list(start.keep(documents, pipeline))) == len(documents)
        self.review = Review(pipeline, DecisionFile(decisions), questions)
        chosen = Token.choose(token)
        config = uvicorn.Config(create_app(self.review, chosen, start), log_config=None, ws="none")
        listener = listen("127.0.0.1", port, token)
        listener.listen()
        self.port = listener.getsockname()[1]
        self.token = chosen.secret
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=([listener],))
        self._thread.start()

    def stop(self):
        """Tell the server to end. It then takes a few tenths of a second, mostly asleep."""
        self._server.should_exit = True

    def close(self):
        self.stop()
        self._thread.join()


class Process(Server):
    """`mentionary serve`, as a user starts it."""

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
        while not LINK.search(said):
            line = self.process.stderr.readline()
            assert line, said
            said += line
        link = LINK.search(said)
        self.port = int(link["port"])
        self.token = link["token"] or token

    def close(self):
        self.process.terminate()
        assert "Traceback" not in self.process.communicate(timeout=60)[1]


@pytest.fixture(scope="session")
def tiny_model():
    return MODEL


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with closing(Process(tmp_path_factory.mktemp("server"), "--model", MODEL)) as running:
        yield running


@pytest.fixture
def serve(tmp_path):
    """Start `mentionary serve` with these words, in a process of its own."""
    with ExitStack() as stack:

        def serve_one(*words, **options):
            running = Process(tmp_path, *words, **options)
            stack.callback(running.close)
            return running

        yield serve_one


@pytest.fixture
def start(tmp_path):
    """Start a server in this process, by default with plain lookup over a short list."""
    with ExitStack() as stack:

        def start_one(pipeline=None, **options):
            pipeline = pipeline or mentionary.lookup(WARD)
            running = InThread(pipeline, tmp_path / "decisions.json", **options)
            stack.callback(running.stop)
            return running

        yield start_one


@pytest.fixture(scope="module")
def browser():
    """Chromium. It ends with the module, since `asyncio.run` fails while Playwright is running."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    path = path or shutil.which("google-chrome")
    if path is None and os.environ.get("CI"):
        pytest.fail("Install Chromium.")
    if path is None:
        pytest.skip("Install Chromium.")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        # Without a GPU, drawing directly is cheaper than emulating one.
        yield playwright.chromium.launch(executable_path=path, args=[offline, "--disable-gpu"])


class Window:
    """A browser window that tests share, since a new one costs twice as much as a new tab.

    Each server has a port of its own, so the tabs of different tests share no storage.

    Attributes:
        problems: Each error that a tab threw, breach of its policy, and request for outside assets.
    """

    def __init__(self, browser):
        self.problems = []
        self.context = browser.new_context()
        self.context.set_default_timeout(PATIENCE)
        self.context.on("weberror", lambda error: self.problems.append(error.error))
        self.context.on("console", self._check_console)
        self.context.on("request", self._check_request)
        self._blank_tab = self.context.new_page()  # which keeps the window open

    def close_tabs(self):
        for tab in self.context.pages:
            if tab is not self._blank_tab:
                tab.close()

    def _check_console(self, line):
        if "Security Policy" in line.text:
            self.problems.append(line.text)

    def _check_request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            self.problems.append(request.url)


@pytest.fixture(scope="module")
def window(browser):
    return Window(browser)


@pytest.fixture
def page(window):
    """A new tab, which must cause none of the window's `problems`."""
    window.problems.clear()
    yield window.context.new_page()
    window.close_tabs()
    assert window.problems == []
