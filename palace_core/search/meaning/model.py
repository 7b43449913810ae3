"""`Model`: whether meaning can be used right now, and what to tell people if it cannot."""

from __future__ import annotations

import re
import threading
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from palace_core.index.service import Index, Progress
    from palace_core.search.meaning.download import Download
    from palace_core.search.meaning.encoder import Encoder
    from palace_core.search.meaning.similarity import Similarity
    from palace_core.search.meaning.source import ModelSource

ModelUse = Literal["download", "present", "off"]
MODEL_USES: tuple[ModelUse, ...] = ("download", "present", "off")

_WORD = r"""[("'`]*([^\W\d_]+(?:['’-][^\W\d_]+)*)[)"'`.,:;?!]*"""
_MEGABYTE = 1_000_000


class Model:
    """One `Palace`'s use of the model. Safe to call from threads; it loads nothing until a query is in words.

    If it `waits`, a download holds up the query that starts it. Otherwise it goes on in the background.
    """

    def __init__(self, index: Index, use: ModelUse, progress: Progress | None, *, waits: bool) -> None:
        self._index, self._use, self._waits = index, use, waits
        self._progress = progress if waits else None
        self._lock = threading.Lock()
        self._download: Download | None = None
        self._told: set[str] = set()
        self._untold: list[str] = []

    def source(self) -> ModelSource | None:
        """Return the model that the user's settings name, or None if it is turned off."""
        from palace_core.search.meaning.source import ModelSource

        setting = "off" if self._use == "off" else self._index.workspace.settings().model
        return None if setting == "off" else ModelSource.named(setting)

    def similarity_to(self, query: str) -> Similarity | None:
        """Return a `Similarity` for comparing texts with a query; None if only words can be used."""
        words = _plain_words(query)
        if len(words) < 2 or (source := self.source()) is None:
            return None
        if source.digests and 2 * sum(map(str.isascii, words)) <= len(
            words
        ):  # the default reads only English
            return None
        from palace_core.search.meaning.similarity import Similarity, Vectors
        from palace_core.search.meaning.source import UnusableModel

        try:
            encoder = self._encoder(source)
        except UnusableModel as error:
            if self._use == "download":
                self._tell(
                    f"Searching by words alone, without the model {source.name}: {error}.", error.advice
                )
            return None
        return Similarity(Vectors(encoder, self._index.database, self._progress), query) if encoder else None

    def take_notices(self) -> tuple[str, ...]:
        with self._lock:
            notices, self._untold = self._untold, []
        return tuple(notices)

    def close(self) -> None:
        if download := self._download:
            download.cancel()

    def _encoder(self, source: ModelSource) -> Encoder | None:
        """Return the encoder, downloading it if allowed; None while that goes on in the background."""
        from palace_core.search.meaning.download import check_pause, forget_failure
        from palace_core.search.meaning.encoder import load
        from palace_core.search.meaning.source import DamagedModel, MissingModel, is_offline

        for is_fetched in (False, True):
            if self._download and not self._download.ended.wait(None if self._waits else 0):
                break
            try:
                encoder = load(source)
            except (MissingModel, DamagedModel) as error:
                if self._use != "download" or not source.revision or is_offline():
                    raise
                damage = str(error) if isinstance(error, DamagedModel) else None
                check_pause(source, damage)
                if not is_fetched:
                    self._fetch(source, replace=damage is not None)
            else:
                forget_failure(source)
                return encoder
        return None

    def _fetch(self, source: ModelSource, *, replace: bool) -> None:
        from palace_core.index.reports import ScanProgress
        from palace_core.search.meaning.download import Download

        size = " (24 MB)" if source.digests else ""
        notice = f"Downloading the model {source.name}{size} from Hugging Face, once, to search by meaning."
        with self._lock:
            if self._index.closed.is_set() or (self._download and not self._download.ended.is_set()):
                return
            download = self._download = Download(source, replace=replace)
        if not self._waits:
            self._tell(f"{notice} Until it is here, search goes by words.")
            threading.Thread(target=download.wait, name="palace-download", daemon=True).start()
            return
        # The notice waits for the first bytes, so that with no network there is only the line that says so.
        unsaid = [notice]

        def report(done: int, total: int) -> None:
            if self._progress:
                line = unsaid.pop() if unsaid else ""
                megabytes = done // _MEGABYTE, total // _MEGABYTE
                self._progress(ScanProgress(*megabytes, task="Downloading (MB)", notice=line))
            else:
                self._tell(notice)

        download.wait(report)

    def _tell(self, notice: str, advice: str = "") -> None:
        """Queue a notice for the user, unless it was given before, even with other `advice`."""
        with self._lock:
            if notice not in self._told:
                self._told.add(notice)
                self._untold.append(f"{notice} {advice}".strip())


def _plain_words(query: str) -> list[str]:
    """Return the words of a query that are no names, paths, URLs or numbers."""
    tokens = query.split(maxsplit=200)[:200]
    matches = (re.fullmatch(_WORD, token) for token in tokens if len(token) < 40) if tokens[1:] else ()
    words = (match[1] for match in matches if match)
    return [word for word in words if word[1:] == word[1:].lower() or word.isupper()]
