"""The server under many clients, beside the command on the same BC5CDR test abstracts."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import psutil

import mentionary
from benchmarks.common import arguments, print_table, run
from benchmarks.recognition import SETTINGS, default_model
from benchmarks.serving import serving

MIN_SHARE = 0.7  # of the command's throughput
MAX_GROWTH = 0.05  # of memory, from the second fifth of the run to the last


class Answer(NamedTuple):
    outcome: int | str  # a status, or what went wrong
    seconds: float
    words: int


def command_speed(model: Path, texts: Sequence[str], work: Path) -> tuple[float, list[dict]]:
    """Words a second once the model is loaded, and the records that the server must give too."""
    source = work / "load.jsonl"
    out = work / "load.tagged.jsonl"
    # The time for one text is taken off, so that the command's start does not count against it.
    seconds = []
    for sent in (texts[:1], texts):
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in sent))
        seconds.append(run("tag", source, "--model", model, "--out", out).seconds)
    words = sum(len(text.split()) for text in texts[1:])
    records = [json.loads(line) for line in out.read_bytes().splitlines()]
    return words / (seconds[1] - seconds[0]), records


def client(port: int, records: Iterator[dict], deadline: float) -> list[Answer]:
    """Send one abstract after another, on one connection."""
    answers = []
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while time.perf_counter() < deadline:
            started = time.perf_counter()
            record = next(records)
            try:
                connection.request("POST", "/tag", json.dumps([{"text": record["text"]}]).encode())
                response = connection.getresponse()
                outcome = response.status
                content = response.read()
            except (OSError, HTTPException) as error:
                return [*answers, Answer(type(error).__name__, 0, 0)]
            seconds = time.perf_counter() - started
            if outcome == 200 and json.loads(content)[0]["mentions"] != record["mentions"]:
                outcome = "other mentions"
            answers.append(Answer(outcome, seconds, len(record["text"].split())))
            if outcome == 503:
                time.sleep(int(response.headers["Retry-After"]))
    return answers


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path, help="in place of the one trained on BC5CDR")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    model = options.model or default_model("bc5cdr", options)[0]
    test = mentionary.read_documents(options.data / SETTINGS["bc5cdr"].gold.format("test"))
    alone, expected = command_speed(model, [document.text for document in test], options.work)

    with serving("--model", model) as server, ThreadPoolExecutor(options.clients) as pool:
        records = cycle(expected)
        started = time.perf_counter()
        deadline = started + options.seconds
        clients = [
            pool.submit(client, server.port, records, deadline) for _ in range(options.clients)
        ]
        megabytes = []
        while time.perf_counter() < deadline:
            megabytes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
            time.sleep(0.5)
        answers = [answer for sender in clients for answer in sender.result()]
        elapsed = time.perf_counter() - started

    outcomes = Counter(answer.outcome for answer in answers)
    good = [answer for answer in answers if answer.outcome == 200]
    speed = sum(answer.words for answer in good) / elapsed
    percentiles = quantiles((1000 * answer.seconds for answer in good), n=100)
    fifth = len(megabytes) // 5
    early = median(megabytes[fifth : 2 * fifth])
    late = median(megabytes[-fifth:])
    rows = {
        "Answers": ", ".join(f"{count:,} × {outcome}" for outcome, count in outcomes.items()),
        "Words a second, server / command": f"{speed:,.0f} / {alone:,.0f} ({speed / alone:.0%})",
        "Milliseconds, p50 / p99": f"{percentiles[49]:,.0f} / {percentiles[98]:,.0f}",
        "MB, early / late / peak": f"{early:,.0f} / {late:,.0f} / {max(megabytes):,.0f}",
    }
    print_table([f"{options.clients} clients", f"{options.seconds} seconds"], rows.items())
    bars = {
        "errors": outcomes.keys() <= {200, 503},
        "throughput": speed >= MIN_SHARE * alone,
        "memory": late <= (1 + MAX_GROWTH) * early,
    }
    missed = [name for name, is_met in bars.items() if not is_met]
    if missed:
        raise SystemExit(f"Missed the bar on: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
