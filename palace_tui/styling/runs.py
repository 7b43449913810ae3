"""A line of styled text, as runs of one style each.

A style is one or more of a theme's roles, such as `muted` or `function match`; later ones lie on top.
Text is never markup. Rich's `Text` would do, but costs a frame several times as much.
"""

from collections.abc import Callable, Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from palace_core.text import one_line

Run = tuple[str, str]
Runs = Sequence[Run]
Part = str | Run
Parts = Sequence[Part]
Marks = Callable[[str], list[tuple[int, int]]]


def runs_of(parts: Parts) -> list[Run]:
    """Return the parts as one line that is safe to show, whatever they hold."""
    runs = ((part, "") if isinstance(part, str) else part for part in parts)
    return [(text if text.isprintable() else one_line(text), style) for text, style in runs if text]


def plain(runs: Runs) -> str:
    return "".join([text for text, _ in runs])


def width_of(runs: Runs) -> int:
    return cell_len(plain(runs))


def split(runs: Runs, offsets: Iterable[int]) -> list[list[Run]]:
    """Cut runs at these rising offsets in characters, into one more piece than there are offsets."""
    pieces: list[list[Run]] = []
    rest, reached = list(reversed(runs)), 0
    for offset in offsets:
        piece = []
        while rest and reached < offset:
            text, style = rest.pop()
            if reached + len(text) > offset:
                rest.append((text[offset - reached :], style))
                text = text[: offset - reached]
            piece.append((text, style))
            reached += len(text)
        pieces.append(piece)
    return [*pieces, rest[::-1]]


def overlaid(runs: Runs, spans: Sequence[tuple[int, int]], style: str) -> Runs:
    """Return the runs with a style on top of these spans, which are in order."""
    if not spans:
        return runs
    pieces = split(runs, (offset for span in spans for offset in span))
    return [
        (text, f"{own} {style}" if count % 2 else own)
        for count, piece in enumerate(pieces)
        for text, own in piece
    ]


def fitted(runs: Runs, width: int) -> list[Run]:
    """Return the runs in exactly `width` cells: padded, or cut off with an ellipsis."""
    text = plain(runs)
    if (free := width - cell_len(text)) >= 0:
        return [*runs, (" " * free, "")]
    if width < 1:
        return []
    kept = split(runs, [len(set_cell_size(text, width - 1).rstrip(" …"))])[0]
    return [*kept, ("…".ljust(width - width_of(kept)), "muted")]


def wrapped(runs: Runs, width: int, *, hang: int = 0, code: bool = False) -> list[list[Run]]:
    """Break runs into lines after spaces, or in `code` after brackets and dots too.

    Lines after the first are `hang` cells shorter.
    """
    text, offsets = plain(runs), [0]
    while cell_len(rest := text[offsets[-1] : offsets[-1] + 2 * width + 1]) > (
        room := width - hang * (len(offsets) > 1)
    ):
        length = len(chop_cells(rest, room)[0]) or 1
        gap = (
            max(map(rest[: length + (rest[length : length + 1] == " ")].rfind, " ([{." if code else " ")) + 1
        )
        offsets.append(offsets[-1] + (gap if gap > length * (0.6 if code else 0.3) else length))
    lines = split(runs, offsets[1:])
    return [split(line, [len(plain(line).rstrip())])[0] for line in lines if line] or [[]]


def tail(words: str, width: int) -> str:
    """Return the end of a path or a dotted name, which says more than its start."""
    if cell_len(words) <= width:
        return words
    words = words[-max(width, 1) :]
    while words and cell_len(words) >= width:
        words = words[1:]
    if "/" in words:
        return "…" + words[words.index("/") :]
    return "…" + (words.partition(".")[2] if words.endswith(".") else words)
