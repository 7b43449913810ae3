"""Writing curated files, in the strict format that the original tool also accepts."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from palace_core import clock, jsonc
from palace_core.errors import InputError, NotFoundError
from palace_core.files import PALACE, inside, write_atomic
from palace_core.jsonc import editing
from palace_core.jsonc.document import CuratedDocument, plain_path
from palace_core.paths import relative_path, spelling_on_disk
from palace_core.workspace.config import CONFIG
from palace_core.workspace.manifests import manifest_files
from palace_core.workspace.records import Room

_STARTER = f"{PALACE}/playbooks/make-a-change.jsonc"
_PROFILE = f"{PALACE}/project-profile.json"


def curated(kind: str, **fields: object) -> dict[str, object]:
    """A curated file's content, with the boilerplate that its schema asks for."""
    provenance = {"createdBy": "palace", "createdAt": clock.timestamp()}
    return {"schemaVersion": "1.0.0", "kind": f"palace/{kind}", **fields, "provenance": provenance}


def write_project(
    root: Path, rooms: Sequence[Room], default_room: str, languages: Sequence[str], *, force: bool
) -> list[str]:
    """Write the config, a profile and a starter playbook where missing. Return the files written."""
    project = {"name": root.name or "project"} | ({"language": languages[0]} if languages else {})
    guardrails: dict[str, list[str]] = {"doNotTouchGlobs": [], "readOnlyGlobs": []}
    default = {"defaultRoom": default_room} if default_room else {}
    largest = sorted(rooms, key=lambda room: (room.name != default_room, -room.files))
    files = {
        _PROFILE: curated("project-profile", projectRoot=".", languages=list(languages), capabilities={}),
        _STARTER: _starter_playbook([room.name for room in largest[:3]]),
    }
    if manifest_files(root, "playbooks") and not force:
        del files[_STARTER]
    written = [name for name, content in files.items() if _write(root, name, content, force=force)]
    # Even `force` keeps the config: its guardrails may be all that holds secrets out of the index.
    config = curated("config", project=project, **default, guardrails=guardrails)
    if _write(root, CONFIG, config, force=False) or set_default_room(root, default_room):
        written.insert(0, CONFIG)
    return written


def _starter_playbook(rooms: list[str]) -> dict[str, object]:
    return curated(
        "playbook",
        name="make-a-change",
        summary="Find the code, read what is known about it, change it, and leave the notes true.",
        rooms=rooms,
        requiredEvidence=[
            {"id": "code", "description": "The code to change and its users (palace ask, palace symbol)"},
            {"id": "learnings", "description": "What is already known about that code (palace recall)"},
        ],
        verification=[
            {"name": "tests", "expectation": "The tests of the changed code pass"},
            {"name": "learnings", "expectation": "palace verify --learnings finds none drifted"},
        ],
    )


def set_default_room(root: Path, name: str) -> bool:
    """Name a default room in the config unless it has one. True if the file changed."""
    if not name:
        return False
    path = inside(root, CONFIG)
    if not path.exists():
        project = {"name": root.name or "project"}
        return _write(root, CONFIG, curated("config", project=project, defaultRoom=name), force=False)
    text = jsonc.read_text(path, CONFIG)
    if CuratedDocument(text, CONFIG).text("defaultRoom"):
        return False
    _rewrite(path, editing.set_value(text, ["defaultRoom"], name))
    return True


def write_rooms(root: Path, rooms: Iterable[Room], *, force: bool) -> list[str]:
    """Write a file for each room that has none, or for all rooms with `force`. Return the files written."""
    written = []
    for room in rooms:
        file = room.manifest or room_file(room.name)
        content = curated("room", name=room.name, summary=room.summary, entryPoints=list(room.entry_points))
        if _write(root, file, content, force=force):
            written.append(file)
    return written


def write_playbook(root: Path, name: str, summary: str, rooms: Sequence[str], steps: Sequence[str]) -> None:
    """Write a new playbook's file. An existing file is never replaced."""
    file = _named_file("playbook", name)
    content = curated("playbook", name=name, summary=summary, rooms=list(rooms))
    if not _write(root, file, content | {"steps": [{"name": step} for step in steps]}, force=False):
        raise InputError(f"{file} exists already. Choose another name.")


def room_file(name: str) -> str:
    return _named_file("room", name)


def _named_file(kind: str, name: str) -> str:
    if not re.fullmatch(r"\w[\w.+ -]{0,199}", name):
        raise InputError(f"{name!r} cannot name a {kind}. Use letters, digits, spaces, dots and dashes.")
    return f"{PALACE}/{kind}s/{name.replace(' ', '-')}.jsonc"


def entry_point(root: Path, given: str) -> str:
    """Return a typed entry point as a path from the root. Raises `NotFoundError` if it does not exist."""
    path = spelling_on_disk(root, relative_path(root, given.strip()))
    if not given.strip() or not inside(root, path).exists():
        raise NotFoundError(f"There is no file or folder {given!r}. Give a path from the workspace's root.")
    return path or "."


def add_entry_point(root: Path, manifest: str, entry: str) -> None:
    path = inside(root, manifest)
    text = jsonc.read_text(path, manifest)
    present = CuratedDocument(text, manifest).get("entryPoints")
    if isinstance(present, list):
        _rewrite(path, editing.append_item(text, ["entryPoints"], entry))
    else:
        _rewrite(path, editing.set_value(text, ["entryPoints"], [present, entry] if present else [entry]))


def remove_entry_point(root: Path, manifest: str, entry: str) -> None:
    path = inside(root, manifest)
    text = jsonc.read_text(path, manifest)
    for position, item in reversed(list(enumerate(CuratedDocument(text, manifest).items("entryPoints")))):
        if item.strip() and plain_path(item) == entry:
            text = editing.remove(text, ["entryPoints", position])
    _rewrite(path, text)


def _rewrite(path: Path, text: str) -> None:
    if b"\r\n" in path.read_bytes():
        text = text.replace("\n", "\r\n")
    write_atomic(path, text.encode())


def _write(root: Path, file: str, content: object, *, force: bool) -> bool:
    path = inside(root, file)
    if os.path.lexists(path) and not force:
        return False
    write_atomic(path, jsonc.dumps(content))
    return True
