"""Showing uses, for `symbol` and `impact`."""

from collections.abc import Sequence
from functools import cache

from palace_core import Caller, Palace, PalaceError, Symbol, Use
from palace_core.cli.formats import Match
from palace_core.cli.opening import location
from palace_core.cli.output import Output, Styled
from palace_core.text import split_lines

_LONGEST_LINE = 500


def show_uses(palace: Palace, title: str, uses: Sequence[Use | Caller], limit: int, out: Output) -> None:
    if not uses:
        return
    likely = sum(use.certainty == "likely" for use in uses)
    counts = f"{len(uses):,}" + f", {likely:,} of them likely" * (0 < likely < len(uses))
    out.line(Styled(title, "bold"), Styled(f" ({counts})", "dim"))
    for use in uses[:limit]:
        out.line(
            "  ",
            location(palace, use.path, use.line),
            Styled(f"  {use.symbol}" if use.symbol else "", "bold"),
            Styled("  likely" if use.certainty == "likely" else "", "yellow"),
            "  ",
            Styled(use.text, "dim"),
            crop=True,
        )
    if len(uses) > limit:
        out.line(Styled(f"  and {len(uses) - limit:,} more; --limit shows them", "dim"))


class SourceLines:
    """Whole lines with columns in bytes, which editors expect and reports do not have."""

    def __init__(self, palace: Palace) -> None:
        self._palace = palace
        self._lines = cache(self._read)

    def at(self, path: str, line: int, column: int = 1) -> Match:
        text = "".join(self._lines(path)[line - 1 : line])
        return Match(path, line, text[:_LONGEST_LINE], len(text[: column - 1].encode(errors="replace")) + 1)

    def naming(self, symbol: Symbol) -> Match:
        """The line with a symbol's name, below any decorators."""
        lines = self._lines(symbol.path)[symbol.line_start - 1 : symbol.line_end]
        for number, text in enumerate(lines, symbol.line_start):
            if symbol.name in text and not text.lstrip().startswith(("@", "#[")):
                return self.at(symbol.path, number, text.index(symbol.name) + 1)
        return self.at(symbol.path, symbol.line_start)

    def _read(self, path: str) -> list[str]:
        try:
            return split_lines(self._palace.file(path).text)
        except PalaceError:  # it has just been deleted
            return []
