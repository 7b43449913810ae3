"""Keeping the index fresh, and noticing what other processes do.

Three threads share the work, so that a long scan holds nothing else up. One listens for saves, one checks and
scans, and one polls a few cheap numbers and reads again whatever they say has changed.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from palace_tui.standing import Standing

if TYPE_CHECKING:
    from palace_core import Change, HealedChange, Learning, Palace, ScanProgress, Settings

_POLL = 0.5  # seconds
_SETTLE = 0.1  # seconds without a save, before a check
_PROGRESS = 0.1  # seconds between reports
_UPKEEP = ("scan", "sync", "strict", "fast")  # the tasks of the thread that checks and scans
_FAREWELL = 2.0  # seconds
_REST = 9  # while scanning, the poller rests for this many times what a reading cost
_WAY = 0.12  # seconds after a key for which a scan stands aside
_LONG_SCAN, _STEPS_BACK = 2000, 7  # files; and how far such a scan lowers its priority
_LULL, _MOST_DEFERRED = 0.6, 10.0  # while scanning, the poller waits for such a gap between keys, so long


class Live:
    """From any thread, `changed` is called for each new `standing`, and `warn` with each trouble."""

    def __init__(
        self,
        palace: Palace,
        settings: Settings,
        changed: Callable[[], object],
        warn: Callable[[Exception | str], object],
    ) -> None:
        self.standing = Standing(name=palace.root.name, auto_sync=settings.auto_sync)
        self._palace = palace
        self._delay = settings.auto_sync_delay / 1000
        self._changed = changed
        self._warn = warn
        self._stop = threading.Event()
        self._state = threading.Condition()
        self._due: dict[str, float] = {"scan": 0, "read": 0}  # each task, and when it may start
        self._working: set[str] = {"watch"}
        self._seen: dict[str, object] = {}
        self._troubles: dict[str, str] = {}
        self._saved_at = self._reported_at = self._pressed_at = 0.0
        self._taken = 0
        self._checked_at = 0  # the revision that the last check or scan was of
        self._threads: list[threading.Thread] = []

    @property
    def idle(self) -> bool:
        with self._state:
            return not (self._due or self._working)

    def start(self) -> None:
        for loop in (self._keep, self._poll, self._listen):
            self._threads.append(threading.Thread(target=loop, name=f"workbench{loop.__name__}", daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        with self._state:
            self._stop.set()
            self._state.notify_all()

    def join(self) -> None:
        """Once stopped, and the palace closed, give the threads a moment to end their helper processes."""
        deadline = time.monotonic() + _FAREWELL
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def give_way(self) -> None:
        """A key was pressed. Each busy thread takes as much of the interpreter as the one that answers it."""
        self._pressed_at = time.monotonic()

    def heal(self) -> None:
        self._request("scan")

    def check(self, *, strict: bool = False) -> None:
        self._publish(checking=True)
        self._request("strict" if strict else "fast")

    def read_again(self) -> None:
        """For after a change of the workbench's own, which should not wait for the next poll."""
        self._request("read")

    def take(self, learning: Learning) -> None:
        """Show a learning's new state at once, so that the next key press acts on the next learning."""
        with self._state:
            self._taken += 1
            known, same = self.standing.learnings, (learning.id, learning.origin)
            self._publish(learnings=tuple(learning if (one.id, one.origin) == same else one for one in known))
        self.read_again()

    def set_auto_sync(self, on: bool) -> None:
        self._publish(auto_sync=on)
        with self._state:
            self._due.pop("sync", None)
        if on and self.standing.stale:
            self.heal()

    def _listen(self) -> None:
        with self._attempt("watch"):
            for _ in self._palace.watch(self._stop, delay=_SETTLE):
                self._saved_at = time.monotonic()
                self._request("fast")
                self._working.discard("watch")

    def _keep(self) -> None:
        while task := self._take(_UPKEEP, None):
            # A long scan lowers its thread's priority, and that cannot be undone.
            thread = threading.Thread(target=self._do, args=[task], name="workbench_task", daemon=True)
            thread.start()
            thread.join()

    def _do(self, task: str) -> None:
        with self._attempt(task):
            try:
                if task in ("scan", "sync"):
                    self._scan()
                else:
                    self._check(task)
            except Exception as error:
                self._publish(failure=str(error), scanning=None, checking=False)
                raise
            finally:
                self._request("read")

    def _scan(self) -> None:
        try:
            self._palace.scan(progress=self._progress)
        finally:
            self._checked_at = self._palace.revision()
        self._settle((), "scan", scanning=None)

    def _progress(self, step: ScanProgress) -> None:
        if step.total > _LONG_SCAN and not (step.done or step.waiting) and sys.platform == "linux":
            with suppress(OSError):  # some sandboxes refuse even this
                os.nice(_STEPS_BACK)  # there it applies to this thread, and to the parsers that it starts
        if time.monotonic() - self._reported_at >= _PROGRESS:
            self._reported_at = time.monotonic()
            self._publish(scanning=step)
        self._stop.wait(self._pressed_at + _WAY - time.monotonic())

    def _check(self, how: str) -> None:
        self._checked_at = self._palace.revision()
        found = self._palace.verify(strict=how == "strict")
        if not found.complete:  # another process is scanning, or was stopped, or the index was deleted
            self._scan()
            self._publish(checking=False)
            return
        self._settle(found.changes, how, checking="strict" in self._due)
        if found.changes and self.standing.auto_sync:
            self._request("sync", at=self._saved_at + self._delay)

    def _settle(self, stale: tuple[Change, ...], how: str, **news: Any) -> None:
        """A file becomes healed in the same step as it stops being stale, so that a cursor can follow it."""
        self._publish(stale=stale, healed=self._palace.healed(), checked=how, failure="", **news)

    def _poll(self) -> None:
        while (task := self._take(("read",), _POLL)) is not None:
            began = time.monotonic()
            with self._attempt(task or "poll"):
                with self._attempt("index"):
                    self._read_index(forced=bool(task))
                with self._attempt("memory"):
                    self._read_memory()
            self._rest(time.monotonic() + _REST * (time.monotonic() - began))

    def _rest(self, until: float) -> None:
        """During a scan, wait until then, and then for a lull in the typing."""
        with self._state:
            while self.standing.scanning and not self._stop.is_set():
                left = min(max(until, self._pressed_at + _LULL), until + _MOST_DEFERRED) - time.monotonic()
                if left <= 0:
                    break
                self._state.wait(left)

    def _read_index(self, *, forced: bool) -> None:
        palace = self._palace
        with self._state:
            resting = not any(task in self._working or self._due.get(task) == 0 for task in _UPKEEP)
        revision = palace.revision()
        if resting and revision != self._checked_at:  # another process has scanned
            self._request("fast")
        if not (self._differs("revision", revision) or forced):
            return
        problems, rooms = palace.problems(), palace.rooms(refresh=False)
        for problem in problems:
            if problem not in self.standing.problems:
                self._warn(str(problem))
        healed = palace.healed()  # read last, so as not to replace a newer list
        self._publish(
            name=palace.name,
            rooms=rooms,
            healed=healed,
            playbooks=palace.playbooks(),
            problems=problems,
            homes=self._homes(self.standing.learnings, healed),
            edition=self.standing.edition + 1,
        )

    def _read_memory(self) -> None:
        palace = self._palace
        judged_by = palace.learnings.token(), self.standing.edition
        if self._differs("learnings", judged_by):
            taken, learnings = self._taken, palace.recall(limit=None, everything=True, refresh=False)
            homes = self._homes(learnings)
            with self._state:
                if taken == self._taken:  # or else these are out of date, and will be read again
                    self._publish(learnings=learnings, homes=homes)
        if self._differs("sessions", activity := palace.sessions.token()):
            self._publish(activity=activity)
        for notice in palace.notices():
            self._warn(notice)

    def _homes(self, learnings: Iterable[Learning], healed: Iterable[HealedChange] = ()) -> dict[str, str]:
        now = self.standing
        paths = {change.path for change in now.stale} | {change.path for change in (*now.healed, *healed)}
        paths.update(anchor.path for learning in learnings for anchor in learning.anchors)
        return self._palace.rooms_of(paths)

    def _differs(self, what: str, token: object) -> bool:
        before, self._seen[what] = self._seen.get(what, self), token
        return before != token

    def _publish(self, **news: Any) -> None:
        with self._state:
            self.standing = replace(self.standing, **news)
            self._state.notify_all()
        self._changed()

    def _request(self, task: str, at: float = 0) -> None:
        with self._state:
            self._due[task] = at
            self._state.notify_all()

    def _take(self, tasks: tuple[str, ...], patience: float | None) -> str | None:
        """The first of the tasks to fall due; nothing if `patience` runs out; None once stopped."""
        give_up = [] if patience is None else [(time.monotonic() + patience, "")]
        with self._state:
            while not self._stop.is_set():
                waiting = [(self._due[task], task) for task in tasks if task in self._due] + give_up
                at, task = min(waiting, key=lambda pair: pair[0], default=(None, ""))
                if at is not None and at <= time.monotonic():
                    self._due.pop(task, None)
                    self._working.add(task or "poll")
                    return task
                self._state.wait(None if at is None else at - time.monotonic())
        return None

    @contextmanager
    def _attempt(self, task: str) -> Iterator[None]:
        """A failure is reported once, for as long as it goes on."""
        try:
            yield
        except Exception as error:
            if not self._stop.is_set() and str(error) not in self._troubles.values():
                self._warn(error)
            self._troubles[task] = str(error)
        else:
            self._troubles.pop(task, None)
        finally:
            with self._state:
                self._working.discard(task)
