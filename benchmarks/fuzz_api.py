"""Schemathesis against the server's OpenAPI description, with a prose and a dialogue model."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving import serving

# Not the checks of what is accepted: no schema can say that offsets must lie within the text.
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["tests/fixtures/format-1", "people"])
    parser.add_argument("--examples", type=int, default=500, help="for each route")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for model in options.models:
        with serving("--model", model) as server, TemporaryDirectory() as folder:
            words = [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                f"http://127.0.0.1:{server.port}/openapi.json",
                f"--checks={','.join(CHECKS)}",
                f"--max-examples={options.examples}",
                f"--seed={options.seed}",
            ]
            if subprocess.run(words, cwd=folder).returncode:
                raise SystemExit(f"Schemathesis found a fault with the model {model}.")


if __name__ == "__main__":
    main()
