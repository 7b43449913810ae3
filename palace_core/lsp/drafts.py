"""Writing a learning in the editor itself, since the protocol has no way to ask for text.

A draft is a file in the user's folder. Each save stores it, and it is deleted only once it has been stored.
"""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from palace_core import Learning, Palace, PalaceError, clock
from palace_core.files import user_folder, write_atomic
from palace_core.text import decode, one_line, storable

_POLL = 0.3  # seconds
_PATIENCE = 3600  # seconds without a save, after which a draft is no longer watched


class Draft:
    def __init__(self, palace: Palace, anchor: str, text: str, tell: Callable[[str, bool], None]) -> None:
        """Keep a refused `text` as a draft. `tell` takes a message, and whether it is an error."""
        self._palace = palace
        self._anchor = anchor
        self._tell = tell
        self._header = f"<!-- Write what should be remembered about {one_line(anchor)}, and save. -->"
        self.file: Path = user_folder() / "drafts" / f"learning-{clock.new_id()}.md"
        write_atomic(self.file, storable(f"{self._header}\n{text}\n").encode())
        self._raw = self.file.read_bytes()
        self._learning: Learning | None = None
        self._is_disposable = not text
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        """Store a last save, such as that of `:wq`."""
        self._closed.set()
        self._watcher.join()

    def _watch(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not self._closed.wait(_POLL) and time.monotonic() < deadline:
            if self._take_save():
                deadline = time.monotonic() + _PATIENCE
        self._take_save()
        if self._is_disposable:
            self.file.unlink(missing_ok=True)

    def _take_save(self) -> bool:
        try:
            raw = self.file.read_bytes()
        except OSError:  # some editors save by renaming
            return False
        if raw == self._raw:
            return False
        self._raw = raw
        if text := decode(raw).replace(self._header, "").strip():
            self._store(text)
        return True

    def _store(self, text: str) -> None:
        try:
            if self._learning and not self._learning.repeated:
                self._learning = self._palace.learnings.edit(self._learning.id, text)
            else:
                self._learning = self._palace.learn(text, anchors=[self._anchor])
        except PalaceError as error:
            self._is_disposable = False
            self._tell(f"The learning was not stored. {error} Its text is kept in {self.file}.", True)
        else:
            self._is_disposable = True
            self._tell(remembered(self._learning), False)


def remembered(learning: Learning) -> str:
    return f"Remembered, about {'; '.join(anchor.coverage for anchor in learning.anchors)}."
