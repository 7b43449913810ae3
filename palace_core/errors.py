"""The errors that callers can catch. Each message is one line: the cause, then the next step."""


class PalaceError(Exception):
    """Base of every error that Mind Palace raises on purpose."""


class InputError(PalaceError, ValueError):
    """An argument cannot be used as given. Nothing was changed."""


class NotFoundError(InputError):
    """A named room, playbook, file, symbol, learning or session does not exist."""


class WorkspaceError(PalaceError):
    """The folder cannot serve as a workspace."""


class ConfigError(PalaceError):
    """A curated or settings file is broken."""

    def __init__(self, path: str, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.path = path
        self.line = line
        self.cause = cause


class StorageError(PalaceError):
    """A database or file could not be read or written: a full disk, a lock, damage, a newer format."""
