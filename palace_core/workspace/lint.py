"""Checking the curated files against each other and against the tree."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from palace_core.errors import ConfigError, WorkspaceError
from palace_core.files import inside
from palace_core.jsonc.document import CuratedDocument
from palace_core.text import did_you_mean
from palace_core.workspace.config import CONFIG
from palace_core.workspace.records import Problem, Room, as_problem
from palace_core.workspace.root import Workspace

_GUARDRAILS = ("doNotTouchGlobs", "readOnlyGlobs")


def lint(workspace: Workspace, derived: Callable[[], Collection[str]]) -> list[Problem]:
    """Return every problem in the curated files. `derived` gives the room names if no room is written."""
    try:
        root, config = workspace.root, workspace.config()
    except ConfigError as error:
        return [as_problem(error), *workspace.rooms().problems, *workspace.playbooks().problems]
    rooms, playbooks = workspace.rooms(), workspace.playbooks()
    problems = list(workspace.problems())
    for key in config.document.table("guardrails"):
        if key not in _GUARDRAILS:  # a misspelt guardrail guards nothing
            message = f"{key} is not a guardrail.{did_you_mean(key, _GUARDRAILS)}"
            problems.append(Problem(CONFIG, config.document.line_of(key), message))
    problems += _negations(root, CONFIG, (*config.do_not_touch.patterns, *config.read_only.patterns))
    try:
        problems += _negations(root, CONFIG, config.ignored_docs.patterns)
    except ConfigError as error:
        problems.append(as_problem(error))
    references = [(CONFIG, config.default_room)] if config.default_room else []
    references += [(playbook.manifest, name) for playbook in playbooks.items for name in playbook.rooms]
    for room in rooms.items:
        references += [(str(room.manifest), name) for name in room.depends_on]
        problems += _check_room(root, room)
    if references and not rooms.problems:  # else the missing room may well be the broken one
        known = {room.name for room in rooms.items} or {config.default_room, *derived()}
        problems += [
            _problem(root, file, name, f"there is no room named {name}.{did_you_mean(name, known)}")
            for file, name in references
            if name not in known
        ]
    return problems


def _check_room(root: Path, room: Room) -> Iterator[Problem]:
    manifest = str(room.manifest)
    if not room.entry_points and not room.include_globs:
        yield Problem(manifest, 1, "the room has no entryPoints, so no file is in it")
    yield from _negations(root, manifest, room.include_globs)
    for entry in room.entry_points:
        try:
            if not os.path.lexists(inside(root, entry)):
                yield _problem(root, manifest, entry, f"entry point {entry} does not exist")
        except WorkspaceError as error:
            yield _problem(root, manifest, entry, f"entry point {error}")


def _negations(root: Path, file: str, globs: Iterable[str]) -> Iterator[Problem]:
    for glob in globs:
        if glob.startswith("!"):
            message = f"{glob} makes no exception, as ! would in .gitignore. Narrow the other globs instead."
            yield _problem(root, file, glob, message)


def _problem(root: Path, file: str, word: str, message: str) -> Problem:
    return Problem(file, CuratedDocument.read(root / file, file).line_of(word), message)
