"""`palace rooms` and `palace playbooks`."""

import argparse

from palace_core import MappedRoom, Palace, Playbook, Room
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_palace, warn_of_problems
from palace_core.present.parts import Section
from palace_core.present.rooms import NO_ROOMS, path_rows, playbook_report, room_report
from palace_core.record import fields_of
from palace_core.text import plural

_FILES_SHOWN = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the one to show")


def run_rooms(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        warn_of_problems(palace, out)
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
            out.line(NO_ROOMS)
    return 0


def run_playbooks(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        warn_of_problems(palace, out)
        playbooks = (palace.playbook(args.name),) if args.name else palace.playbooks()
        if out.json:
            out.document({"playbooks": [_playbook_fields(playbook) for playbook in playbooks]})
        elif args.name:
            Drawing(palace, out).report(playbook_report(playbooks[0]))
        elif playbooks:
            out.table((Styled(playbook.name, "bold"), playbook.summary) for playbook in playbooks)
        else:
            out.line("There are no playbooks. `palace init` writes a first one to .palace/playbooks/.")
    return 0


def _playbook_fields(playbook: Playbook) -> dict[str, object]:
    return fields_of(playbook) | {
        "checks": [{"name": name, "expectation": what} for name, what in playbook.checks]
    }


def _show_room(palace: Palace, room: Room, mapped: MappedRoom | None, out: Output) -> None:
    files = sorted(palace.files(room.name, refresh=False), key=lambda file: -file.symbols)
    title = "Files" if len(files) <= _FILES_SHOWN else "Files with the most symbols"
    drawing = Drawing(palace, out)
    drawing.report(room_report(room, mapped, palace.playbooks()))
    if files:
        drawing.section(Section("files", title, path_rows(file.path for file in files[:_FILES_SHOWN])))
