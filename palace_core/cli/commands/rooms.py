"""`palace rooms` and `palace playbooks`."""

import argparse
from collections.abc import Sequence

from palace_core import MappedRoom, Palace, Playbook, Room
from palace_core.cli.opening import location, open_palace
from palace_core.cli.output import Output, Part, Styled
from palace_core.record import fields_of
from palace_core.text import plural

_FILES_SHOWN = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the one to show")


def run_rooms(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        _warn(palace, out)
        rooms = (palace.room(args.name),) if args.name else palace.rooms()
        mapped = (
            next((m for m in palace.map(refresh=False).rooms if m.name == rooms[0].name), None)
            if args.name
            else None
        )
        if out.json:
            more = {"key_symbols": mapped.key_symbols, "uses": mapped.uses} if mapped else {}
            listed = [fields_of(room) | {"languages": dict(room.languages)} | more for room in rooms]
            out.document({"rooms": listed})
        elif args.name:
            _show_room(palace, rooms[0], mapped, out)
        elif rooms:
            rows = [
                (Styled(r.name, "bold magenta"), Styled(plural(r.files, "file"), "dim"), r.summary)
                for r in rooms
            ]
            out.table(rows, right=[1])
            if not any(room.manifest for room in rooms):
                out.note("These rooms are derived from the tree. `palace init` writes them out for editing.")
        else:
            out.line("There are no files here yet, so there are no rooms.")
    return 0


def run_playbooks(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        _warn(palace, out)
        playbooks = (palace.playbook(args.name),) if args.name else palace.playbooks()
        if out.json:
            out.document({"playbooks": [_playbook_fields(playbook) for playbook in playbooks]})
        elif args.name:
            _show_playbook(palace, playbooks[0], out)
        elif playbooks:
            out.table((Styled(playbook.name, "bold"), playbook.summary) for playbook in playbooks)
        else:
            out.line("There are no playbooks. `palace init` writes a first one to .palace/playbooks/.")
    return 0


def _warn(palace: Palace, out: Output) -> None:
    for problem in palace.problems():
        out.warn(str(problem))


def _playbook_fields(playbook: Playbook) -> dict[str, object]:
    return fields_of(playbook) | {
        "checks": [{"name": name, "expectation": what} for name, what in playbook.checks]
    }


def _show_room(palace: Palace, room: Room, mapped: MappedRoom | None, out: Output) -> None:
    languages = ", ".join(f"{name} {count:,}" for name, count in room.languages[:5])
    out.line(
        Styled(room.name, "bold magenta"),
        "  ",
        location(palace, room.manifest) if room.manifest else Styled("derived", "dim"),
    )
    out.line(room.summary)
    out.line(Styled(plural(room.files, "file") + (f": {languages}" if languages else ""), "dim"))
    _section("Entry points", [location(palace, entry) for entry in room.entry_points], out)
    _section("Includes", room.include_globs, out)
    if mapped:
        _section("Key symbols", [Styled(place, "cyan") for place in mapped.key_symbols], out)
        uses = [
            use.name + f"  {plural(use.references, 'reference')}" * bool(use.references)
            for use in mapped.uses
        ]
        _section("Depends on", uses, out)
        _section("Docs", [location(palace, path) for path in mapped.docs], out)
        _section("Most changed lately", [location(palace, path) for path, _ in mapped.most_changed], out)
    _section("Steps", room.steps, out)
    _section("Artifacts", room.artifacts, out)
    _section(
        "Playbooks", [playbook.name for playbook in palace.playbooks() if room.name in playbook.rooms], out
    )
    files = sorted(palace.files(room.name, refresh=False), key=lambda file: -file.symbols)
    title = "Files" if len(files) <= _FILES_SHOWN else "Files with the most symbols"
    _section(title, [location(palace, file.path) for file in files[:_FILES_SHOWN]], out)


def _show_playbook(palace: Palace, playbook: Playbook, out: Output) -> None:
    out.line(Styled(playbook.name, "bold"), "  ", location(palace, playbook.manifest))
    out.line(playbook.summary)
    _section("Rooms", playbook.rooms, out)
    _section("Steps", [f"{number}. {step}" for number, step in enumerate(playbook.steps, 1)], out)
    _section("Evidence to gather", playbook.evidence, out)
    _section("Checks", [": ".join(filter(None, check)) for check in playbook.checks], out)


def _section(title: str, items: Sequence[Part], out: Output) -> None:
    if items:
        out.line()
        out.line(Styled(title, "bold"))
        for item in items:
            out.line("  ", item)
