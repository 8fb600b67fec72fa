"""What the benchmarks share: arguments, running the command as a user would, and tables."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import psutil

from mentionary import Lexicon, read_lexicon
from mentionary.document import PERSON

# Linux counts the peak memory of a parent into its child's, so a small process stands in between.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
os.write(int(sys.argv[1]), f"{time.perf_counter() - started} {usage.ru_maxrss}".encode())
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory, in the command's largest process
    with_workers: float = 0  # the peak in all its processes together, if there were several


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, required=True, help="laid out as in docs/benchmarks.md"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("build/benchmarks"), help="models here are used again"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--device", default="cpu", help="where to train, and in some benchmarks to tag"
    )
    return parser


def command(*words: object) -> list[str]:
    return [sys.executable, "-m", "mentionary", *map(str, words)]


def run(*words: object) -> Cost:
    """Run `mentionary`, and measure the whole command and nothing else."""
    together = 0
    with TemporaryFile() as report:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, str(report.fileno()), *command(*words)]
        launcher = psutil.Popen(launch, pass_fds=[report.fileno()])
        while launcher.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = launcher.children(recursive=True)
                if len(processes) > 1:
                    resident = sum(process.memory_info().rss for process in processes)
                    together = max(together, resident)
            time.sleep(0.25)
        if launcher.returncode:
            raise SystemExit(f"Failed: mentionary {' '.join(map(str, words))}")
        report.seek(0)
        seconds, peak = map(float, report.read().split())
    peak_bytes = peak if sys.platform == "darwin" else peak * 2**10
    return Cost(seconds, peak_bytes / 2**20, together / 2**20)


def trained(folder: Path, *words: object) -> Cost:
    """Run a training command unless its model is there already. Returns what it cost."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    receipt = folder.with_name(f"{folder.name}.cost.json")
    if not (folder.exists() and receipt.exists()):
        receipt.write_text(json.dumps(run(*words, "--out", folder, "--overwrite")))
    return Cost(*json.loads(receipt.read_text()))


def evaluate(*words: object) -> dict[str, Any]:
    return json.loads(subprocess.check_output(command("evaluate", *words, "--json")))


def semeval_cast(data: Path) -> Lexicon:
    return read_lexicon(data / "semeval2018/entity_map.txt", type=PERSON)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, ready for the docs."""
    print()
    for row in (header, ["---"] * len(header), *rows):
        cells = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row]
        print("|", " | ".join(cells), "|")
    print(flush=True)
