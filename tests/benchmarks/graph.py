"""Times the graph's commands as whole processes, beside ripgrep, a bare parse and an earlier release.

    python tests/benchmarks/graph.py CHECKOUT [--release PATH/TO/palace] [--first NAME] [--names 15]

It deletes the checkout's index, and edits some of its files and restores them. The checkout's code should be
Python. Run it on an idle Linux machine, with `rg` on PATH.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from speed import PALACE, bare_parse, command, row, seconds

from palace_core import NotFoundError, Palace
from palace_core.workspace.roles import roles_of


def palace(*words, program=PALACE):
    """The time that a command takes. A command that fails ends the benchmark."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    return seconds(subprocess.run, [program, *words], check=True, **streams)


def spread(name, pairs, peer):
    """Print the medians of some pairs of times, and the slowest of ours."""
    ours, theirs = zip(*pairs, strict=True)
    row(name, median(ours), peer, median(theirs))
    row("  the slowest", max(ours), peer, median(theirs))


def resident_megabytes(pid):
    """The memory of a process and all its descendants."""
    children = [
        child for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6 + sum(map(resident_megabytes, children))


def from_nothing(programs, first):
    """For each program, the times of a plain scan, of a search, and of the first question about references.

    The programs take turns, since a machine's speed drifts by more than they differ.
    """
    scans = []
    for _ in range(3):
        shutil.rmtree(".palace/index", ignore_errors=True)
        scans.append([palace("scan", program=program) for program in programs])
    asks = [[palace("ask", first, program=program) for program in programs] for _ in range(25)]
    symbols = [[palace("symbol", first, program=program) for program in programs]]
    return [list(map(median, zip(*turns, strict=True))) for turns in (scans, asks, symbols)]


def scan_with_graph():
    shutil.rmtree(".palace/index", ignore_errors=True)
    began, peak = time.perf_counter(), 0
    with subprocess.Popen([PALACE, "scan", "--graph"], stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            with suppress(OSError):  # a worker ended meanwhile
                peak = max(peak, resident_megabytes(scan.pid))
            time.sleep(0.1)
    row("scan --graph", time.perf_counter() - began, "bare parse of the Python", bare_parse())
    print(f"  all its processes at once {peak:,.0f} MB")


def subjects(count):
    """Three lists of functions that have names of their own, and a request for each of some handlers."""
    with Palace.open(".") as opened:
        symbols, requests = opened.symbols(), {}
        for route in opened.routes().routes:
            request = "GET " + re.sub(r"\{[^{}]*\}", "7", re.sub(r"\[.*\]", "", route.pattern))
            with suppress(NotFoundError):
                handler = opened.symbol(request, reasons=False).definitions[0].symbol
                if handler.kind in ("function", "method", "class") and len(requests) < count:
                    requests[f"{handler.path}::{handler.qualified}"] = request
    namesakes = Counter(symbol.name for symbol in symbols)
    functions = [symbol for symbol in symbols if symbol.kind in ("function", "method")]
    own = [symbol for symbol in functions if namesakes[symbol.name] == 1 and not roles_of(symbol.path)]
    drawn = random.Random(0).sample([symbol for symbol in own if symbol.path.endswith(".py")], 3 * count)
    return drawn[::3], drawn[1::3], drawn[2::3], requests


@contextmanager
def comment_above(symbol):
    """Put a line before a symbol, which moves it and all that follows."""
    path = Path(symbol.path)
    lines = path.read_bytes().splitlines(keepends=True)
    try:
        path.write_bytes(
            b"".join([*lines[: symbol.line_start - 1], b"# edited\n", *lines[symbol.line_start - 1 :]])
        )
        yield
    finally:
        path.write_bytes(b"".join(lines))


def beside_ripgrep(verb, symbol):
    return palace(verb, symbol.name), command("rg", "-nw", symbol.name)


def after_an_edit(symbol):
    with comment_above(symbol):
        pair = beside_ripgrep("symbol", symbol)
    palace("scan", "--graph")
    return pair


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--release", type=os.path.abspath, help="the `palace` of a release to compare with")
    parser.add_argument("--first", default="QuerySet.filter", help="the name for the first question")
    parser.add_argument("--names", type=int, default=15, help="how many names each later question takes")
    args = parser.parse_args()
    os.chdir(args.checkout)
    command("rg", "-c", "warm-the-page-cache")

    times = from_nothing([PALACE, args.release] if args.release else [PALACE], args.first)
    names = ("A plain scan", "ask, for a name", f"The first symbol {args.first}")
    for name, (ours, *earlier) in zip(names, times, strict=True):
        row(name, ours, args.release and "the release", *earlier)
    scan_with_graph()

    for_symbol, for_impact, for_edits, requests = subjects(args.names)
    spread("symbol, for a new name", [beside_ripgrep("symbol", symbol) for symbol in for_symbol], "rg")
    spread("impact, for a new name", [beside_ripgrep("impact", symbol) for symbol in for_impact], "rg")
    for name in requests:  # both forms would read the handler's history, and the second would find it kept
        palace("symbol", name)
    if pairs := [(palace("symbol", request), palace("symbol", name)) for name, request in requests.items()]:
        spread("symbol REQUEST", pairs, "its handler's name")
    spread("symbol, after an edit of its file", list(map(after_an_edit, for_edits)), "rg")


if __name__ == "__main__":
    main()
