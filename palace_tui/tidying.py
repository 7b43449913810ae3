"""Collecting garbage when it is not felt. Left alone, Python does so in the middle of painting."""

import asyncio
import gc

_YOUNG = 5_000  # objects; past this many new ones, Python collects them wherever it is
_NEVER = 2**30
_PAINTED = 0.1  # seconds after a key
_UNTIDY = 100  # minor collections since the last full one


def take_over() -> None:
    """For when the imports are done: what they made stays, and full collections wait for a `Tidier`."""
    gc.freeze()
    gc.set_threshold(_YOUNG, 1, _NEVER)
    gc.enable()


class Tidier:
    def __init__(self) -> None:
        self._due: asyncio.TimerHandle | None = None

    def pressed(self) -> None:
        """Collect the young objects once this key has been answered, unless another follows."""
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_PAINTED, gc.collect, 1)

    def tick(self) -> None:
        """Collect the old ones too, if they have piled up and no key was pressed since the last tick."""
        if self._due is None and gc.get_count()[2] > _UNTIDY:
            gc.collect()
        self._due = None
