import signal
import subprocess

import psutil
import pytest

from benchmarks.killing import kill_run, wait_for_chunks

REST = "She took Velmarin again."


@pytest.fixture
def words(write_notes, model):
    """A run that waits for standard input, and so cannot end too soon."""
    return ["tag", write_notes("in.jsonl", 24), "-", "--model", model, "--shard-size", 4]


def test_workers_end_with_a_killed_run_and_it_resumes(invoke, start, words, contents, tmp_path):
    run = start(*words, "--out", "two", "--workers", 2, stdin=subprocess.PIPE)
    wait_for_chunks(run, tmp_path / "two")
    assert kill_run(run) == []
    assert "Resumed" in invoke(*words, "--out", "two", "--workers", 2, input=REST).stderr
    invoke(*words, "--out", "one", input=REST)
    assert contents(tmp_path / "two") == contents(tmp_path / "one")


@pytest.mark.parametrize(
    ("sent", "message"), [(signal.SIGKILL, "A worker died"), (signal.SIGINT, "again to resume")]
)
def test_a_lost_worker_or_ctrl_c_ends_in_a_message(start, words, tmp_path, sent, message):
    run = start(*words, "--out", "two", "--workers", 2, stdin=subprocess.PIPE)
    wait_for_chunks(run, tmp_path / "two")
    parent = psutil.Process(run.pid)
    workers = [child for child in parent.children() if "LokyProcess" in " ".join(child.cmdline())]
    assert len(workers) == 2
    for process in workers if sent == signal.SIGKILL else [parent, *workers]:
        process.send_signal(sent)
    _, said = run.communicate(REST)
    assert run.returncode != 0
    assert message in said
    assert "Traceback" not in said


def test_a_worker_s_error_is_a_message(invoke, words):
    result = invoke(*words, "--out", "two", "--workers", 2, "--given-mentions", input=REST)
    assert (result.returncode, "has no mentions to link" in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr
