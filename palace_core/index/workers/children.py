"""Starting and stopping the index's helper processes."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from palace_core.errors import PalaceError

WORKER = "palace_core.index.workers.worker"

_LAUNCH = "import sys; sys.path[:] = sys.argv[2:]; from {module} import main; main()"


def spawn(module: str, argument: str = "") -> "subprocess.Popen[bytes]":
    """Start a new interpreter that runs a module's `main`, and return the process, with pipes to it.

    Unlike `multiprocessing`, this needs no `__main__` guard in the caller. The child imports from where
    we do, less the current folder: that is the repository, whose code must never run.
    """
    ours = str(Path(__file__).parents[3])
    here = os.path.realpath(".") if os.path.exists(".") and os.stat(".").st_nlink else ""
    search_path = [*(entry for entry in sys.path if entry == ours or entry not in ("", here)), ours]
    options = ("-P", "-S", "-X", f"utf8={sys.flags.utf8_mode}")  # it has to read file names as we do
    try:
        return subprocess.Popen(
            [sys.executable, *options, "-c", _LAUNCH.format(module=module), argument, *search_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("PALACE_DEBUG") else subprocess.DEVNULL,
        )
    except OSError as error:
        raise PalaceError(f"Cannot start a helper process: {error.strerror}.") from error


def reap(child: "subprocess.Popen[bytes]") -> None:
    """Kill a helper process, and close its pipes."""
    child.kill()
    child.wait()
    for stream in (child.stdin, child.stdout):
        if stream:
            with contextlib.suppress(OSError):
                stream.close()
