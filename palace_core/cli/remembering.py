"""What the commands that touch memory share: its notices, and how a learning is shown."""

import argparse
import contextlib
from collections.abc import Iterator, Sequence

from palace_core import Anchor, Learning, Palace
from palace_core.cli.opening import location, open_palace
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.location import Location
from palace_core.text import plural

_MARKS = {
    "fresh": ("✓", "green"),
    "drifted": ("≠", "yellow"),
    "orphaned": ("✗", "red"),
    "unanchored": ("·", "blue"),
    "unknown": ("?", "yellow"),
}
_DIFF_LINES = 40
_COMMITS = 3


@contextlib.contextmanager
def remembering(args: argparse.Namespace, out: Output) -> Iterator[Palace]:
    """The palace. Whatever memory has to say comes at the end, even if the command fails."""
    with open_palace(args, out) as palace:
        try:
            yield palace
        finally:
            for notice in palace.notices():
                out.note(f"note: {notice}")


def report(out: Output, record: object, line: str) -> None:
    """The record as JSON, or else one line of text."""
    if out.json:
        out.document(record)
    else:
        out.line(line)


def add_limit(parser: argparse.ArgumentParser, default: int) -> None:
    summary = f"the most to show (default: {default})"
    parser.add_argument("--limit", type=at_least_one, default=default, metavar="N", help=summary)


def verdict(name: str) -> Styled:
    mark, colour = _MARKS[name]
    return Styled(f"{mark} {name}", colour)


def show_learnings(palace: Palace, learnings: Sequence[Learning], out: Output, *, title: str = "") -> None:
    if title and learnings:
        out.line()
        out.line(Styled(title, "bold"))
    for number, learning in enumerate(learnings):
        if number:
            out.line()
        show_learning(palace, learning, out)


def show_learning(
    palace: Palace, learning: Learning, out: Output, *, diffs: bool = False, whole: bool = False
) -> None:
    """With `diffs`, what changed in its code; a long diff is cut unless `whole`."""
    own = {"local": "", "shared": "shared", "personal": "personal"}
    origin = own.get(learning.origin, f"linked: {learning.origin}")
    facts = [
        f"minor: {', '.join(learning.minor_kinds)}" if learning.minor else "",
        f"confidence {learning.confidence:g}",
        "" if learning.kind == "learning" else learning.kind,
        f"room {learning.scope_path}" if learning.scope == "room" else "",
        f"personal, from {learning.project}" if origin == "personal" and learning.project else origin,
    ]
    flags = "  unreviewed" * learning.unreviewed + "  retired" * learning.retired
    out.line(
        verdict(learning.verdict),
        "  ",
        Styled(learning.id, "magenta"),
        Styled(f"  {' · '.join(filter(None, facts))}", "dim"),
        Styled(flags, "red"),
    )
    for line in learning.content.split("\n"):
        out.line("  ", line)
    for anchor in learning.anchors:
        _show_anchor(palace, anchor, out, here=learning.origin in ("local", "shared"))
        _show_causes(anchor, out, whole=whole)
        if diffs and anchor.diff:
            lines = anchor.diff.split("\n")
            out.diff("\n".join(lines if whole else lines[:_DIFF_LINES]), indent="    ")
            if len(lines) > _DIFF_LINES and not whole:
                out.line(Styled(f"    … `palace learnings show {learning.id}` has the rest", "dim"))


def _show_anchor(palace: Palace, anchor: Anchor, out: Output, *, here: bool) -> None:
    place = location(palace, anchor.path, anchor.line_start)
    if not anchor.symbol:
        shown = Location.at(anchor.path, anchor.line_start, anchor.line_end)
        place = place._replace(text=anchor.label if anchor.extent == "folder" else str(shown))
    out.line(
        Styled("  at ", "dim"),
        place if here else place._replace(link=""),
        Styled(f"  {anchor.symbol}" if anchor.symbol else "", "bold"),
        Styled(f"  ({anchor.change})" if anchor.change else "", _MARKS[anchor.verdict][1]),
    )


def _show_causes(anchor: Anchor, out: Output, *, whole: bool) -> None:
    """The commits that changed it, and what may have taken its place."""
    if anchor.uncommitted:
        out.line(Styled(f"    {'part of ' * bool(anchor.commits)}the change is uncommitted", "dim"))
    shown = anchor.commits if whole else anchor.commits[:_COMMITS]
    for commit in shown:
        by = f"  {commit.author}, {commit.date[:10]}"
        out.line("    ", Styled(commit.id[:8], "yellow"), f"  {commit.subject}", Styled(by, "dim"))
    if more := len(anchor.commits) - len(shown):
        out.line(Styled(f"    and {plural(more, 'earlier commit')}", "dim"))
    for successor in anchor.successors:
        out.line(Styled("    perhaps now ", "dim"), Styled(successor, "cyan"))


def show_coverage(learning: Learning, out: Output) -> None:
    for anchor in learning.anchors:
        out.line(Styled(f"  covers {anchor.coverage}", "dim"))
