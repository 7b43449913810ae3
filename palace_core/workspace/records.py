"""What the curated files say."""

from palace_core.errors import ConfigError
from palace_core.record import Record


class Room(Record):
    """A named part of the repository. `manifest` is its file; a derived room has none."""

    name: str
    summary: str = ""
    entry_points: tuple[str, ...] = ()
    include_globs: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    manifest: str | None = None
    files: int = 0
    size: int = 0
    languages: tuple[tuple[str, int], ...] = ()  # with their numbers of files, commonest first


class Playbook(Record):
    """How to go about one kind of task. Its steps and checks are shown, never run."""

    name: str
    summary: str
    rooms: tuple[str, ...]
    steps: tuple[str, ...]
    evidence: tuple[str, ...]
    checks: tuple[tuple[str, str], ...]  # a name and what is expected
    manifest: str


class Problem(Record):
    """Something wrong in a curated file."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


def as_problem(error: ConfigError) -> Problem:
    return Problem(error.path, error.line, error.cause)
