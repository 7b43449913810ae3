"""A review as a pull request's comment, and as annotations for GitHub Actions."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from palace_core import ChangedSymbol, DocReference, Learning, Review
from palace_core.cli import review_text as words
from palace_core.location import Location
from palace_core.text import one_line, shorten

_MOST = 20  # rows of a list; with their widths, a comment stays under GitHub's 65,536 characters
_WIDTH = 160
_MARKED = ("removed", "renamed", "signature")


def as_markdown(review: Review) -> str:
    """All that comes from the repository is in code spans, where no markup, link or @name is live."""
    symbols = words.listed_symbols(review)
    gone = words.taken_away(review)
    callers = [
        f"{_place(caller.path, caller.line)} {words.use(caller, caller.of in gone)} "
        + _code(words.name_of(caller.of))
        + (f" in {_code(caller.symbol)}" if caller.symbol else "")
        for caller in words.in_turn(review.callers)
    ]
    tests = [
        f"{_code(path)} {_code(words.which_tests(names))}".strip()
        for path, names in words.tests_by_file(review).items()
    ]
    others = [f"{file.status} {_code(file.path)}" for file in words.other_files(review, symbols[:_MOST])]
    mentions = [f"{_place(one.path, one.line)} {_code(one.text)}" for one in review.mentions]
    lines = [f"## Review of {_code(review.range)}", "", f"{words.size(review).capitalize()}."]
    lines[-1] += f" {words.outcome(review)}" * bool(review.changed)
    lines += _section("Learnings that this puts in doubt", list(map(_learning, review.learnings)))
    lines += _section("Docs that this broke", list(map(_reference, review.docs)))
    lines += _section("Changed", list(map(_symbol, symbols)))
    lines += _section("Other files" if symbols else "Files", others)
    lines += _section("Callers that the change did not touch", callers)
    lines += _section("Tests to run", tests)
    lines += _section("Docs that name what changed", mentions)
    lines += _section("Learnings that were in doubt before", list(map(_learning, review.already_drifted)))
    lines += _section("Notes", list(review.notes))
    return "\n".join(lines)


def as_annotations(review: Review, root: Path) -> str:
    """Workflow commands, a line each. What `--check` fails for is an error."""
    checkout = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
    lines = []
    for level, path, line, title, message in _findings(review):
        place = {"file": (root / path).relative_to(checkout).as_posix(), "line": str(line)} if path else {}
        options = ",".join(
            f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in (place | {"title": title}).items()
        )
        lines.append(f"::{level} {options}::{_escaped(message)}")
    return "\n".join([*lines, f"Reviewed: {words.size(review)}. {words.outcome(review)}"])


def _findings(review: Review) -> Iterator[tuple[str, str, int, str, str]]:
    """The level, path, line, title and message of each annotation."""
    for level, when, learnings in (
        ("error", "is now", review.learnings),
        ("notice", "was already", review.already_drifted),
    ):
        for learning in learnings:
            anchor = next(anchor for anchor in learning.anchors if anchor.verdict != "fresh")
            title = f"Learning {learning.id} {when} {learning.verdict}"
            message = f"{learning.content}\n\n{anchor.label}: {anchor.change}"
            yield level, anchor.path, anchor.line_start or 1, title, message
    for reference in review.docs:
        fate = f"has moved to {reference.now}" if reference.now else "is gone"
        yield "error", reference.path, reference.line, "Broken reference", f"{reference.text} {fate}"
    gone = words.taken_away(review)
    for caller in review.callers:
        if caller.of in gone:
            message = f"This {words.use(caller, True)} {caller.of}, which is no longer there"
            yield "warning", caller.path, caller.line, "Caller left behind", message
    for symbol in review.symbols:
        if symbol.change == "signature" and symbol.callers:
            where = words.some(
                [
                    f"{one.path}:{one.line}"
                    for one in review.callers
                    if one.of == f"{symbol.path}::{symbol.name}"
                ]
            )
            message = f"The signature of {symbol.name} changed. Callers that did not: {where}"
            yield "notice", symbol.path, symbol.line, "Changed signature", message
    yield from (("notice", "", 0, "Left out of the review", note) for note in review.notes)


def _escaped(text: str) -> str:
    return "%0A".join(map(one_line, text.replace("%", "%25").replace("\r", "%0D").split("\n")))


def _section(title: str, items: Sequence[str]) -> list[str]:
    more = [f"- and {len(items) - _MOST:,} more"] * (len(items) > _MOST)
    return ["", f"### {title}", "", *(f"- {item}" for item in items[:_MOST]), *more] if items else []


def _symbol(symbol: ChangedSymbol) -> str:
    change = f"**{symbol.change}**" if symbol.change in _MARKED else symbol.change
    facts = words.facts(symbol)
    line = f"{change} {_code(symbol.name)} {_place(symbol.path, symbol.line)}"
    line += f" ({_code(facts) if symbol.moved_from else facts})"
    if symbol.change == "signature":
        line += f"\n  - was {_code(symbol.old_signature)}\n  - now {_code(symbol.signature)}"
    return line


def _learning(learning: Learning) -> str:
    anchor = next(anchor for anchor in learning.anchors if anchor.verdict != "fresh")
    facts = f"{_code(learning.id)}, {'minor, ' * learning.minor}at {_code(anchor.label)}"
    return f"**{learning.verdict}** {_code(learning.content, 3 * _WIDTH)} ({facts})"


def _reference(reference: DocReference) -> str:
    fate = f"has moved to {_code(reference.now)}" if reference.now else "is gone"
    return f"{_place(reference.path, reference.line)} names {_code(reference.text)}, which {fate}"


def _place(path: str, line: int) -> str:
    return _code(str(Location.at(path, line)))


def _code(text: str, width: int = _WIDTH) -> str:
    """A code span, with a fence longer than any run of backticks in the text."""
    text = one_line(shorten(text, width))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " * ("`" in text)
    return f"{fence}{gap}{text}{gap}{fence}" if text else ""
