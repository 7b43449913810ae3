"""The `palace://` resources, and playbooks as prompts."""

import re
from urllib.parse import quote, unquote

from palace_core.agents.server.client_session import ClientSession
from palace_core.agents.server.rooms import describe_room, get_context
from palace_core.errors import NotFoundError
from palace_core.text import printable, shorten

SESSION = "palace://session/current"
FILES = "palace://files/{+path}"  # the + lets a path keep its slashes
ROOMS = "palace://rooms/{name}"


def room_uri(name: str) -> str:
    return ROOMS.format(name=quote(name, safe=""))


def read(client: ClientSession, uri: str) -> str:
    if uri == SESSION:
        return printable(client.palace.briefing(client.session()))
    found = re.fullmatch(r"palace://(files|rooms)/(.+)", uri, re.DOTALL)
    if found is None:
        raise NotFoundError(
            f"There is no resource {shorten(uri, 100)!r}. "
            f"Read palace://files/PATH, palace://rooms/NAME or {SESSION}."
        )
    if found[1] == "rooms":
        return printable(describe_room(client, unquote(found[2])))
    file = client.palace.file(unquote(found[2]))
    client.saw_quietly([file.path])
    client.log("file_read", file.path)
    return printable(file.text)


def prompt(client: ClientSession, playbook: str, task: str) -> str:
    pack = get_context(client, task, client.palace.playbook(playbook).name)
    request = f"Follow the playbook {playbook}" + (f" for this task: {task}" if task.strip() else ".")
    return printable(f"{request}\n\n{pack}")
