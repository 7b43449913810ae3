"""Reading YAML and `.properties` files as Spring does: as values under dotted keys."""

from typing import TYPE_CHECKING, NamedTuple

from palace_core.syntax.application.facts import Position
from palace_core.syntax.application.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node


class Setting(NamedTuple):
    text: str
    at: Position


def settings_in(file: Source) -> dict[tuple[str, ...], Setting]:
    """Parse a YAML or properties file into each key's first value. Keys are tuples, with list indexes."""
    from palace_core.syntax.grammars import parse

    found: dict[tuple[str, ...], Setting] = {}
    if file.path.endswith(".properties"):
        for key, at, match in file.find(r"(?m)^[ \t]*+([\w.\[\]-]++)[ \t]*+[=:](.*)"):
            parts = key.replace("[", ".").replace("]", "").split(".")
            found.setdefault(tuple(parts), Setting(match[2].decode(errors="replace").strip(), at))
        return found
    # Maven's `@project.version@` is no valid YAML until a build replaces it.
    root = parse("yaml", file.data.replace(b"@", b"_")).root_node
    pending: list[tuple[tuple[str, ...], Node]] = [((), root)]
    while pending:
        keys, node = pending.pop()
        children = [child for child in node.named_children if child.type != "comment"]
        if node.type.endswith("_pair") and len(children) == 2:
            name = (children[0].text or b"").decode(errors="replace").strip("\"'")
            pending.append(((*keys, *([name] if "/" in name else name.split("."))), children[1]))
        elif node.type.endswith("_scalar"):
            text = (node.text or b"").decode(errors="replace").strip("\"'")
            found.setdefault(keys, Setting(text, file.position(node.start_byte)))
        elif not node.type.endswith("_pair"):
            is_list = node.type.endswith("_sequence")
            pending += [((*keys, str(n)) if is_list else keys, child) for n, child in enumerate(children)][
                ::-1
            ]
    return found
