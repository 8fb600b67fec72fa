"""Speed, F1 and memory on the BC5CDR test set: each preset and its peers, by turns."""

import gc
import multiprocessing
import os
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median
from threading import Barrier
from typing import Any, NamedTuple

import mentionary
from benchmarks import peers
from benchmarks.arithmetic import graph_calls, operations_a_token, peak_operations
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, raw_text
from mentionary import Document, Mention
from mentionary.evaluation.finding import score_finding
from mentionary.training.choices import Preset

SPACY, MATCHER, BERT = "spaCy's NER", "spaCy's PhraseMatcher", "`transformers`, BERT-base"
LOOKUP, FAST_ON_ALL = "Lookup", "`fast`, a process a core"


class System(NamedTuple):
    load: Callable[[Any], peers.Tagger]
    source: object
    peer: str = ""
    processes: int = 1
    step: int = 1  # it reads every nth abstract


class Timing(NamedTuple):
    found: list[list[Mention]]
    seconds: float
    megabytes: float
    in_graphs: float  # the share of processor time
    operations: float  # a second, while in graphs


def ours(source: Path) -> peers.Tagger:
    pipeline = mentionary.load(source) if source.is_dir() else mentionary.lookup(source)
    return lambda texts: [document.mentions for document in pipeline.pipe(texts)]


def peak_megabytes() -> float:
    """Of this process alone. `getrusage` would count what its parent held."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def time_process(system: System, texts: Sequence[str], together: Barrier) -> Timing:
    """In a new process, so that no cache has seen the texts. The clock starts after loading."""
    if system.processes > 1:
        os.environ["OMP_NUM_THREADS"] = "1"
    tag = system.load(system.source)
    tag(["A sentence about gouty pain to warm up on."])
    gc.collect()  # of what loading left
    together.wait()
    with graph_calls() as calls:
        started, busy = time.perf_counter(), time.process_time()
        found = tag(texts)
        seconds, busy = time.perf_counter() - started, time.process_time() - busy
    megabytes = peak_megabytes()
    in_graphs = sum(spent for _, _, spent in calls)
    operations = sum(tokens * operations_a_token(graph) for graph, tokens, _ in calls)
    return Timing(found, seconds, megabytes, in_graphs / busy, operations / (in_graphs or 1))


def time_system(system: System, documents: Sequence[Document]) -> Timing:
    texts, count = [document.text for document in documents], system.processes
    shares = [texts[n * len(texts) // count : (n + 1) * len(texts) // count] for n in range(count)]
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(count, spawn) as pool:
        together = manager.Barrier(count)
        parts = list(pool.map(time_process, [system] * count, shares, [together] * count))
    return parts[0]._replace(
        found=[mentions for part in parts for mentions in part.found],
        seconds=max(part.seconds for part in parts),
        megabytes=sum(part.megabytes for part in parts),
    )


def systems(options: Namespace) -> dict[str, System]:
    data, folder = options.data, options.work / f"spacy-{options.seed}"
    if not folder.exists():
        labelled = mentionary.lookup(data / SETTINGS["bc5cdr"].lexicon).pipe(
            raw_text("bc5cdr", data)
        )
        peers.train_spacy(labelled, folder, options.seed)
    mesh = data / SETTINGS["bc5cdr-mesh"].lexicon
    cores, presets = len(os.sched_getaffinity(0)), {}
    for preset in options.presets:
        model = default_model("bc5cdr", options, preset)[0]
        system = presets[f"`{preset}`"] = System(ours, model, SPACY if preset == "fast" else BERT)
        if preset == "fast":  # its time goes to Python, which threads do not share out
            presets[FAST_ON_ALL] = system._replace(processes=cores)
    return {
        MATCHER: System(peers.phrase_matcher, mesh),
        LOOKUP: System(ours, mesh, MATCHER),
        SPACY: System(peers.spacy_ner, folder, processes=cores),
        BERT: System(peers.transformers_ner, "dslim/bert-base-NER", step=16),
        **presets,
    }


def draw(points: dict[str, tuple[float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    for title, point in points.items():
        colour, marker = ("#777", "s") if title in (SPACY, MATCHER) else ("#1f5fa8", "o")
        axes.scatter(*point, color=colour, marker=marker)
        axes.annotate(title.strip("`"), point, (0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Words a second", ylabel="F1 on BC5CDR")
    axes.margins(0.15)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--presets", nargs="*", choices=list(Preset), default=list(Preset))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    gold = list(mentionary.read_documents(options.data / SETTINGS["bc5cdr"].gold.format("test")))
    chosen = systems(options)
    turns = [
        {title: time_system(system, gold[:: system.step]) for title, system in chosen.items()}
        for _ in range(options.repeats)
    ]
    peak, speeds, points, rows = peak_operations(), {}, {}, []
    for title, system in chosen.items():
        read, last = gold[:: system.step], turns[-1][title]
        words = sum(len(document.text.split()) for document in read)
        speed = speeds[title] = words / median(turn[title].seconds for turn in turns)
        pairs = [(d, replace(d, mentions=found)) for d, found in zip(read, last.found, strict=True)]
        f1 = score_finding(pairs)["overall"]["f1"]
        if f1 and title != FAST_ON_ALL:
            points[title] = speed, f1
        ratio = f"{speed / speeds[system.peer]:.2f}× {system.peer}" if system.peer else ""
        shares = [f"{s:.0%}" if s else "" for s in (last.in_graphs, last.operations / peak)]
        rows.append([title, f"{speed:,.0f}", ratio, f1 or "", f"{last.megabytes:,.0f}", *shares])
    header = ["Words a second", "Beside its peer", "F1", "Peak MB", "Time in ONNX", "Of the peak"]
    print_table(["", *header], rows)
    print(f"The peak is {peak / 1e9:,.0f} billion int8 operations a second on one core.")
    draw(points, options.work / "speed.png")


if __name__ == "__main__":
    main()
