"""`palace map`."""

import argparse
import re
from collections.abc import Mapping, Sequence

from palace_core import MappedRoom, RoomMap
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_palace, warn_of_problems
from palace_core.present.parts import first_few
from palace_core.present.rooms import NO_ROOMS, map_lists, orientation_lists
from palace_core.text import plural

_MOST_LISTED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["mermaid"], help="print a diagram for Markdown or a wiki")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        found = palace.map()
        warn_of_problems(palace, out)
    if out.json:
        out.document(found)
        return 0
    if args.format:
        out.text(_mermaid(found))
    elif not found.rooms:
        out.line(NO_ROOMS)
    else:
        if found.orientation.summary:
            out.line(found.orientation.summary)
        _show_lists(orientation_lists(found.orientation), out)
        for room in found.rooms:
            out.gap()
            _show(room, out)
    for note in found.cut:
        out.note(note)
    return 0


def _show(room: MappedRoom, out: Output) -> None:
    out.line(Styled(room.name, "bold magenta"), "  ", Styled(plural(room.files, "file"), "dim"))
    out.line("  ", room.summary)
    _show_lists(map_lists(room), out)


def _show_lists(lists: Mapping[str, Sequence[str]], out: Output) -> None:
    for title, items in lists.items():
        out.line("  ", Styled(f"{title:<10}", "dim"), first_few(items, _MOST_LISTED))


def _mermaid(found: RoomMap) -> str:
    """Return the map as a Mermaid diagram. Nodes are numbered, since a room's name may hold markup."""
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
