"""Tagging in a process other than the command's, whichever engine started it."""

import logging
import os
import sys
from logging.handlers import BufferingHandler

from mentionary.engines.output import parse
from mentionary.engines.tagger import Tagged, Tagger
from mentionary.utils.progress import logger


class Worker:
    """Tags chunks on one core. It writes nothing, so any chunk may be given to another."""

    def __init__(self, tagger: Tagger) -> None:
        os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
        self._tagger = tagger
        self._log = BufferingHandler(sys.maxsize)
        self._log.setLevel(logging.WARNING)
        logger.addHandler(self._log)

    def __call__(self, records: bytes) -> tuple[Tagged, list[str]]:
        """The tagged chunk, and the warnings for the command to give."""
        self._log.flush()
        tagged = self._tagger(parse(records))
        return tagged, [record.getMessage() for record in self._log.buffer]
