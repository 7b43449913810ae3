"""`palace ask`."""

import argparse

from palace_core import Hit, Palace, SearchResult
from palace_core.cli.opening import location, typed_glob
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.remembering import remembering, show_learnings
from palace_core.record import fields_of
from palace_core.text import plural

_FILTERS = ("room", "path", "lang")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a question, some words, or a name")
    parser.add_argument("--room", help="only in this room")
    parser.add_argument("--path", metavar="GLOB", help="only in paths that match, such as src/auth or '*.py'")
    parser.add_argument("--lang", help="only in this language")
    parser.add_argument(
        "--limit", type=at_least_one, metavar="N", help="the most files to show (default: 10)"
    )
    parser.add_argument(
        "--exact", action="store_true", help="find the literal text, on every line that has it"
    )
    parser.add_argument("--explain", action="store_true", help="show what each score is the sum of")
    parser.add_argument("--linked", action="store_true", help="also search the linked workspaces")
    parser.add_argument("--no-refresh", action="store_true", help="answer from the index as it is")


def run(args: argparse.Namespace, out: Output) -> int:
    with remembering(args, out) as palace:
        result = palace.search(
            " ".join(args.query),
            limit=args.limit,
            room=args.room,
            path=args.path and typed_glob(palace, args.path),
            lang=args.lang,
            exact=args.exact,
            linked=args.linked,
            refresh=not args.no_refresh,
        )
        for warning in result.warnings:
            out.warn(warning)
        if not result.index.complete:
            out.warn("The index is not complete, so hits may be missing. Run `palace scan`.")
        if out.json:
            out.document(_document(result, explain=args.explain))
        else:
            _show(palace, result, out, explain=args.explain)
            if not result.hits and (flags := [f"--{name}" for name in _FILTERS if getattr(args, name)]):
                out.line(Styled(f"Try it without {' and '.join(flags)}.", "dim"))
            show_learnings(palace, result.learnings, out, title="Learnings")
    return 0


def _document(result: SearchResult, *, explain: bool) -> dict[str, object]:
    def hit_fields(hit: Hit) -> dict[str, object]:
        return {name: value for name, value in fields_of(hit).items() if explain or name != "signals"}

    document = fields_of(result) | {"suggestions": dict(result.suggestions)}
    del document["hits"]
    return document | {
        "rooms": [{"name": name, "hits": list(map(hit_fields, hits))} for name, hits in result.rooms.items()]
    }


def _show(palace: Palace, result: SearchResult, out: Output, *, explain: bool) -> None:
    for room, hits in result.rooms.items():
        out.line(Styled(room, "bold magenta"))
        for hit in hits:
            _show_hit(palace, result, hit, out)
            if explain:
                _explain(hit, out)
            out.line()
    if not result.hits:
        out.line(Styled("Nothing matched.", "bold"))
    else:
        more = "; --limit shows more" if result.more else ""
        out.line(
            Styled(f"{plural(len(result.hits), 'file')} in {plural(len(result.rooms), 'room')}{more}", "dim")
        )
        if result.weak:
            out.line(
                Styled("Weak answer: nothing matched the telling words of the query together.", "yellow")
            )
    if result.unmatched and result.index.complete:
        out.line(Styled(f"Found nowhere: {', '.join(result.unmatched)}", "yellow"))
    for word, near in result.suggestions:
        out.line("Did you mean ", Styled(near, "bold"), f" for {word}?")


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
        out.code(
            hit.snippet.split("\n")[hit.line - hit.snippet_line],
            hit.language,
            hit.line,
            result.spans,
            indent="    ",
        )
        for place in hit.places:
            out.code(place.text, hit.language, place.line, result.spans, indent="    ")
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
