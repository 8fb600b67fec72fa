"""Starting `mentionary serve` on a free port of loopback, for the benchmarks of the server."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

from benchmarks.common import command


class Server(NamedTuple):
    pid: int
    port: int
    url: str  # of the page, with its token


@contextmanager
def serving(*arguments: str | Path) -> Iterator[Server]:
    """`serve` with these arguments, no token and no decisions. It logs to standard error."""
    environment = os.environ | {"MENTIONARY_TOKEN": ""}
    with TemporaryDirectory() as folder:
        words = command("serve", *arguments, "--port", 0, "--decisions", f"{folder}/none")
        process = subprocess.Popen(words, env=environment, stderr=subprocess.PIPE, text=True)
        try:
            for line in process.stderr:
                link = re.search(r"http://127\.0\.0\.1:(?P<port>\d+)/\S*", line)
                if link:
                    break
                print(line, end="", file=sys.stderr)
            else:
                raise SystemExit("The server did not start.")
            Thread(target=shutil.copyfileobj, args=(process.stderr, sys.stderr)).start()
            yield Server(process.pid, int(link["port"]), link[0])
        finally:
            process.terminate()
            process.wait()
