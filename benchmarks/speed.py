"""Speed, F1 and memory of one plain `pipe` call: each model and its peer, by turns."""

import gc
import multiprocessing
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import mentionary
from benchmarks import peers
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, gold_file, raw_text
from mentionary import Document, Mention
from mentionary.evaluation.finding import score_finding
from mentionary.training.choices import Preset
from mentionary.utils.cores import usable_cores
from mentionary.utils.onnx import Graph

SPACY = "spaCy's NER"
MATCHER = "spaCy's PhraseMatcher"
BERT = "`transformers`, BERT-base"
PARTS = ["lookup", *Preset, "people"]
BERT_READS_EVERY = 16  # abstracts, since it takes minutes for them all


class System(NamedTuple):
    """A row of the table.

    Attributes:
        load: Makes the function that tags.
        documents: What it tags.
        peer: The title of the row that its speed is compared with.
        is_scored: Whether its mentions are scored against those of the documents.
        is_on_one_core: Whether it runs on one core, and is credited with that speed on each.
    """

    load: Callable[[], peers.Tagger]
    documents: Sequence[Document]
    peer: str = ""
    is_scored: bool = True
    is_on_one_core: bool = False


class Timing(NamedTuple):
    """One turn of a system.

    Attributes:
        found: The mentions of each document.
        speed: In words a second.
        megabytes: The peak of resident memory.
        cores: How many were busy, on average.
        graph_share: The share of the processor's time that went to ONNX graphs.
    """

    found: list[list[Mention]]
    speed: float
    megabytes: float
    cores: float
    graph_share: float


def ours(
    source: Path | str, device: str = "cpu", *, assertions: bool = False, people: bool = False
) -> peers.Tagger:
    """Tag with lookup if `source` is a lexicon's file, and otherwise with the model that it is."""
    pipeline = mentionary.lookup(source) if Path(source).is_file() else mentionary.load(source)
    if people:
        pipeline = pipeline.with_people()
    pipeline = pipeline.with_device(device)

    def tag(texts: Sequence[str]) -> list[list[Mention]]:
        return [document.mentions for document in pipeline.pipe(texts, assertions=assertions)]

    return tag


def peak_megabytes() -> float:
    """The peak memory of this process alone. `getrusage` would count what its parent held."""
    status = Path("/proc/self/status").read_text()
    kilobytes = status.partition("VmHWM:")[2].split()[0]
    return int(kilobytes) / 1024


@contextmanager
def timing_graphs() -> Iterator[list[float]]:
    """Record the processor seconds of each call of a graph within the block."""
    seconds = []
    call = Graph.__call__

    def timed(graph: Graph, inputs: dict) -> list:
        started = time.thread_time()
        outputs = call(graph, inputs)
        seconds.append(time.thread_time() - started)
        return outputs

    with patch.object(Graph, "__call__", timed):
        yield seconds


def time_here(system: System) -> Timing:
    """Time a system from after its loading to its last mention."""
    tag = system.load()
    texts = [as_text(document) for document in system.documents]
    tag(["Ines: A sentence about gouty pain to warm up on."])
    gc.collect()  # what loading left

    with timing_graphs() as graph_seconds:
        clock_start = time.perf_counter()
        processor_start = time.process_time()
        found = tag(texts)
        seconds = time.perf_counter() - clock_start
        processor_seconds = time.process_time() - processor_start
    megabytes = peak_megabytes()

    words = sum(len(document.text.split()) for document in system.documents)
    return Timing(
        found,
        speed=words / seconds,
        megabytes=megabytes,
        cores=processor_seconds / seconds,
        graph_share=sum(graph_seconds) / processor_seconds,
    )


def time_system(system: System) -> Timing:
    """Time a system in a new process, so that no cache has seen the texts."""
    limit = {"OMP_NUM_THREADS": "1"} if system.is_on_one_core else {}
    spawn = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, limit), ProcessPoolExecutor(1, spawn) as pool:
        timing = pool.submit(time_here, system).result()
    if system.is_on_one_core:
        return timing._replace(speed=timing.speed * usable_cores())
    return timing


def as_text(document: Document) -> str:
    """A conversation as a transcript, and any other document as it is."""
    lines = []
    for turn in document.turns:
        lines.append(f"{' & '.join(turn.speakers)}: {document.text[turn.start : turn.end]}")
    return "\n".join(lines) or document.text


def add_model_flag(parser: ArgumentParser) -> None:
    """Let a benchmark take models that are trained already."""
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="PRESET=DIR",
        help="a model of BC5CDR, in place of one that is trained here. May repeat",
    )


