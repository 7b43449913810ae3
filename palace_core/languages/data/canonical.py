"""YAML and TOML as the values that they hold."""

import re
import textwrap
import tomllib

from tree_sitter import Node

from palace_core.syntax import grammars
from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.canonical.parts import Part, grouped, operands, text_of
from palace_core.syntax.language import Language

# Text that is a string with or without quotes, in every version of YAML.
_ALWAYS_A_STRING = re.compile(
    r"(?i)(?!(?:y|n|yes|no|on|off|true|false|null)\Z)(?:[a-z/]|\.+/)[^\n]*"
).fullmatch
_GROUPS = {
    **dict.fromkeys(("block_mapping", "flow_mapping"), "mapping"),
    **dict.fromkeys(("block_mapping_pair", "flow_pair"), "pair"),
    **dict.fromkeys(("block_sequence", "flow_sequence"), "list"),
    "document": "document",
}


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    if language.name == "toml":
        try:
            values = repr(tomllib.loads(snippet))
        except (ValueError, RecursionError):
            return None
        return None if values == "{}" else [values.replace(f"{rename!r}:", PLACEHOLDER)]
    if re.search(r"(?<!\$)\{\{|\{%", snippet):  # a template, in which layout can count
        return None
    root = grammars.parse("yaml", f"{snippet}\n".encode(errors="replace")).root_node
    flat = [] if root.has_error else _yaml_tokens(root, rename)
    return flat if "\0(pair" in flat else None  # else it may be part of a script, and not YAML at all


def _yaml_tokens(root: Node, rename: str | None) -> list[str]:
    flat: list[str] = []
    pending: list[Part] = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            flat.append(part)
        elif part.type.endswith("_scalar") or part.type in ("anchor", "alias", "tag"):
            text = _scalar(part)
            flat.append(PLACEHOLDER if text == rename else text)
        else:
            inner: list[Part] = [*operands(part)] or ["\0null"]
            pending += reversed(grouped(_GROUPS[part.type], inner) if part.type in _GROUPS else inner)
    return flat


def _scalar(node: Node) -> str:
    text = text_of(node)
    if node.type == "block_scalar":
        header, _, body = text.partition("\n")
        return (
            f"\0{header}\n{body if re.search(r'[1-9+]', header) else textwrap.dedent(body).rstrip(chr(10))}"
        )
    text = re.sub(r"\n[ \t]+", "\n", text)
    if "quote" not in node.type or re.search(r"""[\\'"]""", text[1:-1]):
        return text
    return text[1:-1] if _ALWAYS_A_STRING(text[1:-1]) else f'"{text[1:-1]}"'
