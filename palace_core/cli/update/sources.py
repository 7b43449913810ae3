"""Where an installation came from (its `direct_url.json`, PEP 610), and whether that has moved on."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from palace_core.errors import PalaceError
from palace_core.programs import find_program

_SECONDS_TO_ANSWER = 60
_SHIPPED = {"palace_core": "palace_core", "palace_tui": "palace_tui", "themes": "palace_tui/builtin_themes"}
_CODE_SUFFIXES = (".py", ".scm", ".tcss", ".html", ".json", ".jsonc", ".toml")
_BY_HAND = "Install the newer version the way that you installed this one."


@dataclass(frozen=True)
class Comparison:
    is_behind: bool
    detail: str  # a sentence


@dataclass(frozen=True)
class GitSource:
    url: str
    revision: str | None  # the branch, tag or commit that was asked for
    commit: str
    subdirectory: str | None

    @property
    def location(self) -> str:
        revision = f"@{self.revision}" if self.revision else ""
        subdirectory = f"#subdirectory={self.subdirectory}" if self.subdirectory else ""
        return f"git+{self.url}{revision}{subdirectory}"

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.location,)

    def compare(self) -> Comparison:
        revision = self.revision or "HEAD"
        names = [f"refs/heads/{revision}", f"refs/tags/{revision}^{{}}", f"refs/tags/{revision}", revision]
        found = self._ask_git(names)
        name = next((name for name in names if name in found), None)
        if name is None and not self.commit.startswith(revision.lower()):
            raise PalaceError(f"{self.url} no longer has {revision}. {_BY_HAND}")
        if name and found[name] != self.commit:
            return Comparison(True, f"{revision} has moved from {self.commit[:10]} to {found[name][:10]}.")
        if name is None or name.startswith("refs/tags/"):
            return Comparison(
                False, f"It is pinned to {revision}; install it without that to follow a branch."
            )
        return Comparison(False, f"{revision} is still at {self.commit[:10]}.")

    def _ask_git(self, names: list[str]) -> dict[str, str]:
        if not (git := find_program("git")):
            raise PalaceError("Cannot run git: it is not on PATH. Install it and try again.")
        # Not from the current folder, whose git configuration may be a stranger's.
        with tempfile.TemporaryDirectory() as nowhere:
            command = [git, "ls-remote", "--", self.url, *names]
            try:
                done = subprocess.run(
                    command, cwd=nowhere, capture_output=True, errors="replace", timeout=_SECONDS_TO_ANSWER
                )
            except OSError as error:
                raise PalaceError(f"Cannot run git: {error.strerror}. Install it and try again.") from error
            except subprocess.TimeoutExpired:
                raise PalaceError(f"{self.url} does not answer. Try again later.") from None
        if done.returncode:
            cause = done.stderr.strip().partition("\n")[0].removeprefix("fatal: ").rstrip(".")
            raise PalaceError(f"Cannot reach {self.url}: {cause}. Check the connection and your access.")
        return {name: commit for commit, name in re.findall(r"^(\w+)\t(.+)$", done.stdout, re.MULTILINE)}


@dataclass(frozen=True)
class FolderSource:
    folder: Path
    is_editable: bool
    installed: Distribution

    @property
    def location(self) -> str:
        return str(self.folder)

    @property
    def arguments(self) -> tuple[str, ...]:
        return ("--editable", self.location) if self.is_editable else (self.location,)

    def compare(self) -> Comparison:
        """Return whether the source folder differs from the installed files, and a sentence on why."""
        project = self.folder / "pyproject.toml"
        if not (project.is_file() and (self.folder / "palace_core").is_dir()):
            raise PalaceError(f"{self.folder}, which this was installed from, is gone. {_BY_HAND}")
        files = {file.as_posix(): Path(file.locate()) for file in self.installed.files or ()}
        installed_at = max(
            (path.stat().st_mtime for path in files.values() if path.name == "RECORD"), default=0
        )
        if project.stat().st_mtime > installed_at:
            return Comparison(True, "Its pyproject.toml has changed.")
        if self.is_editable:
            return Comparison(False, "It runs from that folder: pull there for newer code.")
        for place, shipped_as in _SHIPPED.items():
            for original in (self.folder / place).rglob("[!.]*.*"):
                copy = files.get(f"{shipped_as}/{original.relative_to(self.folder / place).as_posix()}")
                if original.suffix in _CODE_SUFFIXES and _content(original) != (copy and _content(copy)):
                    return Comparison(True, "Its files have changed.")
        return Comparison(False, "That folder holds the same code: pull there first for anything newer.")


Source = GitSource | FolderSource


def source_of(installed: Distribution) -> Source:
    """Return the folder or repository that we were installed from.

    It is never a package index, where a package of this name is not known to be this project.
    """
    try:
        record = json.loads(installed.read_text("direct_url.json") or "{}")
    except ValueError:
        record = {}
    match record:
        case {"url": str(url), "vcs_info": {"vcs": "git", "commit_id": str(commit)}}:
            revision = record["vcs_info"].get("requested_revision")
            return GitSource(url, revision, commit, record.get("subdirectory"))
        case {"url": str(url), "dir_info": dict(details)}:
            folder = Path(url2pathname(urlsplit(url).path), record.get("subdirectory") or "")
            return FolderSource(folder, bool(details.get("editable")), installed)
        case {"url": str(url)}:
            raise PalaceError(f"This was installed from {url}, which is no git URL or folder. {_BY_HAND}")
    raise PalaceError(f"There is no record of where this was installed from. {_BY_HAND}")


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