def model_of(preset: str, options: Namespace) -> Path:
    """The preset's model of BC5CDR: from `--model`, or else trained with default flags."""
    given = dict(value.split("=", 1) for value in options.model)
    if preset in given:
        return Path(given[preset])
    folder, _ = default_model("bc5cdr", options, preset)
    return folder


def systems(options: Namespace) -> dict[str, System]:
    """The rows that `--parts` asks for, by their titles."""
    abstracts = gold_file("bc5cdr", options.data, options.split)
    device = "cuda" if options.device == "cuda" else "cpu"
    chosen = {}
    if "lookup" in options.parts:
        mesh = options.data / SETTINGS["bc5cdr-mesh"].lexicon
        chosen[MATCHER] = System(partial(peers.phrase_matcher, mesh), abstracts)
        chosen["Lookup"] = System(partial(ours, mesh), abstracts, MATCHER)

    for preset in Preset:
        if preset not in options.parts:
            continue
        if preset is Preset.FAST:
            peer = SPACY
            spacy = partial(peers.spacy_ner, spacy_model(options))
            chosen[peer] = System(spacy, abstracts, is_on_one_core=True)
        else:
            peer = BERT
            bert = partial(peers.transformers_ner, "dslim/bert-base-NER", device)
            chosen[peer] = System(bert, abstracts[::BERT_READS_EVERY], is_scored=False)
        # The peers judge no assertions, so the row that is compared with them has none.
        load = partial(ours, model_of(preset, options), device)
        chosen[f"`{preset}`"] = System(load, abstracts, peer)
        with_assertions = partial(load, assertions=True)
        chosen[f"`{preset}`, with assertions"] = System(with_assertions, abstracts, is_scored=False)

    if "people" in options.parts:
        scenes = list(mentionary.read_documents(options.data / "semeval2018/test.conll"))[::2]
        alone = partial(ours, "people", device, assertions=True)
        both = partial(ours, model_of(Preset.FAST, options), device, assertions=True, people=True)
        chosen["`people`, default flags"] = System(alone, scenes, is_scored=False)
        chosen["`fast` with `--people`, default flags"] = System(both, scenes, is_scored=False)
    return chosen


def spacy_model(options: Namespace) -> Path:
    """spaCy's NER, trained on what lookup finds in the training text."""
    folder = options.work / f"spacy-{options.seed}"
    if not folder.exists():
        lookup = mentionary.lookup(options.data / SETTINGS["bc5cdr"].lexicon)
        labelled = lookup.pipe(raw_text("bc5cdr", options.data), assertions=False)
        peers.train_spacy(labelled, folder, options.seed)
    return folder


def f1(system: System, timing: Timing) -> float:
    pairs = []
    for gold, mentions in zip(system.documents, timing.found, strict=True):
        pairs.append((gold, replace(gold, mentions=mentions)))
    return score_finding(pairs)["overall"]["f1"]


def print_timings(chosen: dict[str, System], timings: dict[str, list[Timing]]) -> None:
    """Print each system's median speed, and the other figures of its last turn."""
    speeds = {title: median(turn.speed for turn in timings[title]) for title in chosen}
    rows = []
    for title, system in chosen.items():
        last = timings[title][-1]
        row = [title, f"{speeds[title]:,.0f}"]
        row.append(
            f"{speeds[title] / speeds[system.peer]:.2f}× {system.peer}" if system.peer else ""
        )
        row.append(f"{f1(system, last):.1f}" if system.is_scored else "")
        row += [f"{last.megabytes:,.0f}", f"{last.cores:.2f}"]
        row.append(f"{last.graph_share:.0%}" if last.graph_share else "")
        rows.append(row)
    header = ["", "Words a second", "Beside its peer", "F1", "Peak MB", "Busy cores"]
    print_table([*header, "Time in ONNX"], rows)
    if SPACY in chosen:
        print(f"{SPACY} ran on one core, and its speed is multiplied by {usable_cores()}.")


def main() -> None:
    parser = arguments(__doc__)
    all_but_best = [part for part in PARTS if part != Preset.BEST]
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=all_but_best)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--repeats", type=int, default=3)
    add_model_flag(parser)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    chosen = systems(options)
    os.environ.pop("OMP_NUM_THREADS", None)  # it may have been set for training

    timings: dict[str, list[Timing]] = {title: [] for title in chosen}
    for _ in range(options.repeats):
        for title, system in chosen.items():
            timings[title].append(time_system(system))
    print_timings(chosen, timings)


if __name__ == "__main__":
    main()
