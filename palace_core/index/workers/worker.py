"""The process in which parsers run, so that one that crashes or hangs takes nothing else down.

It answers pickled requests from `pool` on its standard streams, and ends when they close.
"""

import contextlib
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from palace_core.syntax import definitions
from palace_core.syntax.fingerprint import fingerprint
from palace_core.syntax.referencing import packed_facts

_MOST_MEMORY = 4 << 30


def _task(name: str) -> Callable[..., Any]:
    if ":" in name:  # `module:function`, for the tasks of the layers above
        module, _, function = name.partition(":")
        task: Callable[..., Any] = getattr(import_module(module), function)
        return task
    if name == "fingerprint":
        return fingerprint
    if name == "references":
        return packed_facts
    if name == "symbols":
        return lambda language, text: list(map(definitions.row_of, definitions.extract(language, text)))
    if name == "application":
        from palace_core.syntax.application.rules import application_facts

        return application_facts
    if name == "blocks":
        from palace_core.syntax.blocks import blocks

        return blocks
    if name == "excerpts":
        from palace_core.syntax.excerpts import excerpts

        return excerpts
    if name == "minor":
        from palace_core.syntax.minor import minor_kinds

        return minor_kinds
    if name in ("implied_values", "entries"):
        from palace_core.syntax import constants

        return constants.entries if name == "entries" else constants.implied_values
    from palace_core.index.workers.analysis import analyse  # the other tasks need not wait for its imports

    return analyse


def _die_in(seconds: float) -> None:
    """Set a timer that ends this process after `seconds`, even while a parser holds the GIL. 0 cancels it."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    else:  # this watchdog starts a thread each time, which a busy machine makes slow
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if sys.platform != "win32":  # whoever started us may have ignored or blocked it
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        os.nice(int(sys.argv[1]))
    else:
        import ctypes

        idle, below_normal = 0x40, 0x4000
        priority = idle if int(sys.argv[1]) > 10 else below_normal
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), priority)  # -1 is this process
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    gc.set_threshold(50_000, 50, 100)  # a scan makes millions of objects and almost no cycles
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not end up among the replies
    while True:
        try:
            name, deadline, calls = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)
        task, results = _task(name), []
        for arguments in calls:
            _die_in(deadline)
            results.append(task(*arguments))
        _die_in(0)
        pickle.dump(results, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()


if __name__ == "__main__":
    main()
