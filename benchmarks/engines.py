"""Ray beside the local engine, on loopback: the same output, killed runs, overhead and cost."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import mentionary
from benchmarks.common import arguments, command, print_table
from benchmarks.killing import finished_chunks, kill_run, kill_worker, wait_for_chunks
from benchmarks.recognition import SETTINGS, default_model
from mentionary import Document

ABSTRACTS = 35_000_000
ENGINES = ("local", "ray")
SHARD = 250  # abstracts: about the text that the command takes at once by itself
SMALL_SHARD = 50  # so that a short run has a middle to be killed in


class Outcome(NamedTuple):
    seconds: float
    records: list[bytes]
    resumed: int


def start(words: Sequence[object], out: Path, engine: str) -> subprocess.Popen:
    whole = command("tag", *words, "--out", out, "--engine", engine)
    return subprocess.Popen(whole, stderr=subprocess.PIPE, text=True)


def tag(words: Sequence[object], out: Path, engine: str, *, lose_worker: bool = False) -> Outcome:
    started = perf_counter()
    with start(words, out, engine) as run:
        if lose_worker:
            wait_for_chunks(run, out)
            kill_worker(run)
        said = run.communicate()[1]
    seconds = perf_counter() - started
    if run.returncode:
        raise SystemExit(said)
    records = []
    for shard in sorted(out.iterdir()):
        records += shard.read_bytes().splitlines()
    note = re.search(r"Resumed: \D*([\d,]+)", said)
    resumed = int(note[1].replace(",", "")) if note else 0
    return Outcome(seconds, records, resumed)


def kill_midway(words: Sequence[object], out: Path, engine: str) -> int:
    """Start a run and kill it. Returns how many documents it had finished."""
    with start(words, out, engine) as run:
        wait_for_chunks(run, out, 2)
        kill_run(run)
    return SMALL_SHARD * len(finished_chunks(out))


def print_cost(whole: dict[str, Outcome], one: dict[str, Outcome], price: float) -> None:
    """A run on one abstract is all start-up. What a whole run takes beyond it is tagging."""
    cores = len(os.sched_getaffinity(0))
    count = len(whole["local"].records)

    def seconds_an_abstract(engine: str) -> float:
        return (whole[engine].seconds - one[engine].seconds) / (count - 1)

    rows = []
    for engine in ENGINES:
        seconds = seconds_an_abstract(engine)
        overhead = seconds / seconds_an_abstract("local") - 1
        core_hours = ABSTRACTS * seconds * cores / 3600
        row = [engine, one[engine].seconds, whole[engine].seconds, 1 / seconds, f"{overhead:+.0%}"]
        rows.append([*row, f"{core_hours:,.0f}", f"${core_hours * price:,.0f}"])
    header = [f"Engine, {cores} cores", "Start-up, s", f"{count:,} abstracts, s", "Abstracts/s"]
    header += ["Overhead", f"Core-hours for {ABSTRACTS:,}", f"At ${price} a core-hour"]
    print_table(header, rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", help="in place of the default model of BC5CDR")
    parser.add_argument("--price", type=float, default=0.04, help="dollars a core-hour")
    options = parser.parse_args()
    model = options.model or default_model("bc5cdr", options)[0]
    paths = (options.data / SETTINGS["bc5cdr"].gold.format(name) for name in ("test", "dev"))
    abstracts = [Document(d.text, id=d.id) for d in mentionary.read_documents(*paths)]
    with TemporaryDirectory() as folder:
        work = Path(folder)

        def first(count: int, shard: int) -> list[object]:
            """The command's arguments for tagging the first abstracts, in shards of a size."""
            mentionary.write_documents(abstracts[:count], work / f"{count}.jsonl")
            return [work / f"{count}.jsonl", "--model", model, "--shard-size", shard]

        one = {}
        whole = {}
        for engine in ENGINES:
            one[engine] = tag(first(1, SHARD), work / f"{engine}-one", engine)
            whole[engine] = tag(first(len(abstracts), SHARD), work / f"{engine}-whole", engine)
        expected = whole["local"].records[: 6 * SMALL_SHARD]
        some = first(len(expected), SMALL_SHARD)
        lost = tag(some, work / "lost", "ray", lose_worker=True)
        checks = {
            "Ray gives the local engine's records": whole["ray"].records == whole["local"].records,
            "A worker is killed: every document comes out once": lost.records == expected,
        }
        for engine in ENGINES:
            finished = kill_midway(some, work / engine, engine)
            again = tag(some, work / engine, engine)
            title = f"`{engine}` is killed: it resumes after {finished} of {len(expected)}"
            checks[title] = (again.resumed, again.records) == (finished, expected)
    print_cost(whole, one, options.price)
    print_table(["Bar", "Met"], [[title, "yes" if met else "NO"] for title, met in checks.items()])
    if not all(checks.values()):
        raise SystemExit("The bar is missed.")


if __name__ == "__main__":
    main()
