"""Reading room and playbook files. A broken one is reported, and the others keep working."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from palace_core.errors import ConfigError, WorkspaceError
from palace_core.files import PALACE, inside
from palace_core.jsonc.document import CuratedDocument
from palace_core.workspace.globs import globs_in
from palace_core.workspace.records import Playbook, Problem, Room, as_problem

T = TypeVar("T", Room, Playbook)


class Loaded(NamedTuple, Generic[T]):
    items: tuple[T, ...]
    problems: tuple[Problem, ...]


def load_rooms(root: Path) -> Loaded[Room]:
    return _load(root, "rooms", _room)


def load_playbooks(root: Path) -> Loaded[Playbook]:
    return _load(root, "playbooks", _playbook)


def manifest_files(root: Path, folder: str) -> list[str]:
    """The curated files in one folder of `.palace/`, relative to the root."""
    try:
        names = os.listdir(inside(root, f"{PALACE}/{folder}"))
    except (FileNotFoundError, NotADirectoryError):
        return []
    wanted = (name for name in names if name.lower().endswith((".jsonc", ".json")) and name[0] != ".")
    return [f"{PALACE}/{folder}/{name}" for name in sorted(wanted)]


def _load(root: Path, folder: str, build: Callable[[CuratedDocument], T]) -> Loaded[T]:
    found: dict[str, T] = {}
    problems = []
    try:
        files = manifest_files(root, folder)
    except (WorkspaceError, OSError) as error:
        return Loaded((), (Problem(f"{PALACE}/{folder}", None, str(error)),))
    for file in files:
        try:
            document = CuratedDocument.read(inside(root, file), file)
            item = build(document)
            if item.name in found:
                raise document.wrong("name", f"{item.name} is already taken by {found[item.name].manifest}")
            found[item.name] = item
        except ConfigError as error:
            problems.append(as_problem(error))
        except WorkspaceError:
            problems.append(Problem(file, None, "is a symlink, which is never followed"))
    return Loaded(tuple(found[name] for name in sorted(found)), tuple(problems))


def _room(document: CuratedDocument) -> Room:
    return Room(
        name=_name(document),
        summary=document.text("summary") or document.text("purpose"),
        entry_points=document.paths("entryPoints"),
        include_globs=globs_in(document, "includeGlobs").patterns,
        depends_on=document.texts("dependsOn"),
        steps=_described(document, "steps", "name", "description"),
        artifacts=_described(document, "artifacts", "name", "description", "pathHint"),
        manifest=document.label,
    )


def _playbook(document: CuratedDocument) -> Playbook:
    return Playbook(
        name=_name(document),
        summary=document.text("summary") or document.text("description"),
        rooms=document.texts("rooms"),
        steps=_described(document, "steps", "name", "description", "command"),
        evidence=_described(document, "requiredEvidence", "id", "description"),
        checks=tuple(
            (
                _describe(item, "name"),
                _describe(item, "expectation", "command") if isinstance(item, dict) else "",
            )
            for item in _entries(document, "verification")
        ),
        manifest=document.label,
    )


def _name(document: CuratedDocument) -> str:
    return document.text("name") or Path(document.label).stem


def _entries(document: CuratedDocument, key: str) -> list[str | dict[str, Any]]:
    items = document.items(key)
    if not all(isinstance(item, str | dict) for item in items):
        raise document.wrong(key, "must be a list of strings or objects")
    return items


def _described(document: CuratedDocument, key: str, *fields: str) -> tuple[str, ...]:
    return tuple(filter(None, (_describe(item, *fields) for item in _entries(document, key))))


def _describe(item: str | dict[str, Any], *fields: str) -> str:
    return (
        item if isinstance(item, str) else ": ".join(str(item[field]) for field in fields if item.get(field))
    )
