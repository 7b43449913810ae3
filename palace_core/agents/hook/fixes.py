"""Warning an agent that its edit undoes an explained fix, without making it wait for history.

Where a file's history has not been read, another process reads it, and a later event gives the warning.
"""

import contextlib
import os
import sys
from collections.abc import Callable, Sequence

from palace_core import Palace
from palace_core.agents import state
from palace_core.errors import PalaceError
from palace_core.text import one_line

_MOST_FILES = 3
_MOST_WARNINGS = 3
_TRIES = 5  # events, at which a file is looked at again while its history is being read


def undone_fixes(
    palace: Palace, reader: Sequence[str], changed: Sequence[str], is_new: Callable[[str], bool]
) -> list[str]:
    """Return the warnings for these files, and for earlier ones whose history has been read since.

    `reader` names the session and the subagent, and `is_new` says whether they have yet to be told a fact.
    """
    waiting: dict[str, int] = state.load("unread history", *reader)
    still_waiting, lines = {}, []
    for path in list(dict.fromkeys([*changed, *waiting]))[:_MOST_FILES]:
        with contextlib.suppress(PalaceError):
            warnings = palace.undone_fixes(path, read_history=False)
            if warnings is None and path not in waiting:
                _read_in_background(palace, path)
            if warnings is None and (tries := waiting.get(path, _TRIES) - 1):
                still_waiting[path] = tries
            for warning in (warnings or ())[:_MOST_WARNINGS]:
                from palace_core.present.reasons import undone_sentence

                if is_new(f"{path} undoes {warning.reason.commit}"):
                    lines.append(one_line(f"Mind Palace: {path}:{warning.line}: {undone_sentence(warning)}"))
    if still_waiting != waiting:
        state.save(still_waiting, "unread history", *reader)
    return lines


def _read_in_background(palace: Palace, path: str) -> None:
    import subprocess

    command = [sys.executable, "-P", "-m", __name__, str(palace.root), path]
    with contextlib.suppress(OSError):
        nowhere = subprocess.DEVNULL
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    with Palace.open(sys.argv[1], model="off") as opened:
        opened.undone_fixes(sys.argv[2])
