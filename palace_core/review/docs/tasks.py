"""What became of a make target, a recipe of just, or a package script that a document names."""

import json
import re
from functools import cached_property

from palace_core.changes.trees import Tree
from palace_core.location import Location
from palace_core.paths import upward
from palace_core.review.docs.evidence import Claim, EarlierDocs
from palace_core.review.docs.history import Outcome, RemovalLog
from palace_core.review.docs.references import task_named
from palace_core.review.repository import Repository

_MOST_STEPS = 6
_TASK_FILES = {
    "make": r"(?i)(^|/)(gnu)?makefile$|\.mk$",
    "just": r"(?i)(^|/)\.?justfile$",
    "npm": r"(^|/)package\.json$",
}
_RULE = r"(?m)^(?:alias )?@?([\w./ -]++)[^:\n]*+:(?:=(?= \w+$)|(?!=))(.*(?:\n[ \t].*)*)"


class TaskCheck:
    def __init__(
        self, repository: Repository, tree: Tree, history: RemovalLog, evidence: EarlierDocs
    ) -> None:
        self._repository = repository
        self._tree = tree
        self._history = history
        self._evidence = evidence
        self._parsed: dict[tuple[str, str | None], dict[str, str]] = {}

    def outcome(self, claim: Claim) -> Outcome | None:
        """Return what became of the task or script that a claim names. None if it exists or never did."""
        program, name = task_named(claim.reference.text)
        runner = "just" if program == "just" else "make" if program.endswith("make") else "npm"
        losses = [loss for loss in self._history.losing_name(name) if _serves(loss[1], runner, claim)]
        if not losses or any(
            name in self._tasks(path) for path in self._files if _serves(path, runner, claim)
        ):
            return None
        for step, path in losses[:_MOST_STEPS]:
            before = self._tasks(path, step.before)
            if name in before and self._evidence.predates(claim, step):
                if (
                    program != "npm"
                    and runner == "npm"
                    and f'"{name}":' in (self._tree.searched_text(path) or "")
                ):
                    return None  # the other package managers also run a dependency's own command
                same = [
                    new
                    for new, body in self._tasks(path).items()
                    if new not in before and body == before[name]
                ]
                if len(same) != 1 or not before[name]:
                    return Outcome(step)
                command = claim.reference.text.removesuffix(name)
                run = "run " * (runner == "npm" and "run" not in command)
                return Outcome(step, str(Location(path, same[0])), command + run + same[0])
        return None

    def _tasks(self, path: str, commit: str | None = None) -> dict[str, str]:
        """Return the tasks of a file in the tree that is checked, or at an earlier commit."""
        if (path, commit) not in self._parsed:
            text = self._repository.text(commit, path) if commit else (self._tree.searched_text(path) or "")
            self._parsed[path, commit] = tasks_in(path, text)
        return self._parsed[path, commit]

    @cached_property
    def _files(self) -> list[str]:
        return [path for path in self._tree.listing.files if path.endswith(("file", ".mk", "package.json"))]


def tasks_in(path: str, text: str) -> dict[str, str]:
    """Return the commands of each make target, just recipe or package script in a file, by name."""
    if not path.endswith(".json"):
        rules = re.findall(_RULE, text)
        return {name: " ".join(body.split()) for names, body in rules for name in names.split()}
    try:
        return {name: str(command) for name, command in json.loads(text)["scripts"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def _serves(path: str, runner: str, claim: Claim) -> bool:
    """Whether a task file is the runner's, and is above the document or in a folder that it names."""
    if not re.search(_TASK_FILES[runner], path):
        return False
    folder = path.rpartition("/")[0]
    return (
        path.endswith(".mk")
        or folder in upward(claim.path)
        or folder.rpartition("/")[2] in claim.document.text
    )
