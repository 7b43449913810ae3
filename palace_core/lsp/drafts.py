"""Writing a learning in the editor itself, since the protocol has no way to ask for text.

A draft is a file in the user's folder. Each save stores it, and it is deleted only once it has been stored.
"""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from palace_core import Learning, PalaceError, clock
from palace_core.files import user_folder, write_atomic
from palace_core.text import decode, one_line, storable

_POLL = 0.3  # seconds
_PATIENCE = 3600  # seconds without a save, after which a draft is no longer watched

Store = Callable[[str, Learning | None], Learning]
"""Stores a text as a new learning, or as the new text of the given one."""


class Draft:
    def __init__(
        self,
        subject: str,
        text: str,
        store: Store,
        complain: Callable[[str], None],
        *,
        learning: Learning | None = None,
        is_waiting: Callable[[], bool] | None = None,
    ) -> None:
        """Start with `text`, which is that of `learning` if one is edited.

        Nothing is stored while `is_waiting` says that the code is unsaved. The text is stored once it is.
        """
        self._store, self._complain, self._is_waiting = store, complain, is_waiting or (lambda: False)
        self._header = f"<!-- Write what should be remembered about {one_line(subject)}, and save. -->"
        self.file: Path = user_folder() / "drafts" / f"learning-{clock.new_id()}.md"
        write_atomic(self.file, storable(f"{self._header}\n{text}\n").encode())
        self._raw = self.file.read_bytes()
        self._learning = learning
        self._unstored = text if is_waiting else ""
        self._is_disposable = bool(learning) or not text
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        """Stop watching the draft's file, after storing any last save such as that of `:wq`."""
        self._closed.set()
        self._watcher.join()

    def _watch(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not self._closed.wait(_POLL) and time.monotonic() < deadline:
            if self._read_save():
                deadline = time.monotonic() + _PATIENCE
            self._store_text()
        self._read_save()
        self._store_text()
        if self._is_disposable:
            self.file.unlink(missing_ok=True)

    def _read_save(self) -> bool:
        """Read the draft's file, and return whether it was saved since the last read."""
        try:
            raw = self.file.read_bytes()
        except OSError:  # some editors save by renaming
            return False
        if raw == self._raw:
            return False
        self._raw, self._unstored = raw, decode(raw).replace(self._header, "").strip()
        self._is_disposable &= not self._unstored
        if self._unstored and self._is_waiting():
            self._complain("The code is not saved yet. Save its file, and the learning will be stored.")
        return True

    def _store_text(self) -> None:
        if self._unstored and not self._is_waiting():
            text, self._unstored = self._unstored, ""
            try:
                earlier = self._learning if self._learning and not self._learning.repeated else None
                self._learning = self._store(text, earlier)
                self._is_disposable = True
            except PalaceError as error:
                self._complain(f"The learning was not stored. {error} Its text is kept in {self.file}.")
