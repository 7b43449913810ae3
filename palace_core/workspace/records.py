"""What the curated files say."""

from dataclasses import dataclass

from palace_core.errors import ConfigError


@dataclass(frozen=True)
class Room:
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


@dataclass(frozen=True)
class Playbook:
    """How to go about one kind of task. Its steps and checks are shown, never run."""

    name: str
    summary: str
    rooms: tuple[str, ...]
    steps: tuple[str, ...]
    evidence: tuple[str, ...]
    checks: tuple[tuple[str, str], ...]  # a name and what is expected
    manifest: str


@dataclass(frozen=True)
class Problem:
    """Something wrong in a curated file."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


def as_problem(error: ConfigError) -> Problem:
    return Problem(error.path, error.line, error.cause)
