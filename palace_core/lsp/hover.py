"""What is known about the name or the string under the cursor: its target, learnings, reasons and docs."""

import re
import time
from collections.abc import Callable

from lsprotocol.types import Hover, MarkupContent, MarkupKind, Position

from palace_core import Anchor, Learning, Mention, Reason, Reasons, Use
from palace_core.location import Location
from palace_core.lsp.document import EditorDocument
from palace_core.lsp.links import is_by_string
from palace_core.lsp.lookups import PATIENCE
from palace_core.present.application import route_label
from palace_core.present.code import not_quoted
from palace_core.present.learnings import facts, status
from palace_core.present.reasons import REASONS_TITLE, reason_row, reason_text
from palace_core.text import printable, shorten

_MOST_LEARNINGS = 5
_MOST_MENTIONS = 3
_MOST_TARGETS = 3
_LONGEST_REASON = 400  # characters
_LONGEST = 1500  # characters of a learning
# An underscore between two letters is plain text, and editors that show the backslash would spoil names.
_MARKUP = re.compile(r"[\\`*\[\]<>#|~&$]|(?<![^\W_])_|_(?![^\W_])|(?m:^ *[-+=]|(?<=\d)[.)](?= ))")


def hover(document: EditorDocument, position: Position, *, markdown: bool) -> Hover | None:
    """Return the hover for a position, with what is ready within `PATIENCE`; None if not on a word."""
    word = document.word_at(position)
    if word is None:
        return None
    saved, deadline = document.saved, time.monotonic() + PATIENCE
    escape = _escaped if markdown else printable

    def link(path: str, line: int) -> str:
        place = escape(f"{path}:{line}")
        return f"[{place}](<{(saved.palace.root / path).as_uri()}#L{line}>)" if markdown else place

    targets = _targets(document, position, word[0])
    parts = [
        f"{'Likely leads' if use.certainty == 'likely' else 'Leads'} to {link(use.path, use.line)} "
        + escape(_about_target(document, use))
        for use in list(filter(is_by_string, targets))[:_MOST_TARGETS]
    ]
    found = [pair for pair in saved.learnings if _is_marked_at(document, pair[1], position)]
    mentions: tuple[Mention, ...] = ()
    reasons: Reasons | None = Reasons()
    guess = ""
    if len(targets) == 1 or (targets and targets[0].certainty == "resolved"):
        path, line, symbol = targets[0].path, targets[0].line, targets[0].symbol
        if symbol or is_by_string(targets[0]):
            is_guess = targets[0].certainty == "likely" and not parts
            guess = f"Likely {path}::{symbol}" if is_guess else ""
            about = saved.palace.learnings.about(path, symbol=symbol, limit=20, refresh=False)
            found += [
                (learning, anchor)
                for learning in about
                for anchor in learning.anchors
                if anchor.path == path and (not symbol or _bears_on(anchor, symbol))
            ]
            mentions = saved.palace.mentions(path, symbol, limit=_MOST_MENTIONS, refresh=False)
            location = str(Location.at(path, line if symbol else None))
            reasons = saved.lookups.reasons(location, max(deadline - time.monotonic(), 0))

    distinct = list({learning.id: (learning, anchor) for learning, anchor in reversed(found)}.values())[::-1]
    parts += [_learning(document, *pair, escape, markdown) for pair in distinct[:_MOST_LEARNINGS]]
    if len(distinct) > _MOST_LEARNINGS:
        parts.append(f"… and {len(distinct) - _MOST_LEARNINGS} more")
    why = reasons.reasons if reasons else ()
    if why:
        parts.append(f"**{REASONS_TITLE}**" if markdown else REASONS_TITLE)
    parts += [f"{link(reason.path, reason.line)} · {escape(_reason(reason))}" for reason in why]
    parts += [
        f"{link(mention.path, mention.line)}: {escape(mention.text)}" for mention in not_quoted(mentions, why)
    ]
    if not parts:
        return None
    if guess:
        parts.insert(0, escape(guess))
    if reasons is None:
        parts.append("The history is still being read. Hover again for its reasons.")
    kind = MarkupKind.Markdown if markdown else MarkupKind.PlainText
    return Hover(MarkupContent(kind, "\n\n".join(parts)), document.span(position.line, *word.span()))


def _about_target(document: EditorDocument, target: Use) -> str:
    """Return a target's name and, for a handler that has just one, its route. For a key, its line."""
    if target.via == "key":
        return f"· {shorten(target.text, 200)}"
    routes = [
        route_label(route)
        for route in document.saved.lookups.routes()
        if (route.handler.path, route.handler.line) == (target.path, target.line)
    ]
    return "".join(f"· {fact} " for fact in (target.symbol, routes[0] if len(routes) == 1 else "") if fact)


def _reason(reason: Reason) -> str:
    facts = " ".join(span.text for span in reason_row(reason).spans if span.role != "place")
    return f"{facts}: {shorten(reason_text(reason), _LONGEST_REASON)}"


def _is_marked_at(document: EditorDocument, anchor: Anchor, position: Position) -> bool:
    """Whether the cursor is on the row that has the anchor's lens, and for a symbol on its name."""
    head = document.head(anchor)
    return head.start <= position <= head.end


def _targets(document: EditorDocument, position: Position, word: str) -> tuple[Use, ...]:
    """Return the definitions that the word or the string at a position stands for, as far as is known now."""
    saved, place = document.saved, document.saved_position(position)
    named = [symbol for symbol in saved.symbols if symbol.name == word]
    for symbol in named:  # the name in a definition needs no linking
        name = document.name_in(symbol.line_start, symbol.line_end, symbol.name)
        if name.start <= position <= name.end:
            return (Use(saved.path, symbol.line_start, symbol.qualified, "", "resolved"),)
    if place:
        if uses := saved.lookups.definitions(saved.path, *place, PATIENCE):
            return uses
        named = [symbol for symbol in named if symbol.line_start <= place[0] <= symbol.line_end]
    own = [Use(saved.path, symbol.line_start, symbol.qualified, "", "resolved") for symbol in named]
    return tuple(own) if len(own) == 1 else ()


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
