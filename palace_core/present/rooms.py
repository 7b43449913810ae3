"""What is said of a room, in the map and on its own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from palace_core.location import Location, split_label, symbol_name
from palace_core.present.parts import Report, Row, Section, name, place, quote, sections, spans, words
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.map.records import Landmark, MappedRoom, Orientation
    from palace_core.workspace.records import Playbook, Room

NO_ROOMS = "There are no files here yet, so there are no rooms."
_MOST_LANGUAGES = 5


def orientation_report(found: Orientation) -> Report:
    """Return a project overview as a report: its stack, commands, entry points, routes, models and jobs."""
    stack = [Row((quote(", ".join(names), "plain"),)) for names in (found.languages, found.stack) if names]
    routes = sum(group.count for group in found.routes)
    return Report(
        sections(
            Section("stack", "Stack", stack),
            Section("run", "To run it", _landmark_rows(found.run)),
            Section("test", "To test it", _landmark_rows(found.test)),
            Section("starts", "It starts at", _landmark_rows(found.starts)),
            Section("routes", "Routes", _landmark_rows(found.routes), f"{routes:,}"),
            Section("models", "Models", _landmark_rows(found.models), f"{len(found.models):,}"),
            Section("jobs", "Jobs", _landmark_rows(found.jobs), f"{len(found.jobs):,}"),
        ),
        heading=Row((quote(found.summary, "plain"),)) if found.summary else None,
    )


def orientation_lists(found: Orientation) -> dict[str, Sequence[str]]:
    """Return the orientation as short lists by title, for where it has only a few lines."""
    lists: dict[str, Sequence[str]] = {
        "stack": list(dict.fromkeys((*found.languages, *found.stack))),
        "run": [command.name for command in found.run],
        "test": [command.name for command in found.test],
        "starts at": [start.path for start in found.starts],
        "routes": [f"{group.name} ({group.count:,})" for group in found.routes],
        "models": [model.name for model in found.models],
        "jobs": [job.name for job in found.jobs],
    }
    return {title: items for title, items in lists.items() if items}


def _landmark_rows(landmarks: Iterable[Landmark]) -> list[Row]:
    return [
        Row(
            spans(
                name(mark.name),
                words(plural(mark.count, "route")) if mark.count else None,
                place(mark.path, mark.line),
            ),
            Location.at(mark.path, mark.line),
            mark,
        )
        for mark in landmarks
    ]


def map_lists(room: MappedRoom) -> dict[str, Sequence[str]]:
    """Return the short lists that the map shows under a room, by title."""
    lists: dict[str, Sequence[str]] = {
        "start at": [path for path in room.entry_points if path != "."],
        "handles": [plural(room.routes, "route")] if room.routes else (),
        "symbols": [name(symbol_name(location)).text for location in room.key_symbols],
        "uses": [f"{use.name} ({use.references:,})" if use.references else use.name for use in room.uses],
    }
    return {title: items for title, items in lists.items() if items}


def room_report(room: Room, mapped: MappedRoom | None, playbooks: Sequence[Playbook]) -> Report:
    """Return all that is known of a room but its files. `mapped` is None while there is no map."""
    languages = ", ".join(f"{language} {count:,}" for language, count in room.languages[:_MOST_LANGUAGES])
    size = f"{plural(room.files, 'file')}: {languages}" if languages else plural(room.files, "file")
    dependencies = _text_rows(room.depends_on)
    if mapped:
        dependencies = [
            Row(spans(name(use.name), words(plural(use.references, "reference")) if use.references else None))
            for use in mapped.uses
        ]
    key_symbols = [key_symbol_row(label) for label in mapped.key_symbols] if mapped else []
    most_changed = [path for path, _ in mapped.most_changed] if mapped else []
    names = [playbook.name for playbook in playbooks if room.name in playbook.rooms]
    return Report(
        sections(
            Section("entry_points", "Entry points", path_rows(room.entry_points)),
            Section("includes", "Includes", _text_rows(room.include_globs)),
            Section("key_symbols", "Key symbols", key_symbols),
            Section("depends_on", "Depends on", dependencies),
            Section("docs", "Docs", path_rows(mapped.docs if mapped else ())),
            Section("most_changed", "Most changed lately", path_rows(most_changed)),
            Section("steps", "Steps", _text_rows(room.steps)),
            Section("artifacts", "Artifacts", _text_rows(room.artifacts)),
            Section("playbooks", "Playbooks", _text_rows(names)),
        ),
        heading=Row(
            (name(room.name), place(room.manifest) if room.manifest else words("derived")),
            Location(room.manifest) if room.manifest else None,
            details=(Row((quote(room.summary, "plain"),)), Row((words(size),))),
        ),
    )


def playbook_report(playbook: Playbook) -> Report:
    steps = [f"{number}. {step}" for number, step in enumerate(playbook.steps, 1)]
    checks = [": ".join(filter(None, check)) for check in playbook.checks]
    return Report(
        sections(
            Section("rooms", "Rooms", _text_rows(playbook.rooms)),
            Section("steps", "Steps", _text_rows(steps)),
            Section("evidence", "Evidence to gather", _text_rows(playbook.evidence)),
            Section("checks", "Checks", _text_rows(checks)),
        ),
        heading=Row(
            (name(playbook.name), place(playbook.manifest)),
            Location(playbook.manifest),
            details=(Row((quote(playbook.summary, "plain"),)),),
        ),
    )


def key_symbol_row(label: str) -> Row:
    path, symbol = split_label(label)
    return Row((name(symbol), place(path)), Location(path, symbol))


def path_rows(paths: Iterable[str]) -> list[Row]:
    return [Row((place(path),), Location(path)) for path in paths]


def _text_rows(texts: Iterable[str]) -> list[Row]:
    return [Row((quote(text, "plain"),)) for text in texts]
