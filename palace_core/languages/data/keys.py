"""The tree of keys in a data file."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from palace_core.syntax import grammars
from palace_core.syntax.canonical.parts import operands, text_of
from palace_core.syntax.outline.definition import VALUE_SIGNATURE_LIMIT, Definition
from palace_core.syntax.outline.lines import Lines
from palace_core.text import shorten

_NAMING = ("name", "id", "alert", "job_name")  # the key that names an item of a list
_YAML_KEY = re.compile(
    r"""( *+)(- ++)?("[^"]*+"|'[^']*+'|[^\s#"'\[{&*!|>%-][^#]{0,200}?) *+:(?: ++(.*+)|$)"""
)
_OPENS_A_BLOCK = re.compile(r"(?:[&!]\S*\s*)*(?:#.*)?").fullmatch


class Key(NamedTuple):
    definition: Definition
    children: Callable[[], list["Key"]]


def top_keys(language: str, lines: Lines) -> list[Key]:
    if language == "yaml":
        return list(_yaml_documents(lines))
    root = grammars.parse(language, lines.text.encode(errors="replace")).root_node
    holder = next(iter(operands(root)), root) if language == "json" else root
    return _parsed_keys(lines, holder, None) if holder.type != "array" else []


def _parsed_keys(lines: Lines, holder: Node, parent: str | None) -> list[Key]:
    """The keys in a JSON object, or in a TOML document or table."""
    keys = []
    for node in operands(holder):
        parts = operands(node)
        if node.type not in ("pair", "table", "table_array_element") or not parts:
            continue
        steps = re.findall(r"""(?:"[^"]*"|'[^']*'|[^.\s"']+)""", text_of(parts[0]))
        if node.type == "table_array_element":
            pairs = (operands(pair) for pair in parts[1:] if pair.type == "pair")
            steps += [text_of(pair[-1]) for pair in pairs if text_of(pair[0]) in _NAMING][:1]
        *owners, name = [step.strip("\"'") for step in steps] or [""]
        end = (
            parts[-1]
            if len(parts) > 1
            else next(child for child in node.children[::-1] if child.type != "comment")
        )
        (first, start), (last, stop) = node.start_point, end.end_point
        above = ".".join(filter(None, (parent, *owners))) or None
        definition = lines.definition(name or '""', "key", first + 1, last + 1, above)
        if node.type == "pair":
            own = shorten(text_of(node), VALUE_SIGNATURE_LIMIT) if first == last else definition.signature
            definition = definition._replace(columns=(start, stop), signature=own)
        inner = parts[-1] if node.type == "pair" else node
        keys.append(Key(definition, partial(_parsed_keys, lines, inner, definition.qualified)))
    return keys


def _yaml_documents(lines: Lines) -> Iterator[Key]:
    """The top keys of each document. A Kubernetes object is one resource, such as `Deployment.cart`."""
    breaks = [number for number, line in enumerate(lines.all, 1) if line.startswith(("---", "..."))]
    for before, after in zip([0, *breaks], [*breaks, len(lines.all) + 1], strict=True):
        keys = _yaml_keys(lines, before + 1, after - 1, None)
        by_name = {key.definition.name: key for key in keys}
        inner = by_name["metadata"].children() if {"kind", "metadata"} <= by_name.keys() else []
        if name := next((_value(lines, key) for key in inner if key.definition.name == "name"), ""):
            first, last = keys[0].definition.line_start, keys[-1].definition.line_end
            kind = _value(lines, by_name["kind"]) or "Object"
            own, parent = (kind, None) if "{{" in name else (name, kind)  # a template has no name yet
            whole = lines.definition(own, "resource", first, last, parent)
            whole = whole._replace(signature=f"{kind} {name}"[:200])
            yield Key(whole, partial(_yaml_keys, lines, first, last, whole.qualified))
        else:
            yield from keys


def _yaml_keys(lines: Lines, first: int, last: int, parent: str | None, in_item: bool = False) -> list[Key]:
    """The outermost keys and named items on some lines.

    YAML is read by its indentation, which also serves the templates that no grammar can parse.
    """
    keys = []
    for start, end in _yaml_entries(lines, first, last, in_item):
        line = lines.all[start - 1]
        if line.lstrip().startswith("- ") and not (in_item and start == first):
            own = _yaml_keys(lines, start, end, None, True)
            if name := next((_value(lines, key) for key in own if key.definition.name in _NAMING), ""):
                item = lines.definition(name, "key", start, end, parent)
                keys.append(Key(item, partial(_yaml_keys, lines, start, end, item.qualified, True)))
        elif key := _YAML_KEY.match(line):
            definition = lines.definition(key[3].strip("\"'") or '""', "key", start, end, parent)
            is_block = _OPENS_A_BLOCK(key[4] or "")
            keys.append(
                Key(
                    definition,
                    partial(_yaml_keys, lines, start + 1, end, definition.qualified) if is_block else list,
                )
            )
    return keys


def _yaml_entries(lines: Lines, first: int, last: int, in_item: bool) -> list[list[int]]:
    """The first and last line of each entry at the outermost indentation."""
    entries: list[list[int]] = []
    level, is_list = -1, False
    for number in range(first, last + 1):
        line = lines.all[number - 1]
        if in_item and number == first:
            line = line.replace("-", " ", 1)
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        is_item = text.startswith("- ") or text == "-"
        if not text.strip() or (text.startswith("#") and (indent <= level or not entries)):
            continue
        if entries and (indent > level or (is_item and not is_list) or text.startswith(("]", "}", "{{"))):
            entries[-1][1] = number
        elif not text.startswith("{{"):
            level, is_list = indent, is_item
            entries.append([number, number])
    return entries


def _value(lines: Lines, key: Key) -> str:
    found = _YAML_KEY.match(lines.all[key.definition.line_start - 1])
    return (found[4] or "").partition(" #")[0].strip().strip("\"'") if found else ""
