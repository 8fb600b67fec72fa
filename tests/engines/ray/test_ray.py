"""A real Ray, on loopback."""

import ast
import importlib.util
import ipaddress
import os
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest
from onnxruntime import get_available_providers

from benchmarks.killing import finished_chunks, kill_run, kill_worker, wait_for_chunks
from mentionary import MentionaryError
from mentionary.engines.ray.engine import allocate
from mentionary.engines.ray.session import LOOPBACK, STARTS_DASHBOARD, without_dashboard

PADDING = " The ward was quiet today." * 100
# A head without cores, as clusters have, and a second node, which only claims to have a GPU.
CLUSTER = """
import sys
from ray.cluster_utils import Cluster
from mentionary.engines.ray.session import NO_ACCELERATORS, without_dashboard

cluster = Cluster()
with without_dashboard():
    for count in (0, 1):
        cluster.add_node(
            num_cpus=count, num_gpus=count, resources=NO_ACCELERATORS, include_dashboard=False
        )
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


def addresses(processes):
    ends = [end for p in processes for c in p.net_connections() for end in (c.laddr, c.raddr)]
    return {ipaddress.ip_address(end.ip.removeprefix("::ffff:")) for end in ends if end}


@pytest.fixture(scope="module", autouse=True)
def _the_patch_still_holds():
    """No Ray is started here unless its source shows that the dashboard cannot start with it."""
    folder = Path(importlib.util.find_spec("ray").origin).parent
    callers = {
        ast.unparse(call.func): f"ray._private.{path.stem}.{holder.name}.{method.name}"
        for path in folder.glob("_private/*.py")
        if "start_api_server" in (source := path.read_text("utf-8"))
        for holder in ast.parse(source).body
        if isinstance(holder, ast.ClassDef | ast.FunctionDef)
        for method in (holder.body if isinstance(holder, ast.ClassDef) else [holder])
        for call in ast.walk(method)
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("start_api_server")
    }
    assert callers == {
        "self.start_api_server": "ray._private.node.Node.start_head_processes",
        "ray._private.services.start_api_server": STARTS_DASHBOARD,
    }, "Ray now starts its dashboard in another way. Mend `without_dashboard`."


@pytest.fixture(scope="module")
def address():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], env=os.environ | LOOPBACK, **pipes) as p:
        yield p.stdout.readline().strip()


@pytest.fixture
def cluster(address, monkeypatch):
    """The flags that join it."""
    for name, value in LOOPBACK.items():
        monkeypatch.setenv(name, value)
    return ["--engine", "ray", "--ray-address", address]


def test_a_ray_that_cannot_be_patched_is_refused(monkeypatch):
    monkeypatch.setattr("mentionary.engines.ray.session.STARTS_DASHBOARD", "json.JSONDecoder.gone")
    with pytest.raises(MentionaryError, match="cannot be kept from calling outside"):
        without_dashboard()


def test_a_worker_and_then_the_run_are_killed(
    invoke, start, write_notes, model, contents, tmp_path
):
    words = ["tag", write_notes("in.jsonl", 240, PADDING), "--model", model, "--shard-size", 8]
    invoke(*words, "--out", "local")
    out = tmp_path / "ray"
    words += ["--out", out]

    run = start(*words, "--engine", "ray", "--workers", 1, stdout=subprocess.PIPE)
    wait_for_chunks(run, out)
    kill_worker(run)
    wait_for_chunks(run, out, len(finished_chunks(out)) + 2)  # so the only worker was replaced
    processes = psutil.Process(run.pid).children(recursive=True)
    assert {address.is_loopback for address in addresses(processes)} == {True}
    assert not any("dashboard.py" in word for p in processes for word in p.cmdline())
    assert kill_run(run) == []
    assert run.stdout.read() == ""
    assert not out.exists()

    finished = 8 * len(finished_chunks(out))
    said = invoke(*words).stderr.splitlines()
    assert f"Resumed: an earlier run had tagged {finished} documents." in said
    assert said[-1] == f"Tagged 240 documents: 240 mentions, in {out}."
    assert contents(out) == contents(tmp_path / "local")


def test_parquet_shards_on_a_cluster(command, invoke, cluster, contents, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        texts = [f"Ines met Tomas, and she left {name}{n}." for n in range(3)]
        pd.DataFrame({"text": texts, "site": name}).to_parquet(tmp_path / f"in/{name}.parquet")
    words = ["tag", "in", "--model", "people", "--shard-size", 2, "--out-format", "parquet"]
    invoke(*words, "--out", "local")
    assert "has no speakers" in command(*words, "--out", "ray", *cluster).stderr
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")
    assert set(pd.read_parquet(tmp_path / "ray")["site"]) == {"a", "b"}


@pytest.mark.skipif("CUDAExecutionProvider" in get_available_providers(), reason="it may work")
def test_a_worker_s_error_is_a_message(command, cluster, write_notes, model):
    source = write_notes("in.jsonl", 1)
    result = command("tag", source, "--model", model, "--device", "cuda", *cluster)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Error: The device cuda needs an NVIDIA GPU" in result.stderr


@pytest.mark.parametrize(
    ("device", "workers", "expected"),
    [("cpu", None, (8, 0)), ("cuda", None, (2, 1)), ("cuda", 1, (1, 1)), ("cuda", 3, (3, 0.5))],
)
def test_workers_ask_for_shares_of_gpus_that_fit_the_cluster(device, workers, expected):
    assert allocate({"CPU": 8.0, "GPU": 2.0}, device, workers) == expected


def test_a_cluster_without_a_gpu_is_refused():
    with pytest.raises(MentionaryError, match="Ray has none"):
        allocate({"CPU": 8.0}, "cuda", None)


def test_an_address_where_nothing_listens_is_refused(invoke):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = invoke("tag", "-", "--engine", "ray", "--ray-address", address, input="")
    assert (result.returncode, f"No Ray answers at {address}" in result.stderr) == (1, True)
