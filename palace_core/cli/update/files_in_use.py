"""Updating on Windows, where an installer cannot replace the files of a running program."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from palace_core.agents.connect.launcher import arguments_of
from palace_core.errors import PalaceError


@contextlib.contextmanager
def files_released() -> Iterator[None]:
    """Let an installer replace every file of this installation, or raise before it has touched any.

    Our own `palace.exe` is running too. Where it can be renamed, the next update deletes it.
    """
    if sys.platform != "win32":
        yield
        return
    if others := _other_processes():
        raise PalaceError(
            f"Windows cannot replace files that are in use, and palace is running as process "
            f"{', '.join(map(str, others))}. Close the workbench, and the editors and agents that use it."
        )
    launcher = Path(sys.argv[0]).with_suffix(".exe")
    aside = launcher.with_suffix(".old")
    try:
        os.replace(launcher, aside)
    except FileNotFoundError:
        pass  # it was started by `python -m`, and so has no launcher
    except OSError:
        raise PalaceError(
            f"{launcher.name} cannot replace itself. Run: {sys.executable} -P -m palace_tui update"
        ) from None
    try:
        yield
    finally:
        if aside.exists() and not launcher.exists():  # the installer failed
            os.replace(aside, launcher)


def _other_processes() -> list[int]:
    """Return the ids of the processes that run `palace`, apart from this one and those that started it."""
    import psutil

    ours = {os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    found = []
    for pid in sorted(set(psutil.pids()) - ours):
        with contextlib.suppress(psutil.Error, OSError):  # it has ended, or is another user's
            words = psutil.Process(pid).cmdline()
            if arguments_of(words) or any(Path(word).name.lower() == "palace.exe" for word in words[:2]):
                found.append(pid)
    return found
