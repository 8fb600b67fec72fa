import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

import mentionary
from mentionary import Document, MentionaryError
from mentionary.utils import workers
from mentionary.utils.workers import spread
from tests.work import where, where_or_die

MODEL = Path(__file__).parents[1] / "fixtures/format-2"


@pytest.fixture
def eager(monkeypatch):
    """Each item seems to spend a minute in Python, so two workers start after the first."""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(time, "thread_time", count(step=60).__next__)
    monkeypatch.setattr(time, "process_time", count(step=60).__next__)
    monkeypatch.setattr(workers, "room_for_copies", lambda: 8)


def running_workers():
    return [child for child in psutil.Process().children() if "LokyProcess" in str(child.cmdline())]


def test_a_long_input_moves_to_workers_and_keeps_its_order(eager, caplog):
    items, processes = zip(*spread(where, range(9)), strict=True)
    assert items == tuple(range(9))
    assert processes[0] == os.getpid()
    assert os.getpid() not in processes[1:]
    assert caplog.messages == [f"Item {item}" for item in items]


def test_work_that_threads_share_well_stays_here(eager, monkeypatch):
    monkeypatch.setattr(time, "process_time", count(step=600).__next__)
    assert {process for _, process in spread(where, range(9))} == {os.getpid()}


def test_a_short_input_stays_here(eager):
    assert {process for _, process in spread(where, range(4))} == {os.getpid()}


def test_with_one_worker_a_long_input_stays_here(eager):
    assert {process for _, process in spread(where, range(9), workers=1)} == {os.getpid()}


def test_a_caller_s_own_worker_starts_no_more(eager, monkeypatch):
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    assert {process for _, process in spread(where, range(9))} == {os.getpid()}


@pytest.mark.parametrize("work", [partial(where_or_die, os.getpid()), lambda item: where(item)])
def test_work_comes_back_if_a_worker_dies_or_it_does_not_pickle(eager, work):
    assert [item for item, _ in spread(work, range(9))] == list(range(9))
    assert running_workers() == []


def test_an_endless_input_is_read_only_a_little_ahead_and_closing_ends_the_workers(eager):
    items = count()
    results = spread(where, items)
    assert len(list(islice(results, 6))) == 6
    assert running_workers()
    results.close()
    assert next(items) <= 10
    assert running_workers() == []


def test_workers_give_the_same_documents_up_to_a_bad_text():
    pipeline, meta = mentionary.load(MODEL), {"open": lambda: "does not pickle"}
    documents = [Document(f"She took Velmarin {n}.", meta=meta) for n in range(20)]
    expected = list(pipeline.pipe(documents))
    tagged = pipeline.pipe([*documents, None], workers=2)
    found = list(islice(tagged, 20))
    assert running_workers()
    assert found == expected
    assert all(document.meta is meta for document in found)
    with pytest.raises(MentionaryError, match="Text 21"):
        next(tagged)


def test_a_script_needs_no_main_guard_and_may_stop_early(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import mentionary, multiprocessing\n"
        "tagged = mentionary.lookup(['valve']).pipe(['valve'] * 20, assertions=False, workers=2)\n"
        "print(len([next(tagged) for _ in range(6)]), len(multiprocessing.active_children()))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, timeout=120)
    assert (run.stdout, run.stderr) == (b"6 2\n", b"")


def test_a_worker_ignores_ctrl_c_from_its_first_moment():
    script = "from mentionary.utils.workers import spread; print(*spread(str, [1, 2], 2))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = psutil.Popen([sys.executable, "-c", script], **pipes)
    starting = []
    while not starting and process.poll() is None:
        time.sleep(0.005)
        starting = [child for child in process.children() if "LokyProcess" in str(child.cmdline())]
    starting[0].send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == (b"1 2\n", b"")
