"""The helper process that downloads a model. It is the only code that uses the network.

It prints lines of JSON for `download`, and exits with 0 if it has fetched everything.
"""

import json
import os
import sys
import threading
import time
from typing import Any, NoReturn, Self

from palace_core.search.meaning.source import TOKENIZER, WEIGHTS, ModelSource

_ANSWER_SECONDS = 4.0  # for the hub's first answer
_STALL_SECONDS = 10.0  # without a new byte; the client would go on retrying for minutes
_CHUNK = 1 << 16  # bytes between reports; the client's own 10 MB would look like a stall on a slow line
_UNREACHABLE = "it could not be downloaded, as the Hugging Face hub cannot be reached"


class _Watchdog:
    """Ends the process if the deadline passes, whatever the main thread is waiting for."""

    def __init__(self) -> None:
        self.allow(_ANSWER_SECONDS, _UNREACHABLE)
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float, cause: str = "its download stalled") -> None:
        self._deadline, self._cause = time.monotonic() + seconds, cause

    def _watch(self) -> None:
        while time.monotonic() < self._deadline:
            time.sleep(0.1)
        _fail(self._cause)


class _Progress:
    """Stands in for the client's progress bar. A retry only counts once it gets further than before."""

    def __init__(self, watchdog: _Watchdog, total: int) -> None:
        self._watchdog, self._total = watchdog, total
        self._done = self._furthest = 0

    def __call__(self, **_: Any) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, count: int) -> None:
        self._done += count
        if self._done > self._furthest:
            self._furthest = self._done
            self._watchdog.allow(_STALL_SECONDS)
            print(json.dumps({"done": min(self._done, self._total), "total": self._total}), flush=True)


def _fail(cause: str) -> NoReturn:
    print(json.dumps({"failure": cause}), flush=True)
    os._exit(1)


def _download(name: str, revision: str, cache: str, replace: bool) -> None:
    # The client reads these as it is imported. They leave only plain requests for the files.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    def size_of(file: str) -> int | None:
        """Return a file's size on the hub, or None if it is not there. Fails at once with no network."""
        try:
            size = get_hf_file_metadata(hf_hub_url(name, file, revision=revision), token=False).size or 0
        except errors.EntryNotFoundError:
            size = None
        except errors.HfHubHTTPError as error:
            _fail(f"it could not be downloaded, as the hub answered {error.response.status_code}")
        watchdog.allow(_STALL_SECONDS)
        return size

    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK
    watchdog = _Watchdog()
    try:
        found = ((file, size) for file in WEIGHTS if (size := size_of(file)) is not None)
        sizes = dict(
            [next(found, None) or _fail("it has no ONNX file"), (TOKENIZER, size_of(TOKENIZER) or 0)]
        )
    except Exception:  # each version of the client has another HTTP library, with errors of its own
        _fail(_UNREACHABLE)
    bar: Any = _Progress(watchdog, sum(sizes.values()))
    for damaged in (replace and ModelSource(name, revision).files()) or ():
        damaged.unlink()  # the client would keep a link to the wrong content
    for file in sizes:
        hf_hub_download(
            name,
            file,
            revision=revision,
            cache_dir=cache,
            force_download=replace,
            token=False,
            tqdm_class=bar,
        )


def main() -> None:
    try:
        _download(*json.loads(sys.argv[1]))
    except OSError as error:
        _fail(f"it could not be saved ({error.strerror})" if error.strerror else "its download was cut short")
