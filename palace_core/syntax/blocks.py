"""The statement or block that a line belongs to, for the lines that no definition covers.

A programming language is read by its grammar, SQL by its semicolons, and everything else by its layout:
indentation, brackets, section headers and continued lines. A blank line never ends a block.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from palace_core.syntax.languages import PROSE, module_of

Lines = tuple[int, int]
"""The first and the last line, counted from 1."""

_LARGEST = 200  # lines; a larger block is meant only by its first or its last line
_BY_GRAMMAR = """bash c cpp csharp dart elixir go haskell java javascript kotlin lua php python ruby rust
scala swift tsx typescript zig"""
_WITH_SECTIONS = ("ini", "toml")
# A node that only lists statements starts where its first one does, and would swallow the rest.
_LIST = re.compile(r"block|body|statements|_list$|^(?:declarations|imports)$").search

_COMMENT = re.compile(r"\s*(?://|/\*|<!--|--\s|[#;](?:\s|$))").match
_CONTINUES = re.compile(
    r"[)\]}]|\{\s*$|\?\.|&&|\|\||/?>|\{[:/]|\{%-?\s*(?:end|el)|(?:else|elif|elsif|catch|finally|end|fi|done|esac)\b(?!:)"
).match
_UNFINISHED = ("\\", "&&", "||")
_SECTION = re.compile(r"\s*\[\[?[^\[\],]+\]\]?\s*(?:[#;].*)?$").match
_BRACKETS = re.compile(
    r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|`[^`]*+`|(?<!\S)/\*(?s:.*?)\*/|<!--(?s:.*?)-->'''
    r"""|<<[-~]?["']?([A-Z]\w*)(?s:.*?)\n\s*\1\b"""
    r"""|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|(?<!\S)(?://|\#\s).*|[(\[{}\])]"""
)
_CLOSERS = {")": "(", "]": "[", "}": "{"}


def blocks(language: str, text: str) -> list[Lines]:
    """Return, for each line of a file, the first and last line of the statement or block that it is in.

    In a program that is the whole statement around it. In data and markup it is the block that the line
    opens, or else the innermost one around it. A comment goes with what follows it.
    """
    lines = text.split("\n")[:-1]
    outermost = language == "sql" or language in _BY_GRAMMAR.split()
    ends: dict[int, int] = {}
    for first, last in _spans(language, text, lines):
        if first < last and first <= len(lines):
            ends[first] = min(max(last, ends.get(first, 0)), len(lines))
    meant = [(number, number) for number in range(1, len(lines) + 1)]
    # Each block overwrites those before it, so the kind that should win comes last.
    for first, last in sorted(ends.items(), key=lambda span: span[1] - span[0], reverse=not outermost):
        if last - first < _LARGEST or language == "sql":
            meant[first - 1 : last] = [(first, last)] * (last - first + 1)
        else:
            meant[first - 1] = meant[last - 1] = (first, last)
    _attach_loose_lines(lines, meant)
    return meant


def _attach_loose_lines(lines: list[str], meant: list[Lines]) -> None:
    """Update `meant` so that blank lines and comments belong to the block that follows them."""
    loose = [first == last for first, last in meant]
    for at in reversed(range(len(lines) - 1)):
        if loose[at] and not lines[at].strip():
            meant[at] = meant[at + 1]
        elif loose[at] and _COMMENT(lines[at]) and lines[at + 1].strip():
            meant[at] = (at + 1, meant[at + 1][1])
    for at in range(1, len(lines)):
        if not lines[meant[at][0] - 1].strip():  # at the end of the file
            meant[at] = meant[at - 1]


def _spans(language: str, text: str, lines: list[str]) -> Iterable[Lines]:
    if language in _BY_GRAMMAR.split():
        return _parsed(language, text, lines)
    if splitter := module_of(language, "statements"):
        return list(splitter.statements(text))
    if language in PROSE:
        return _paragraphs(lines)
    return _laid_out(language, text, lines)


def _parsed(language: str, text: str, lines: list[str]) -> Iterator[Lines]:
    from palace_core.syntax.grammars import parse

    root = parse(language, text.encode(errors="replace")).root_node
    if root.has_error:
        yield from _laid_out(language, text, lines)
    pending = list(root.named_children)
    while pending:
        node = pending.pop()
        first, last = node.start_point.row + 1, node.end_point.row + bool(node.end_point.column)
        if first < last:
            pending += node.named_children
            only_lists = _LIST(node.type) and node.child_count and node.children[0].is_named
            if not node.is_error and not only_lists:
                yield first, last


def _paragraphs(lines: list[str]) -> Iterator[Lines]:
    """Yield the first and last line of each paragraph of prose, including what is indented under it."""
    first = last = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            if not first or (number > last + 1 and not line[0].isspace()):
                yield first, last
                first = number
            last = number
    yield first, last


def _laid_out(language: str, text: str, lines: list[str]) -> Iterator[Lines]:
    if language in _WITH_SECTIONS:
        headers = [number for number, line in enumerate(lines, 1) if _SECTION(line)]
        for first, following in zip(headers, [*headers[1:], len(lines) + 1], strict=False):
            filled = (at for at in range(following - 1, first, -1) if _is_content(lines[at - 1]))
            yield first, next(filled, first)
    reach = {} if language == "yaml" else _bracketed(text)
    content = [(number, line) for number, line in enumerate(lines, 1) if _is_content(line)]
    open_blocks: list[tuple[int, int, str]] = []  # first line, indentation, text
    previous, unfinished = 0, False
    for number, line in content:
        indent, words = len(line) - len(line.lstrip()), line.strip()
        continued = False
        while open_blocks and not unfinished:
            first, depth, header = open_blocks[-1]
            lists = language == "yaml" and _is_item(words) and not _is_item(header) and header != "---"
            if indent > depth or (indent == depth and lists) or number <= reach.get(first, 0):
                continued = indent <= depth and not lists
                break
            if indent == depth and (
                (_CONTINUES(words) and not (language == "yaml" and words[0] not in "]}"))
                or (words.startswith("</") and header.startswith("<"))
            ):
                reach[first] = max(reach.get(first, 0), reach.get(number, 0))
                continued = True
                break
            yield open_blocks.pop()[0], previous
        if not continued and not unfinished:
            open_blocks.append((number, indent, words))
        previous, unfinished = number, words.endswith(_UNFINISHED)
    for first, _, _ in open_blocks:
        yield first, previous


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT(line)


def _is_item(words: str) -> bool:
    return words == "-" or words.startswith("- ")


def _bracketed(text: str) -> dict[int, int]:
    """Map each line to the last line that its brackets, long strings and here-documents reach."""
    starts = _line_starts(text)
    reach: dict[int, int] = {}
    opened: list[tuple[str, int]] = []
    for token in _BRACKETS.finditer(text):
        first = bisect_right(starts, token.start())
        if token[0] in _CLOSERS.values():
            opened.append((token[0], first))
            continue
        if opened and opened[-1][0] == _CLOSERS.get(token[0]):
            first = opened.pop()[1]
        reach[first] = bisect_right(starts, token.end() - 1)
    return reach


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]
