"""The hook as a process. Whatever happens, it exits with 0, soon, and prints JSON or nothing."""

import _thread
import gc
import os
import sys
import time
from collections.abc import Sequence
from typing import NoReturn

_DEADLINE = 3.0  # seconds; `palace connect` tells clients to wait for five


def run(root: str | None, *, if_used: bool) -> NoReturn:
    gc.disable()  # there is no time for garbage to matter
    _thread.start_new_thread(_give_up, ())
    try:
        from palace_core.agents.hook.events import MAX_INPUT, parse, reply

        if event := parse(sys.stdin.buffer.read(MAX_INPUT + 1)):
            from palace_core.agents.hook.answers import answer

            if context := answer(event, root, if_used=if_used):
                print(reply(event, context), flush=True)
    except BaseException:
        if os.environ.get("PALACE_DEBUG"):
            sys.excepthook(*sys.exc_info())
    os._exit(0)  # everything is closed, and the agent need not wait for the interpreter to tidy up


def root_option(arguments: Sequence[str]) -> str | None:
    """Return the value of `--root`. Any other argument is ignored."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return words[words.index("--root") + 1] if "--root" in words[:-1] else None


def _give_up() -> None:
    time.sleep(_DEADLINE)
    os._exit(0)
