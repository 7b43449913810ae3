"""What is known about the name under the cursor: its learnings, and the lines of the docs that name it."""

import re
from collections.abc import Callable

from lsprotocol.types import Hover, MarkupContent, MarkupKind, Position

from palace_core import Anchor, Learning, Mention
from palace_core.lsp.document import EditorDocument
from palace_core.present.learnings import facts, status
from palace_core.text import printable, shorten

_MOST_LEARNINGS = 5
_MOST_MENTIONS = 3
_LONGEST = 1500  # characters of a learning
# An underscore between two letters is plain text, and editors that show the backslash would spoil names.
_MARKUP = re.compile(r"[\\`*\[\]<>#|~&$]|(?<![^\W_])_|_(?![^\W_])|(?m:^ *[-+=]|(?<=\d)[.)](?= ))")


def hover(document: EditorDocument, position: Position, *, markdown: bool) -> Hover | None:
    word = document.word_at(position)
    if word is None:
        return None
    saved = document.saved
    found = [pair for pair in saved.learnings if _is_marked_at(document, pair[1], position)]
    mentions: tuple[Mention, ...] = ()
    guess = ""
    if target := _symbol_at(document, position.line, word):
        path, symbol, certainty = target
        guess = f"Likely {path}::{symbol}" if certainty == "likely" else ""
        about = saved.palace.learnings.about(path, symbol=symbol, limit=20, refresh=False)
        found += [
            (learning, anchor)
            for learning in about
            for anchor in learning.anchors
            if anchor.path == path and _bears_on(anchor, symbol)
        ]
        mentions = saved.palace.mentions(path, symbol, limit=_MOST_MENTIONS, refresh=False)

    escape = _escaped if markdown else printable
    distinct = list({learning.id: (learning, anchor) for learning, anchor in reversed(found)}.values())[::-1]
    parts = [_learning(document, *pair, escape, markdown) for pair in distinct[:_MOST_LEARNINGS]]
    if len(distinct) > _MOST_LEARNINGS:
        parts.append(f"… and {len(distinct) - _MOST_LEARNINGS} more")
    for mention in mentions:
        place = escape(f"{mention.path}:{mention.line}")
        link = f"[{place}](<{(saved.palace.root / mention.path).as_uri()}#L{mention.line}>)"
        parts.append(f"{link if markdown else place}: {escape(mention.text)}")
    if not parts:
        return None
    if guess:
        parts.insert(0, escape(guess))
    kind = MarkupKind.Markdown if markdown else MarkupKind.PlainText
    return Hover(MarkupContent(kind, "\n\n".join(parts)), document.span(position.line, *word.span()))


def _is_marked_at(document: EditorDocument, anchor: Anchor, position: Position) -> bool:
    """Whether the cursor is on the row that has the anchor's lens, and for a symbol on its name."""
    head = document.head(anchor)
    return head.start <= position <= head.end


def _symbol_at(document: EditorDocument, row: int, word: re.Match[str]) -> tuple[str, str, str] | None:
    """Return the path and name of the symbol that a word stands for, and the certainty."""
    saved, line = document.saved, document.line_of(row)
    named = [symbol for symbol in saved.symbols if symbol.name == word[0]]
    starts = [at.start() for at in re.finditer(re.escape(word[0]), saved.lines[line - 1])] if line else []
    if line and starts:
        column = min(starts, key=lambda start: abs(start - word.start())) + 1
        uses = saved.palace.definitions_at(saved.path, line, column, refresh=False)
        if len(uses) == 1 or (uses and uses[0].certainty == "resolved"):
            return (uses[0].path, uses[0].symbol, uses[0].certainty) if uses[0].symbol else None
        named = [symbol for symbol in named if symbol.line_start <= line <= symbol.line_end]
    return (saved.path, named[0].qualified, "resolved") if len(named) == 1 else None


def _bears_on(anchor: Anchor, symbol: str) -> bool:
    """Return whether an anchor is on the symbol or some of its lines, rather than its class or file."""
    return anchor.symbol == symbol if anchor.symbol else anchor.extent in ("block", "range")


def _learning(
    document: EditorDocument, learning: Learning, anchor: Anchor, escape: Callable[[str], str], markdown: bool
) -> str:
    remarks = [anchor.change if anchor.verdict != "fresh" else ""]
    remarks += [fact.text for fact in facts(learning) if fact.tone != "muted" and fact.text != learning.kind]
    remarks += [learning.author, learning.id]
    if anchor.path == document.saved.path and document.is_edited(anchor):
        remarks.insert(0, "as last saved")
    title = f"{learning.kind.capitalize()}, {status(learning).text}"
    content = learning.content if len(learning.content) <= _LONGEST else shorten(learning.content, _LONGEST)
    details = escape(" · ".join(filter(None, remarks)))
    if not markdown:
        return f"{title} · {details}\n{escape(content)}"
    return f"**{title}** · {details}  \n" + "  \n".join(line.strip() for line in escape(content).split("\n"))


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", printable(text))
