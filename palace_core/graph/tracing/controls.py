"""From a text on the screen to the control that it is on, such as a button or a form."""

import re

from palace_core.graph.application.places import line_symbol
from palace_core.index import kinds
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.syntax.application.markup import Tag, tags_in
from palace_core.syntax.expressions.tree import Positions
from palace_core.text import split_lines

WRITTEN_LABEL = "label"  # the kind of the symbol for a text that stands in the markup itself

_ACTION = re.compile(
    r"(on:?|@|v-on:|\(|ng-|wire:)(ng)?(click|submit|press)|hx-(get|post|put|patch|delete)$"
    r"|[:\[]?(form)?(action|href|to)\]?$"
)
_LABEL = r"[^\W\d_a-z][^\W_A-Z]+(\s|\W*$)"  # starts with a capitalised word, unlike a name in code
_MOST_LABELS = 10


def written_labels(reader: Reader, text: str) -> list[Symbol]:
    """Return a symbol for each line of a template or a component that spells out a text."""
    text = text.rstrip("….:!? ")
    if not re.match(_LABEL, text):
        return []
    shown = re.compile(rf"""(?:^|[>"'}}])\s*{re.escape(text)}\s*(?:$|[<"'{{&.:!?…])""")
    labels = []
    for path, first_line, passage in reader.passages_with(text) if "\n" not in text else ():
        if (file := reader.file(path)) and file.kind == kinds.INTERFACE:
            lines = enumerate(split_lines(passage), first_line)
            labels += [line_symbol(path, text, WRITTEN_LABEL, at) for at, line in lines if shown.search(line)]
    return labels[:_MOST_LABELS]


def control_around(text: str, line: int) -> Tag | None:
    """Return the innermost tag around a line that has a handler or a URL. Indentation gives nesting."""
    source, lines = text.encode(errors="replace"), split_lines(text)
    positions = Positions(source)
    for tag in reversed([tag for tag in tags_in(source, positions) if tag.line <= line]):
        if action_lines(tag):
            inside = [later for later in lines[positions.of(tag.end - 1)[0] : line] if later.strip()]
            if all(_indentation(later) > _indentation(lines[tag.line - 1]) for later in inside):
                return tag
    return None


def action_lines(tag: Tag) -> set[int]:
    """Return the lines of a tag's event handlers and URLs."""
    actions = [found for name, found in tag.attributes.items() if _ACTION.match(name) and found.value != "#"]
    return {found.line + offset for found in actions for offset in range(found.value.count("\n") + 1)}


def action_names(tag: Tag) -> set[str]:
    """Return the names in a tag's event handlers."""
    actions = (found.value for name, found in tag.attributes.items() if _ACTION.match(name))
    return {name for value in actions if "/" not in value for name in re.findall(r"[\w$]+", value)}


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
