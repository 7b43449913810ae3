"""The replies with an overview: the map, one room, and a context pack."""

from palace_core import MappedRoom, Room
from palace_core.agents.server.client_session import ClientSession
from palace_core.present.parts import first_few
from palace_core.present.rooms import map_lists, orientation_lists, room_report
from palace_core.text import one_line, plural, shorten

_MAP_SIZE = 8000  # characters
_MOST_FILES = 200
_MOST_TOKENS = 20_000  # clients cut a reply at about 25,000


def list_rooms(client: ClientSession) -> str:
    palace = client.palace
    state = palace.refresh()
    mapped = palace.map(refresh=False) if state.complete else None
    rooms = mapped.rooms if mapped else palace.rooms(refresh=False)
    opening = orientation_lists(mapped.orientation) if mapped and mapped.orientation else {}
    for width, most in ((160, 5), (120, 3), (60, 2), (0, 0)):
        entries = [_entry(room, width, most) for room in rooms]
        if sum(map(len, entries)) <= _MAP_SIZE:
            break
    lines = [
        *client.progress(state),
        f"{palace.name}: {plural(sum(room.files for room in rooms), 'file')} in {plural(len(rooms), 'room')}",
        *(one_line(f"{title}: {first_few(items, 6)}") for title, items in opening.items()),
        *entries,
        "Search one with room=NAME; palace://rooms/NAME has its details and files.",
    ]
    if playbooks := palace.playbooks():
        lines += ["", "Playbooks (give one to get_context):"]
        lines += [f"- {playbook.name}: {shorten(playbook.summary, 160)}" for playbook in playbooks]
    return "\n".join([*lines, *(f"Warning: {problem}" for problem in palace.problems()[:5])])


def describe_room(client: ClientSession, name: str) -> str:
    state = client.palace.refresh()
    room = client.palace.room(name, refresh=False)
    mapped_rooms = client.palace.map(refresh=False).rooms if state.complete else ()
    mapped = next((candidate for candidate in mapped_rooms if candidate.name == room.name), None)
    lines = [*client.progress(state), f"# {room.name}", room.summary]
    for section in room_report(room, mapped, client.palace.playbooks()).sections:
        lines += [f"{section.title}:", *(f"- {one_line(row.text())}" for row in section.rows)]
    files = sorted(client.palace.files(room.name, refresh=False), key=lambda file: file.path.count("/"))
    lines.append(f"{plural(len(files), 'file')}:")
    lines += sorted(
        f"- {file.path}{' (read-only)' if file.read_only else ''}" for file in files[:_MOST_FILES]
    )
    if len(files) > _MOST_FILES:
        lines.append(f"… and {len(files) - _MOST_FILES:,} more. Search with room={room.name} to find them.")
    return "\n".join(lines)


def get_context(
    client: ClientSession, task: str = "", playbook: str = "", diff: str = "", max_tokens: int = 4000
) -> str:
    budget = min(max_tokens, _MOST_TOKENS)
    budget -= min(len(client.heading) // 3, budget // 4)
    pack = client.palace.context(task, diff=diff or None, playbook=playbook or None, budget=budget)
    client.set_goal(task, replace=False)
    client.log("context", pack.goal, plural(len(pack.passages), "passage"))
    client.saw_quietly(passage.path for passage in pack.passages)
    return pack.markdown


def _entry(room: Room | MappedRoom, width: int, most: int) -> str:
    """Return a room's lines in the map, with a summary of `width` characters and lists of `most` items."""
    if not width:
        return f"- {room.name} ({room.files:,})"
    lists = map_lists(room) if isinstance(room, MappedRoom) else {"start at": room.entry_points}
    details = "; ".join(f"{title}: {', '.join(items[:most])}" for title, items in lists.items() if items)
    line = f"- {room.name} ({plural(room.files, 'file')}): {shorten(room.summary, width)}".removesuffix(": ")
    return f"{line}\n  {details}" if details else line
