"""Work for the tests of workers, which must be able to import it."""

import os

from mentionary.utils.progress import logger


def where(item):
    logger.warning("Item %s", item)
    yield item, os.getpid()


def where_or_die(parent, item):
    if item == 3 and os.getpid() != parent:
        os._exit(1)
    return where(item)
