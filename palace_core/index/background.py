"""Keeping a long-lived process's index fresh without making its caller wait for long."""

import threading
from collections.abc import Callable


class Refresher:
    """Runs `refresh` on a thread of its own, one run at a time, for any number of callers."""

    def __init__(self, refresh: Callable[[], object]) -> None:
        self._refresh = refresh
        self._changed = threading.Condition()
        self._asked = self._served = self._given_up = 0  # each counts callers' tickets
        self._failure: Exception | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_overdue(self) -> bool:
        """Whether a refresh is still running after a caller gave up waiting for it."""
        return self._given_up > self._served

    def wait(self, seconds: float) -> bool:
        """Request a refresh, and return whether it ended within `seconds`. Its error is raised here."""
        with self._changed:
            self._asked += 1
            ticket = self._asked
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="palace-refresh", daemon=True)
                self._thread.start()
            if not self._changed.wait_for(lambda: self._served >= ticket, seconds):
                self._given_up = max(self._given_up, ticket)
                return False
            if self._failure:
                raise self._failure
            return True

    def join(self) -> None:
        if thread := self._thread:
            thread.join()

    def _serve(self) -> None:
        while True:
            ticket, failure = self._asked, None
            try:
                self._refresh()
            except Exception as error:
                failure = error
            with self._changed:
                self._served, self._failure = ticket, failure
                self._changed.notify_all()
                if self._served == self._asked:
                    self._thread = None
                    return
