"""Where a model's files are: in a folder of the user's, or in the Hugging Face hub's cache."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace_core.workspace.settings import DEFAULT_MODEL

TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # best first

_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_DIGESTS = (
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)


class UnusableModel(Exception):
    """The message is the cause, as a clause that begins with `it` or `its`."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice


class MissingModel(UnusableModel):
    """Its files are not on disk."""


class DamagedModel(UnusableModel):
    """Downloading the files again may help."""


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


class ModelSource(NamedTuple):
    """A repository of the hub at a revision or, without a revision, a folder."""

    name: str
    revision: str = ""

    @classmethod
    def named(cls, setting: str) -> "ModelSource":
        if os.path.isabs(folder := os.path.expanduser(setting)):
            return cls(folder)
        name, _, revision = setting.partition("@")
        return cls(name, revision or (_DEFAULT_REVISION if name == DEFAULT_MODEL else "main"))

    @property
    def digests(self) -> tuple[str, str] | None:
        """The SHA-256 that each file must have, if that is known."""
        return _DEFAULT_DIGESTS if self == (DEFAULT_MODEL, _DEFAULT_REVISION) else None

    def files(self) -> ModelFiles | None:
        """Return the paths of the model's weights and tokenizer, or None unless both are on disk."""
        folder = self._snapshot() if self.revision else Path(self.name)
        names = WEIGHTS[:1] if self.digests else WEIGHTS
        weights = next((folder / name for name in names if os.path.isfile(folder / name)), None)
        return (
            ModelFiles(weights, folder / TOKENIZER)
            if weights and os.path.isfile(folder / TOKENIZER)
            else None
        )

    def written_at(self) -> float:
        """Return when the newer of the files was written, in seconds since 1970."""
        try:
            return max(map(os.path.getmtime, self.files() or ()), default=0.0)
        except OSError:
            return 0.0

    def _snapshot(self) -> Path:
        """Return the model's folder in the hub's cache, without importing the hub's slow client."""
        repository = hub_cache() / f"models--{self.name.replace('/', '--')}"
        commit = self.revision
        with suppress(OSError, ValueError):
            commit = (repository / "refs" / self.revision).read_text(encoding="ascii").strip()
        return repository / "snapshots" / commit


def hub_cache() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    folder = os.environ.get("HF_HUB_CACHE") or f"{home}/hub"
    return Path(os.path.expandvars(os.path.expanduser(folder)))


def is_offline() -> bool:
    return os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")
