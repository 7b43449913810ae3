"""`palace map`."""

import argparse
import re

from palace_core import MappedRoom, RoomMap
from palace_core.cli.opening import open_palace
from palace_core.cli.output import Output, Styled
from palace_core.errors import InputError
from palace_core.text import plural

_MOST_USES = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["mermaid"], help="print a diagram for Markdown or a wiki")


def run(args: argparse.Namespace, out: Output) -> int:
    if args.format and out.json:
        raise InputError("Give either --format or --json.")
    with open_palace(args, out) as palace:
        found = palace.map()
        for problem in palace.problems():
            out.warn(str(problem))
    if out.json:
        out.document(found)
        return 0
    if args.format:
        out.text(_mermaid(found))
    elif not found.rooms:
        out.line("There are no files here yet, so there are no rooms.")
    else:
        for number, room in enumerate(found.rooms):
            if number:
                out.line()
            _show(room, out)
    for note in found.cut:
        out.note(note)
    return 0


def _show(room: MappedRoom, out: Output) -> None:
    out.line(Styled(room.name, "bold magenta"), "  ", Styled(plural(room.files, "file"), "dim"))
    out.line("  ", room.summary)
    uses = [f"{use.name} ({use.references:,})" if use.references else use.name for use in room.uses]
    more = [f"{len(uses) - _MOST_USES} more"] if len(uses) > _MOST_USES else []
    rows = {
        "start at": room.entry_points[:4],
        "symbols": [place.partition("::")[2] for place in room.key_symbols],
        "uses": [*uses[:_MOST_USES], *more],
    }
    for title, items in rows.items():
        if items:
            out.line("  ", Styled(f"{title:<10}", "dim"), ", ".join(items))


def _mermaid(found: RoomMap) -> str:
    """Nodes are numbered and labels escaped, since a room's name may be a keyword or hold markup."""
    nodes = {room.name: f"r{number}" for number, room in enumerate(found.rooms)}
    lines = ["flowchart LR"]
    for room in found.rooms:
        label = re.sub(r"[^\w .-]", lambda mark: f"#{ord(mark[0])};", room.name)
        lines.append(f'  {nodes[room.name]}["{label}"]')
    for room in found.rooms:
        for use in room.uses:
            arrow = f"-->|{use.references}|" if use.references else "-.->"
            lines.append(f"  {nodes[room.name]} {arrow} {nodes[use.name]}")
    return "\n".join(lines)
