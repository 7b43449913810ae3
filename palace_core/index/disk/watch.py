"""Watching the repository for saved files.

The watching is done by a helper process, because setting up thousands of watches holds the GIL
long enough to freeze an interface. It prints a byte for each burst of changes.
"""

import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from palace_core.files import PALACE
from palace_core.index.disk.listing import start_listing, walk
from palace_core.index.workers.children import reap, spawn

_TICK = 0.2  # how soon a request to stop is noticed
# Windows could not rename a folder while one inside it is watched.
_ONE_WATCH = sys.platform == "win32"
_POLL = 2.0  # where the system cannot watch, having run out of watches say
_CURATED = (PALACE, f"{PALACE}/rooms", f"{PALACE}/playbooks", f"{PALACE}/learnings")


def saves(root: Path, stopped: Callable[[], bool], delay: float) -> Generator[None, None, None]:
    """Yields once watching has begun, then whenever files have changed and been left alone for `delay`."""
    child = spawn(__name__, str(root))
    events: queue.SimpleQueue[None] = queue.SimpleQueue()

    def listen() -> None:
        while child.stdout and os.read(child.stdout.fileno(), 4096):
            events.put(None)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    first = last = None
    pause = _POLL
    try:
        while not stopped():
            try:
                events.get(timeout=min(_TICK, delay + 0.01) if first else _TICK)
                last = time.monotonic()
                first = first or last
            except queue.Empty:
                if first is None and not listener.is_alive():
                    first = last = time.monotonic() + pause
            now = time.monotonic()
            if first and last and (now - last >= delay or now - first >= 5 * delay + 1):
                first = last = None
                yield
                pause = max(_POLL, 10 * (time.monotonic() - now))
    finally:
        child.kill()
        listener.join()
        reap(child)


def main() -> None:
    import watchfiles

    root = Path(sys.argv[1])
    threading.Thread(target=lambda: (sys.stdin.buffer.read(), os._exit(0)), daemon=True).start()
    while True:
        folders = _folders(root)
        changes = watchfiles.watch(
            *([root] if _ONE_WATCH else folders),
            watch_filter=partial(_matters, folders),
            recursive=_ONE_WATCH,
            debounce=200,
            rust_timeout=200,
            yield_on_timeout=True,
        )
        try:
            for count, burst in enumerate(changes):
                if burst or not count:  # the first signal covers whatever changed while watches were set up
                    os.write(1, b".")
                if any(_changes_folders(change == watchfiles.Change.added, path) for change, path in burst):
                    break
        except FileNotFoundError:  # a folder went away before it could be watched
            if not root.is_dir():
                return


def _folders(root: Path) -> set[str]:
    """Return the folders to watch. On Linux, a recursive watch would enter links and ignored folders."""
    names = {"", *_CURATED, *(path for path, is_folder in walk(root) if is_folder)}
    names.update(path.rpartition("/")[0] for path in start_listing(root)())
    folders = (str(root / name) for name in names)
    return {folder for folder in folders if os.path.isdir(folder) and os.path.realpath(folder) == folder}


def _matters(folders: set[str], _: object, path: str) -> bool:
    folder, name = os.path.split(path)
    if _ONE_WATCH and folder not in folders:
        return False
    if os.path.basename(folder) == PALACE:
        return name in ("palace.jsonc", "rooms", "playbooks", "learnings")
    return name != ".git"


def _changes_folders(added: bool, path: str) -> bool:
    return os.path.basename(path) == ".gitignore" or (added and os.path.isdir(path))
