"""Downloading a model in a helper process, and pausing between attempts that fail."""

import json
import math
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import PalaceError
from palace_core.files import user_folder, write_atomic
from palace_core.index.workers.children import reap, spawn
from palace_core.search.meaning.source import ModelSource, UnusableModel, hub_cache
from palace_core.text import plural

_CLIENT = "palace_core.search.meaning.hub_client"
_FIRST_PAUSE, _LONGEST_PAUSE = 600, 86_400  # seconds; each failure doubles the pause


class Failure(NamedTuple):
    """Why a model could not be fetched. It is kept in the user's folder, so that every process knows."""

    cause: str
    time: float
    pause: float

    @property
    def seconds_left(self) -> float:
        """The seconds until a download may be tried again; 0 if the clock has been set back."""
        elapsed = time.time() - self.time
        return max(0.0, self.pause - elapsed) if elapsed >= 0 else 0.0


_unwritten: dict[Path, Failure] = {}  # for a user's folder that cannot be written


def check_pause(source: ModelSource, damage: str | None) -> None:
    """Raise `UnusableModel` if it is too soon to download again. New `damage` to the files starts a pause."""
    failure = _last_failure(source)
    if damage and not (failure and failure.time >= source.written_at()):
        failure = _record_failure(source, damage)
    if failure and failure.seconds_left:
        minutes = math.ceil(failure.seconds_left / 60)
        wait = plural(minutes, "minute") if minutes < 120 else plural(minutes // 60, "hour")
        raise UnusableModel(failure.cause, f"The next try is in {wait}.")


def _last_failure(source: ModelSource) -> Failure | None:
    path = _failure_file(source)
    try:
        cause, when, pause = json.loads(path.read_bytes())
        return Failure(str(cause), float(when), float(pause))
    except (OSError, ValueError, TypeError):
        return _unwritten.get(path)


def _record_failure(source: ModelSource, cause: str) -> Failure:
    last = _last_failure(source)
    failure = Failure(cause, time.time(), min(_LONGEST_PAUSE, 2 * last.pause) if last else _FIRST_PAUSE)
    try:
        write_atomic(_failure_file(source), json.dumps(failure).encode())
    except PalaceError:
        _unwritten[_failure_file(source)] = failure
    return failure


def forget_failure(source: ModelSource) -> None:
    with suppress(OSError):
        _failure_file(source).unlink()


def _failure_file(source: ModelSource) -> Path:
    key = zlib.crc32(ascii((source, str(hub_cache()))).encode())
    return user_folder() / "model-failures" / f"{key:08x}.json"


class Download:
    """One attempt. A process of its own can be stopped at any moment, and keeps the client's memory apart."""

    def __init__(self, source: ModelSource, *, replace: bool) -> None:
        self._source = source
        self._cancelled = False
        self._process = spawn(_CLIENT, json.dumps([*source, str(hub_cache()), replace]))
        self.ended = threading.Event()

    def wait(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Wait for the download to end, and record any failure. `progress` gets bytes done and total."""
        cause = "its download was cut short"
        try:
            for line in self._process.stdout or ():
                message = json.loads(line)
                cause = message.get("failure", cause)
                if progress and "done" in message:
                    progress(message["done"], message["total"])
            if self._process.wait() == 0 and self._source.files():
                return
            if not self._cancelled:
                _record_failure(self._source, cause)
        finally:
            reap(self._process)
            self.ended.set()

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
