"""Two settings of the interpreter that keep the page quick while the server tags or counts."""

import gc
import sys

# A thread gives up the interpreter's lock at every system call. While another thread computes, it
# then waits for the switch interval to get the lock back (https://bugs.python.org/issue7946).
# Storing a correction and showing it takes dozens of system calls, and the default is 5 ms.
_SWITCH_SECONDS = 0.0002


def shorten_switch_interval() -> None:
    """Let a short request go on at once, also while another thread rebuilds the lexicon or tags."""
    sys.setswitchinterval(_SWITCH_SECONDS)


def freeze_live_objects() -> None:
    """Have the garbage collector skip all objects that are alive now, until the next call.

    A full collection stops every thread while it walks the lexicon and all the documents on show.
    Counting them makes enough objects to start one.
    """
    gc.unfreeze()  # so that cycles among objects that were frozen earlier are freed too
    gc.collect()
    gc.freeze()
