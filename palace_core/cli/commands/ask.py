"""`palace ask`."""

import argparse
import sys
from collections.abc import Iterator

from palace_core import Hit, Palace, SearchResult
from palace_core.cli.formats import MatchLine, add_format_option, show_matches
from palace_core.cli.output import TONE_STYLES, Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.workspace import location, open_with_notices, typed_glob
from palace_core.errors import InputError, PalaceError
from palace_core.present.search import best_line, hit_count, search_notices
from palace_core.record import fields_of
from palace_core.text import decode_json, split_lines

_FILTERS = ("room", "path", "lang")
_MOST_READ = 1_000_000  # bytes; more than the longest query in any encoding


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="a question, a name or a bug report; - reads standard input"
    )
    parser.add_argument("--room", help="only in this room")
    parser.add_argument("--path", metavar="GLOB", help="only in paths that match, such as src/auth or '*.py'")
    parser.add_argument("--lang", help="only in this language")
    parser.add_argument(
        "--limit", type=at_least_one, metavar="N", help="the most files to show (default: 10)"
    )
    parser.add_argument(
        "--exact", action="store_true", help="find the literal text, on every line that has it"
    )
    parser.add_argument("--regex", action="store_true", help="as --exact, for a regular expression")
    parser.add_argument("--ignore-case", action="store_true", help="as --exact, in upper or lower case")
    parser.add_argument("--flat", action="store_true", help="list the best first, not grouped by room")
    add_format_option(parser)
    parser.add_argument("--explain", action="store_true", help="show what each score is the sum of")
    parser.add_argument("--linked", action="store_true", help="also search the linked workspaces")
    parser.add_argument("--no-refresh", action="store_true", help="answer from the index as it is")


def run(args: argparse.Namespace, out: Output) -> int:
    query = _from_stdin(out) if args.query == ["-"] else " ".join(args.query)
    # A list of matches for another program is complete unless it is limited, as grep's is.
    unlimited = args.format and (args.exact or args.regex or args.ignore_case)
    with open_with_notices(args, out) as palace:
        result = palace.search(
            query,
            limit=args.limit or (sys.maxsize if unlimited else None),
            room=args.room,
            path=args.path and typed_glob(palace, args.path),
            lang=args.lang,
            exact=args.exact,
            regex=args.regex,
            ignore_case=args.ignore_case,
            linked=args.linked,
            refresh=not args.no_refresh,
        )
        for warning in result.warnings:
            out.warn(warning)
        if not result.index.complete:
            out.warn("The index is not complete, so hits may be missing. Run `palace scan`.")
        if args.format:
            show_matches(palace, args.format, _matches(palace, result), out)
            if result.total and result.more:
                out.note(_summary(result))
        elif out.json:
            out.document(_document(result, explain=args.explain, flat=args.flat))
        else:
            _show(palace, result, out, explain=args.explain, flat=args.flat)
            if not result.hits and (flags := [f"--{name}" for name in _FILTERS if getattr(args, name)]):
                out.line(Styled(f"Try it without {' and '.join(flags)}.", "dim"))
            if result.learnings:
                from palace_core.cli.drawing import Drawing

                Drawing(palace, out).learnings(result.learnings, title="Learnings")
    return 0


def _from_stdin(out: Output) -> str:
    if sys.stdin.isatty():
        out.note("Paste or type the query, then press Ctrl-D.")
    raw = sys.stdin.buffer.read(_MOST_READ + 1)
    if len(raw) > _MOST_READ:
        raise InputError("Standard input has over 1 MB, far past the limit for a query. Shorten it.")
    query = decode_json(raw).strip("\n")  # any of the UTF family, without a slow import
    if not query.strip():
        raise InputError("Standard input is empty. Pipe the query in, or give it in place of -.")
    return query


def _matches(palace: Palace, result: SearchResult) -> Iterator[MatchLine]:
    """Yield each hit's best line or, after an exact search, all its lines."""
    linked = any(hit.origin for hit in result.hits)
    roots = {link.name: link.path for link in palace.corridors.list()} if linked else {}
    for hit in result.hits:
        path = f"{roots[hit.origin]}/{hit.path}" if hit.origin else hit.path
        lines = _lines(hit) if result.exact else _lines(hit)[:1]
        whole = _whole_lines(palace, hit) if any(text.startswith("…") for _, text in lines) else {}
        for number, text in lines:
            line = whole.get(number, text)  # a long line's start was cut off, which would shift the column
            start = next((start for start, _ in result.spans(line)), 0)
            yield MatchLine(path, number, text, len(line[:start].encode()) + 1)


def _lines(hit: Hit) -> list[tuple[int, str]]:
    return [(hit.line, best_line(hit)), *((place.line, place.text) for place in hit.places)]


def _whole_lines(palace: Palace, hit: Hit) -> dict[int, str]:
    try:
        return {} if hit.origin else dict(enumerate(split_lines(palace.file(hit.path).text), 1))
    except PalaceError:  # it has gone since it was indexed
        return {}


def _document(result: SearchResult, *, explain: bool, flat: bool) -> dict[str, object]:
    def hit_fields(hit: Hit) -> dict[str, object]:
        return {name: value for name, value in fields_of(hit).items() if explain or name != "signals"}

    document = fields_of(result) | {"suggestions": dict(result.suggestions)}
    del document["hits"]
    if flat:
        document["hits"] = list(map(hit_fields, result.hits))
    return document | {
        "rooms": [{"name": name, "hits": list(map(hit_fields, hits))} for name, hits in result.rooms.items()]
    }


def _show(palace: Palace, result: SearchResult, out: Output, *, explain: bool, flat: bool) -> None:
    for room, hits in ({"": result.hits} if flat else result.rooms).items():
        if not flat:
            out.line(Styled(room, "bold magenta"))
        for hit in hits:
            _show_hit(palace, result, hit, out)
            if explain:
                _explain(hit, out)
            out.line()
    if result.hits:
        out.line(Styled(_summary(result), "dim"))
    for notice in search_notices(result):
        out.line(Styled(notice.text, TONE_STYLES.get(notice.tone, "")))


def _summary(result: SearchResult) -> str:
    return f"{hit_count(result)}; --limit shows more" if result.more else hit_count(result)


def _show_hit(palace: Palace, result: SearchResult, hit: Hit, out: Output) -> None:
    where = location(palace, hit.path, hit.line)
    out.line(
        Styled(f"{hit.rank:>3}. ", "dim"),
        Styled(f"[{hit.origin}] {where.text}", where.style) if hit.origin else where,
        Styled(f"  {hit.symbol}" if hit.symbol else "", "bold"),
        Styled("  ★ entry point" if hit.entry_point else "", "yellow"),
        Styled("  read-only" if hit.read_only else "", "red"),
    )
    if result.exact:
        for number, text in _lines(hit):
            out.code(text, hit.language, number, result.spans, indent="    ")
        return
    out.code(hit.snippet, hit.language, hit.snippet_line, result.spans, indent="    ")
    if hit.places:
        others = ", ".join(f"{place.line} {place.symbol or ''}".strip() for place in hit.places)
        out.line(Styled(f"          also at {others}", "dim"), crop=True)


def _explain(hit: Hit, out: Output) -> None:
    rows = [
        (
            Styled(f"{signal.points:+.2f}", "green" if signal.points > 0 else "red"),
            Styled(signal.group, "dim"),
            signal.reason,
        )
        for signal in hit.signals
    ]
    out.table(
        [*rows, (Styled(f"= {hit.score:.2f}", "bold"), Styled("score", "dim"), "")],
        right=[0],
        indent="        ",
    )
