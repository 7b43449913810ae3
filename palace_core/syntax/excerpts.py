"""The texts that a symbol's name stands for, which are what an anchor is compared with.

Mostly that is the symbol's lines. It is less where the symbol shares them, as `Bolted` does in
`enum Door { Ajar, Bolted }`. And a name that was stored by version 1.0 may lack some of today's parents.
"""

import re
from collections.abc import Iterable

from palace_core.syntax.definitions import MINOR_KINDS, Definition, extract
from palace_core.syntax.languages import LANGUAGES, module_of

Excerpt = tuple[int, int, str]  # first line, last line, text

_ONLY_A_SEPARATOR = re.compile(rb"\s*+[,;]?\s*+(?:$|//|#|-- |/\*(?>[^*]|\*(?!/))*+\*/\s*+$)")


def excerpts(language: str, text: str, name: str) -> list[Excerpt]:
    """Return the lines and text of each definition that a qualified name may mean, the likeliest first.

    As with `extract`, untrusted text belongs in a process that may be killed.
    """
    lines = text.split("\n")
    found = extract(language, text)
    named = [definition for definition in found if definition.qualified == name]
    # A data file's outline is bounded, and a key must not be lost to its anchor because the file has grown.
    if not named and (keys_named := getattr(module_of(language, "definitions"), "keys_named", None)):
        named = keys_named(LANGUAGES[language], text, name)
    earlier = [definition._replace(columns=None) for definition in _with_fewer_parents(found, name)]
    groups = (named, earlier, [definition for definition in earlier if definition.qualified == name])
    return list(dict.fromkeys(_joined(lines, group) for group in groups if group))


def _with_fewer_parents(found: list[Definition], name: str) -> Iterable[Definition]:
    """Yield the definitions that match a name which omits some namespaces, suites, routes or keys."""
    starts: dict[str, set[str]] = {"": {""}}  # a parent → the starts of `name` that it can stand for
    for definition in found:
        full = definition.qualified.removeprefix(f"{definition.namespace}.")
        parent = (definition.parent or "").removeprefix(definition.namespace).lstrip(".")
        while parent not in starts:  # it has an owner that is not defined here
            parent = parent.rpartition(".")[0]
        own = full.removeprefix(f"{parent}.") if parent else full
        longer = {f"{start}{own}." for start in starts[parent] if f"{name}.".startswith(f"{start}{own}.")}
        starts[full] = starts.get(full, set()) | longer
        if definition.columns:
            starts[full] |= starts[parent]
        if f"{name}." in longer and definition.kind not in MINOR_KINDS:
            yield definition


def _joined(lines: list[str], group: list[Definition]) -> Excerpt:
    """Merge definitions that share a name, such as overloads, into one excerpt with no line repeated."""
    pieces, reached = [], 0
    for definition in group:
        if (cut := _cut_free(lines, definition)) is not None:
            pieces.append(cut)
        elif definition.line_end > reached:
            pieces.append("\n".join(lines[max(definition.line_start - 1, reached) : definition.line_end]))
            reached = definition.line_end
    return group[0].line_start, max(definition.line_end for definition in group), "\n".join(pieces)


def _cut_free(lines: list[str], definition: Definition) -> str | None:
    """Return a definition's text without the other code on its lines; None if it shares no line."""
    if not definition.columns:
        return None
    start, end = definition.columns
    own = [line.encode(errors="replace") for line in lines[definition.line_start - 1 : definition.line_end]]
    if not own[0][:start].strip() and _ONLY_A_SEPARATOR.match(own[-1][end:]):
        return None
    own[-1] = own[-1][:end]
    own[0] = b" " * (start if len(own) > 1 else 0) + own[0][start:]  # YAML's later lines align with the first
    return b"\n".join(own).decode(errors="replace")
