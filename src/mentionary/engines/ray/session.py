"""Joining a Ray cluster, or starting a Ray that keeps to this machine."""

import io
import logging
import os
import pkgutil
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from unittest.mock import patch

from mentionary.errors import MentionaryError
from mentionary.utils.progress import logger

_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
# Despite its name, this holds on Linux too. Without it, Ray listens on every interface, and
# routes a socket to a public DNS server to learn its own address.
LOOPBACK = _NO_REPORTS | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
NO_ACCELERATORS = {"TPU": 0}  # Ray would ask the cloud's metadata service about any that it found
STARTS_DASHBOARD = "ray._private.node.Node.start_api_server"
_JOINING = "Run this on one of the cluster's machines, with --ray-address auto or its HOST:PORT."
_COLOUR_OR_PREFIX = re.compile(r"\x1b\[\d+m|\(raylet\)")
_SENTENCE_END = re.compile(r"\.?(?:\n|$)|\. ")


def check_address(address: str) -> None:
    """Check that something listens at a cluster's address. Ray would try for many minutes.

    Args:
        address: HOST:PORT, or "auto", which is left to Ray.

    Raises:
        MentionaryError: If the address is malformed, or nothing answers.
    """
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    is_port = port.isdecimal() and int(port) < 2**16
    if not host or "://" in host or not is_port:
        raise MentionaryError(f"Ray Data cannot run through {address!r}. {_JOINING}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, UnicodeError) as error:
        raise MentionaryError(f"No Ray answers at {address} ({error}). {_JOINING}") from error


@contextmanager
def ray_session(address: str | None, cpus: int | None, *, use_gpus: bool) -> Iterator[None]:
    """Connect to Ray for the length of a block.

    Ray reads its settings when it is imported, so nothing may import it before this.

    Args:
        address: The cluster to join. With None, a local Ray starts and stops with the block.
        cpus: The cores of a local Ray. With None, all.
        use_gpus: Whether a local Ray looks for this machine's GPUs.

    Raises:
        MentionaryError: If Ray cannot be joined or started.
    """
    if address:
        os.environ.update(_NO_REPORTS)
    else:
        # Without a token, any user of this machine could run code through the local Ray's ports.
        os.environ.update(LOOPBACK, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex())
    import ray

    # Ray Data's own way of starting workers makes Ray's core print an error that is none.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    with redirect_stdout(_Notices()):
        try:
            _start(address, cpus, use_gpus)
            yield
        finally:
            ray.shutdown()


def without_dashboard() -> AbstractContextManager[object]:
    """Keep a Ray that starts within this block from starting its dashboard's process.

    With the dashboard and usage reports both off, Ray still starts that process, which asks three
    clouds' metadata services where it is. No setting prevents that, so a private method is patched.

    Raises:
        MentionaryError: If this version of Ray has no such method.
    """
    try:
        pkgutil.resolve_name(STARTS_DASHBOARD)
    except (ImportError, AttributeError) as error:
        raise MentionaryError(
            "This version of Ray cannot be kept from calling outside this machine. Use --engine "
            "local with --workers, or join a cluster with --ray-address."
        ) from error
    return patch(STARTS_DASHBOARD)


class _Notices(io.StringIO):
    """Logs the first sentence of what Ray prints on standard output, where records may go."""

    def write(self, text: str) -> int:
        notice = _COLOUR_OR_PREFIX.sub("", text).strip()
        if notice:
            first_sentence = _SENTENCE_END.split(notice)[0]
            logger.warning("Ray: %s.", first_sentence)
        return len(text)


def _start(address: str | None, cpus: int | None, use_gpus: bool) -> None:
    import ray

    try:
        if address:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            return
        with without_dashboard():
            ray.init(
                "local",
                num_cpus=cpus,
                num_gpus=None if use_gpus else 0,
                resources=dict(NO_ACCELERATORS),
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        fix = _JOINING if address else "Check its folder (RAY_TMPDIR), or use --engine local."
        raise MentionaryError(f"Cannot use Ray: {str(error).strip()}\n{fix}") from error
