import asyncio
import time
from contextlib import ExitStack, closing

import pytest

from mentionary.server import limits

TOKEN = "only-for-this-test"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_page_itself_may_call(server, headers, status):
    """The requests all go to the test's own server. Only their headers differ."""
    for path, body in [("/tag", []), ("/lexicon.tsv", None), ("/page/queue", None)]:
        response = server.ask(path, body, **headers)
        assert response.status == status
        assert "Access-Control-Allow-Origin" not in response.headers
        assert response.headers["X-Frame-Options"] == "DENY"


def test_the_page_needs_the_token_of_its_link_and_the_api_does_not(server):
    routes = [("/page/start", None), ("/page/list.csv", None), ("/page/training/start", {"id": ""})]
    for path, body in routes:
        for wrong in ("", "Bearer ", f"Bearer {server.token[:-1]}"):
            assert server.ask(path, body, Authorization=wrong).status == 401
    assert server.ask("/page/start").status == 200
    assert server.ask("/tag", []).status == server.ask("/lexicon.tsv").status == 200
    right = {"Authorization": f"Bearer {server.token}"}
    assert server.ask("/tag", [], Host="other.example", **right).status == 403


def test_a_token_guards_all_that_tells_of_the_data(start):
    server = start(token=TOKEN)
    for path, body in [("/tag", []), ("/lexicon.tsv", None), ("/page/queue", None)]:
        for wrong in ("", "Bearer", f"Bearer {TOKEN}x", "Bearer ö", f"Basic {TOKEN}"):
            assert server.ask(path, body, Authorization=wrong).status == 401
        right = server.ask(path, body, Authorization=f"Bearer {TOKEN}", Host="ner.example")
        assert right.status == 200
    assert server.ask("/health").content == {"status": "ok"}


def test_what_cannot_be_served_is_refused_before_the_model_loads(invoke, monkeypatch, server):
    def refusal(*words, token=""):
        monkeypatch.setenv("MENTIONARY_TOKEN", token)
        result = invoke("serve", "--model", "missing", *words)
        assert result.returncode == 1
        return result.stderr

    assert "set MENTIONARY_TOKEN" in refusal("--host", "0.0.0.0", "--port", 0)
    assert "16 ASCII characters" in refusal("--port", 0, token="short")
    assert "another --port" in refusal("--port", server.port)


@pytest.mark.parametrize("path", ["/tag", "/page/view?name=a", "/page/undo"])
def test_a_large_body_gets_413_with_or_without_a_length(server, path):
    assert server.ask(path, b" " * (limits.MAX_BODY + 1)).status == 413
    assert server.ask(path, iter([b" " * limits.MAX_BODY, b" "])).status == 413


def test_too_many_records_get_413(server):
    assert server.ask("/tag", [{"text": ""}] * (limits.MAX_RECORDS + 1)).status == 413


def answer_with(status, server):
    for _ in range(200):
        response = server.ask("/tag", [{"text": "a"}])
        if response.status == status:
            return response
        time.sleep(0.05)
    pytest.fail(f"The status is still {response.status}.")


@pytest.mark.parametrize(
    ("clients", "size"),
    [(limits.MAX_REQUESTS, 1), (4, limits.MAX_HELD // 4 - 1)],
    ids=["requests", "bytes"],
)
def test_a_full_server_says_503_and_recovers(server, clients, size):
    with ExitStack() as stack:
        for _ in range(clients):
            unfinished = stack.enter_context(closing(server.connect()))
            unfinished.request("POST", "/tag", b" " * size, {"Content-Length": size + 1})
        time.sleep(0.3)  # or the request below could push one of those out
        assert answer_with(503, server).headers["Retry-After"] == "2"
        assert server.ask("/health").status == 200
    assert answer_with(200, server).content[0]["text"] == "a"


def test_a_body_that_never_ends_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    guard = limits.Limits(lambda scope, receive, send: receive())
    sent = asyncio.Queue()
    scope = {"type": "http", "method": "POST", "headers": []}
    asyncio.run(guard(scope, asyncio.Event().wait, sent.put))
    assert (sent.get_nowait()["status"], guard.requests) == (408, 0)
