"""Install the wheel outside the checkout, the core and each extra alone, and run its main job.

Each is installed twice: with the newest versions, and with the declared minimum of each direct
dependency. torch stays at the version of the dev group, since its other builds take gigabytes.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
LOOKUP = "notes.txt --format lines --lexicon drugs.csv"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SPACY = (
    "import spacy; nlp = spacy.blank('en'); "
    "nlp.add_pipe('mentionary', config={'lexicon': 'drugs.csv'}); assert nlp('Took aspirin.').ents"
)
# The arguments of the commands that each install must be able to run.
JOBS = {
    "core": [
        f"tag {LOOKUP} --out counts.xlsx",
        "tag counts.xlsx --sheet Mentions --text-column sentence --lexicon drugs.csv",
        "tag call.txt --lexicon products.csv --people --out call.html",
        f"audit {LOOKUP}",
        f"train {LOOKUP} --preset instant --out model",
        "tag new_notes.txt --model model",
    ],
    "parquet": [
        f"tag {LOOKUP} --out mentions.parquet",
        "tag mentions.parquet --text-column sentence --lexicon drugs.csv",
    ],
    "ray": [f"tag {LOOKUP} --engine ray --workers 1 --out tagged.jsonl"],
    "train": [
        f"train {LOOKUP} --encoder {ENCODER} --budget 2000 --out model",
        "tag new_notes.txt --model model",
    ],
}


def run(*words, folder=ROOT):
    subprocess.run(list(map(str, words)), cwd=folder, check=True, capture_output=True, text=True)


def install(extra, resolution, wheel, folder):
    """Make an environment in `folder`, and return its Python."""
    uv = [sys.executable, "-m", "uv"]
    python = folder / "venv/bin/python"
    run(*uv, "venv", "--python", sys.executable, folder / "venv")
    wanted = [*PROJECT["dependencies"], *EXTRAS.get(extra, [])]
    if extra == "train":
        torch = f"torch=={version('torch').partition('+')[0]}"
        run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", torch)
        wanted.append(torch)
    if extra == "ray" and resolution == "highest":
        wanted.append(f"ray=={version('ray')}")  # which the tests prove to stay on this machine
    package = wheel if extra == "core" else f"{wheel}[{extra}]"
    run(*uv, "pip", "install", "--python", python, "--resolution", resolution, package, *wanted)
    return python


def address_of(server):
    """Read what a starting server says, until it names its address."""
    said = ""
    for line in server.stderr:
        said += line
        address = re.search(r"http://127\.0\.0\.1:\d+", line)
        if address:
            return address[0]
    raise AssertionError(said)


def serve(python, folder):
    words = [python, "-m", "mentionary", "serve", *LOOKUP.split(), "--port", "0"]
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = address_of(server)
            client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            client.open(address)
            records = json.dumps([{"text": "Took aspirin."}]).encode()
            headers = {"Content-Type": "application/json"}
            answer = client.open(urllib.request.Request(f"{address}/tag", records, headers))
            assert json.load(answer)[0]["mentions"]
        except OSError as error:
            server.terminate()
            raise AssertionError(f"{error}\n{server.stderr.read()[-2000:]}") from error
        finally:
            server.terminate()


def check(extra, resolution, wheel):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        python = install(extra, resolution, wheel, folder)
        if extra == "serve":
            serve(python, folder)
        elif extra == "spacy":
            run(python, "-c", SPACY, folder=folder)
        else:
            for job in JOBS[extra]:
                run(python, "-m", "mentionary", *job.split(), folder=folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extras", nargs="*", default=["core", *EXTRAS])
    parser.add_argument("--resolution", choices=["highest", "lowest-direct"], action="append")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    failures = 0
    with tempfile.TemporaryDirectory() as dist:
        run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", dist)
        [wheel] = Path(dist).glob("*.whl")
        for extra in options.extras:
            for resolution in options.resolution or ["highest", "lowest-direct"]:
                try:
                    check(extra, resolution, wheel)
                    print(f"{extra}, {resolution}: works", flush=True)
                except (subprocess.CalledProcessError, AssertionError, OSError) as error:
                    failures += 1
                    said = getattr(error, "stderr", "")[-2000:]
                    print(f"{extra}, {resolution}: FAILS. {error}\n{said}", flush=True)
    sys.exit(failures)


if __name__ == "__main__":
    main()
