"""The cost of the tables at ten times the documents, and of a frame beside the command.

The input is seeded work orders. Assertions are off, so that tagging hides no cost of a table.
"""

import argparse
import os
import random
import subprocess
import sys
from contextlib import chdir
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.common import command, print_table

PARTS = [
    f"{place} {part}" for place in ("front", "rear", "oil") for part in ("pump", "seal", "fan")
]
FAULTS = ["leak", "crack", "noise", "rust"]
TABLES = {
    "counts": ["--out-format", "counts", "--out", "o.csv"],
    "by site and month": ["--by", "site", "--by", "day:month", "--out", "o.csv"],
    "pairs": ["--out-format", "pairs", "--out", "o.csv"],
    "mentions": ["--out", "o.csv"],
    "workbook": ["--out", "o.xlsx"],
}
ENGINES = {"2 workers": ["--workers", 2], "Ray": ["--engine", "ray", "--workers", 1]}
FRAME_JOB = """
import mentionary, pandas as pd
frame = pd.read_csv("orders.csv")
tagged = mentionary.lookup("list.csv").pipe(frame, assertions=False)
print(len(pd.DataFrame(mentionary.mentions(tagged))), "mentions in the frame")
"""


def write_input(size: int, seed: int) -> None:
    rng = random.Random(seed)
    names = [(part, "Part", part.split()[1]) for part in PARTS]
    names += [(fault, "Fault", "") for fault in FAULTS]
    pd.DataFrame(names, columns=["name", "type", "parent"]).to_csv("list.csv", index=False)
    orders = [
        {
            "id": number,
            "day": date(2024, 1, 1) + timedelta(rng.randrange(730)),
            "site": rng.choice("ABCDE"),
            "text": f"Order {number}: the {rng.choice(PARTS)} has a {rng.choice(FAULTS)}. Call us.",
        }
        for number in range(size)
    ]
    pd.DataFrame(orders).to_csv("orders.csv", index=False)


def tag(*words: object) -> list[str]:
    return command("tag", "orders.csv", "--lexicon", "list.csv", "--no-assertions", *words)


def cost(words: list[str]) -> tuple[float, float]:
    """The CPU-seconds and peak megabytes of a process.

    A small process starts it, since a child's peak begins at the size of its parent.
    """
    launcher = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    one_process = os.environ | {"OMP_NUM_THREADS": "1"}
    said = subprocess.check_output([sys.executable, "-S", "-c", launcher, *words], env=one_process)
    seconds, peak = map(float, said.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def growth(size: int, seed: int) -> None:
    costs: dict[str, list[float]] = {name: [] for name in TABLES}
    for documents in (size, 10 * size):
        write_input(documents, seed)
        for name, flags in TABLES.items():
            costs[name] += cost(tag(*flags))
    header = ["Table", f"CPU-s, {size:,}", "MB", f"CPU-s, {10 * size:,}", "MB"]
    print_table(header, [(name, *figures) for name, figures in costs.items()])


def frame_beside_command(size: int, seed: int) -> None:
    write_input(size, seed)
    in_command, _ = cost(tag("--out", "o.csv"))
    in_python, _ = cost([sys.executable, "-c", FRAME_JOB])
    row = (f"{size:,}", in_command, in_python, f"{in_python / in_command:.2f}")
    print_table(["Rows", "Command, CPU-s", "Frame, CPU-s", "Ratio"], [row])


def engines_agree(size: int, seed: int) -> None:
    write_input(size, seed)
    words = ["--by", "day:month", "--shard-size", size // 4, "--out", "o.xlsx"]
    subprocess.run(tag(*words), check=True)
    expected = Path("o.xlsx").read_bytes()
    for name, flags in ENGINES.items():
        Path("o.xlsx").unlink()
        subprocess.run(tag(*words, *flags), check=True)
        if Path("o.xlsx").read_bytes() != expected:
            raise SystemExit(f"The workbook from {name} differs.")
        print(f"The workbook from {name} has the same bytes.")


def main() -> None:
    parts = {
        "growth": (growth, 10_000),
        "frame": (frame_beside_command, 100_000),
        "engines": (engines_agree, 2_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as folder, chdir(folder):
        for name, (measure, size) in parts.items():
            if options.only in (None, name):
                measure(size, options.seed)


if __name__ == "__main__":
    main()
