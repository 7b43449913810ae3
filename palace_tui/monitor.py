"""Keeping the index up to date, and noticing what other processes do.

Three workers share the job, so that a long scan holds nothing else up. One listens for saves, one checks and
scans, and one polls a few cheap numbers and reads again whatever they say has changed.
"""

import asyncio
import math
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from textual.timer import Timer
from textual.widget import Widget

from palace_core import HealedChange, Learning, Palace, ScanProgress, Settings
from palace_tui.messages import StateChanged
from palace_tui.notices import warn
from palace_tui.state import WorkspaceState
from palace_tui.workers import in_thread, latest

_POLL = 0.5  # seconds
_PROGRESS = 0.1  # seconds between reports
_NOTICED = 0.2  # seconds
_TASKS = ("scan", "strict", "fast")  # in their order of urgency
_REST = 9  # during a scan, polling waits for this many times what it last cost
_PAUSE = 0.12  # seconds after a key for which a scan pauses
_LONG_SCAN, _NICENESS = 2000, 7  # files; and how far such a scan lowers its priority


class Monitor(Widget):
    """An invisible widget that keeps the index up to date. It posts `StateChanged` when `state` changes."""

    def __init__(self, palace: Palace, settings: Settings) -> None:
        super().__init__()
        self.display = False
        self.state = WorkspaceState(name=palace.root.name, auto_sync=settings.auto_sync)
        self.busy = {"scan", "reload", "watch"}  # what has been asked for and is not done yet
        self._palace = palace
        self._delay = settings.auto_sync_delay / 1000
        self._sync: Timer | None = None
        self._due = {"scan"}
        self._requested, self._outdated, self._stop = asyncio.Event(), asyncio.Event(), threading.Event()
        self._seen: dict[str, object] = {}
        self._failures: dict[str, str] = {}
        self._reported_at = self._pressed_at = -math.inf
        self._changes = self._unsaved = 0  # to learnings: all that were shown, and those not saved yet

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.reload()
        self._maintain()
        self._poll()
        self._watch()
        self._palace.link_in_background(self._linking_progress)
        self._palace.embed_in_background()

    def on_unmount(self) -> None:
        self._stop.set()

    def give_way(self) -> None:
        """Pause any scan for a moment, so that it does not compete for the GIL with answering a key."""
        self._pressed_at = time.monotonic()

    def heal(self) -> None:
        self._request("scan")

    def check(self, *, strict: bool = False) -> None:
        self._publish(checking=True)
        self._request("strict" if strict else "fast")

    def reload(self) -> None:
        """Read the state again without waiting for the next poll, as after a change made here."""
        self.busy.add("reload")
        self._outdated.set()

    def show_change(self, learning: Learning, *, unsaved: int = 0) -> None:
        """Show a learning's new state at once, so that the next key acts on the next learning.

        `unsaved` is 1 before the change is saved, and -1 afterwards. Learnings are not read in between.
        """
        self._changes, self._unsaved = self._changes + 1, self._unsaved + unsaved
        known, same = self.state.learnings, (learning.id, learning.origin)
        self._publish(
            learnings=tuple(learning if (other.id, other.origin) == same else other for other in known)
        )
        self._seen.pop("learnings", None)
        self.reload()

    @contextmanager
    def doing(self, work: str) -> Iterator[None]:
        """Name this work in the header, if it lasts long enough to be noticed."""
        timer = asyncio.get_running_loop().call_later(
            _NOTICED, lambda: self._publish(doing=(*self.state.doing, work))
        )
        try:
            yield
        finally:
            timer.cancel()
            if work in self.state.doing:
                self._publish(doing=tuple(other for other in self.state.doing if other != work))

    def set_auto_sync(self, on: bool) -> None:
        self._publish(auto_sync=on)
        self._auto_sync()

    def _auto_sync(self) -> None:
        if self.state.auto_sync and self.state.stale:
            self.heal()

    def _request(self, task: str) -> None:
        self._due.add(task)
        self.busy.add("scan")
        self._requested.set()

    @latest
    async def _watch(self) -> None:
        def heard() -> None:
            self._request("fast")
            self.busy.discard("watch")

        def listen() -> None:
            for _ in self._palace.watch(self._stop):
                self.call_later(heard)

        await in_thread(listen)
        self.busy.discard("watch")

    @latest
    async def _maintain(self) -> None:
        while True:
            self._requested.clear()
            while task := next((task for task in _TASKS if task in self._due), None):
                self._due.discard(task)
                with self._reporting_once("scan"):
                    await self._check_or_scan(task)
                self._publish(
                    failure=self._failures.get("scan", ""), scanning=None, checking="strict" in self._due
                )
                self.reload()
            self.busy.discard("scan")
            await self._requested.wait()

    async def _check_or_scan(self, task: str) -> None:
        palace = self._palace
        self._seen["checked"] = await in_thread(palace.revision)
        found = None if task == "scan" else await in_thread(palace.verify, strict=task == "strict")
        # An index is incomplete if another process is scanning or was stopped, or if it was deleted.
        if not (found and found.complete):
            task, found = "scan", None
            try:
                await in_thread(palace.scan, progress=self._progress)
            finally:
                self._seen["checked"] = await in_thread(palace.revision)
        # A file becomes healed in the same step as it stops being stale, so that a cursor can follow it.
        self._publish(
            stale=found.changes if found else (), healed=await in_thread(palace.healed), checked=task
        )
        if self._sync:
            self._sync.stop()
        self._sync = self.set_timer(max(self._delay, 0.01), self._auto_sync) if self.state.stale else None

    def _progress(self, step: ScanProgress) -> None:
        """Publish a scan's progress, and pause the scan while keys are pressed. Runs on its thread."""
        if step.total > _LONG_SCAN and not (step.done or step.waiting) and sys.platform == "linux":
            with suppress(OSError):  # some sandboxes refuse even this
                os.nice(_NICENESS)  # on Linux it applies to this thread, and to the parsers that it starts
        if time.monotonic() - self._reported_at >= _PROGRESS:
            self._reported_at = time.monotonic()
            with suppress(RuntimeError):  # the workbench has quit
                self._loop.call_soon_threadsafe(lambda: self._publish(scanning=step))
        self._stop.wait(max(self._pressed_at + _PAUSE - time.monotonic(), 0))

    def _linking_progress(self, step: ScanProgress) -> None:
        """Publish the linker's progress from its thread, skipping updates while keys are pressed."""
        if step.done < step.total and self.state.linking and time.monotonic() - self._pressed_at < 1:
            return
        with suppress(RuntimeError):  # the workbench has quit
            unfinished = step if step.done < step.total else None
            self._loop.call_soon_threadsafe(lambda: self._publish(linking=unfinished))

    @latest
    async def _poll(self) -> None:
        while True:
            forced, began = self._outdated.is_set(), time.monotonic()
            self._outdated.clear()
            with self._reporting_once("index"):
                await self._read_index(forced=forced)
            with self._reporting_once("memory"):
                await self._read_memory()
            if not self._outdated.is_set():
                self.busy.discard("reload")
            rest = _REST * (time.monotonic() - began) if self.state.scanning else 0
            with suppress(TimeoutError):
                await asyncio.wait_for(self._outdated.wait(), max(rest, _POLL))

    async def _read_index(self, *, forced: bool) -> None:
        palace = self._palace
        revision = await in_thread(palace.revision)
        if "scan" not in self.busy and revision != self._seen.get("checked"):  # another process has scanned
            self._request("fast")
        if not (self._differs("revision", revision) or forced):
            return
        news: dict[str, Any] = await in_thread(
            lambda: {
                "name": palace.name,
                "rooms": palace.rooms(refresh=False),
                "playbooks": palace.playbooks(),
                "problems": palace.problems(),
                "healed": (healed := palace.healed()),  # late, so as not to replace a newer list
                "room_of": self._rooms_of(self.state.learnings, healed),
            }
        )
        for problem in news["problems"]:
            if problem not in self.state.problems:
                warn(self, str(problem))
        self._publish(**news, version=self.state.version + 1)

    async def _read_memory(self) -> None:
        palace = self._palace
        token, activity, notices = await in_thread(
            lambda: (palace.learnings.token(), palace.sessions.token(), palace.notices())
        )
        for notice in notices:
            warn(self, notice)
        if self._differs("learnings", (token, self.state.version)):
            changes = self._changes
            learnings = await in_thread(palace.recall, limit=None, everything=True, refresh=False)
            room_of = await in_thread(self._rooms_of, learnings, self.state.healed)
            if changes == self._changes and not self._unsaved:  # or else these are out of date already
                self._publish(learnings=learnings, room_of=room_of)
        if activity != self.state.activity:
            self._publish(activity=activity, session=await in_thread(palace.sessions.own))

    def _rooms_of(self, learnings: Iterable[Learning], healed: Iterable[HealedChange]) -> dict[str, str]:
        paths = {change.path for change in self.state.stale} | {change.path for change in healed}
        return self._palace.rooms_of(
            paths | {anchor.path for learning in learnings for anchor in learning.anchors}
        )

    def _differs(self, what: str, token: object) -> bool:
        before, self._seen[what] = self._seen.get(what), token
        return before != token

    def _publish(self, **news: Any) -> None:
        self.state = replace(self.state, **news)
        self.post_message(StateChanged())

    @contextmanager
    def _reporting_once(self, task: str) -> Iterator[None]:
        """Catch an error of this task and warn of it, unless the same error was already reported."""
        try:
            yield
        except Exception as error:
            if str(error) not in self._failures.values():
                warn(self, error)
            self._failures[task] = str(error)
        else:
            self._failures.pop(task, None)
