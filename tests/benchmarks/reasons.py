"""Reasons on real repositories: a sample to read, a replay's warnings, and the time against `git log -L`.

python tests/benchmarks/reasons.py sample CHECKOUT... [--count 20] [--seed 1] [--code]
python tests/benchmarks/reasons.py replay CHECKOUT... [--count 50]
python tests/benchmarks/reasons.py speed CHECKOUT... [--count 20]
"""

import argparse
import contextlib
import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median

from palace_core import ChangedFile, Palace, Review
from palace_core.git.ranges import Range, touched
from palace_core.workspace.roles import roles_of

SHORTEST = 5  # lines of a function in a sample
# Run in a process of its own, as a command is. It loads what `symbol` does, and prints what reasons add.
TIMED = """
import resource, sys
import palace_core.graph.lookup, palace_core.review.docs.mentions
from palace_core import Palace
def spent():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
with Palace.open(sys.argv[1]) as palace:
    path, first, last, name = sys.argv[2:]
    palace.file(path), palace.settings()
    start = spent()
    palace._services.historian.beside([(path, (int(first), int(last)), name)], 5)
    print(spent() - start)
"""


def git(root, *arguments):
    return subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True, text=True).stdout


def functions(palace, count, seed):
    """Return random functions of the product's own code."""
    found = [
        symbol
        for symbol in palace.symbols()
        if symbol.kind in ("function", "method")
        and symbol.line_end - symbol.line_start >= SHORTEST - 1
        and not roles_of(symbol.path)
    ]
    return random.Random(seed).sample(sorted(found, key=lambda one: (one.path, one.line_start)), count)


def sample(palace, args):
    with_reasons = total = 0
    for symbol in functions(palace, args.count, args.seed):
        reasons = palace.reasons(at=f"{symbol.path}:{symbol.line_start}", refresh=False).reasons
        with_reasons, total = with_reasons + bool(reasons), total + len(reasons)
        if not (reasons or args.code):
            continue
        print(f"\n## {palace.root.name}: {symbol.path}:{symbol.line_start} {symbol.qualified}")
        lines = palace.file(symbol.path).text.split("\n")
        if args.code and reasons:
            numbers = range(symbol.line_start, symbol.line_end + 1)
            print("````", *(f"{number:>5} {lines[number - 1]}" for number in numbers), "````", sep="\n")
        for reason in reasons:
            spans = ", ".join(anchor.rpartition(":")[2] for anchor in reason.anchors)
            print(
                f"- [{reason.kind} {reason.mark} {reason.source}; lines {spans}]",
                *reason.text.split("\n\n"),
                sep=" | ",
            )
        if not reasons:
            print("No reasons.")
    print(f"\n{palace.root.name}: {total} reasons, on {with_reasons} of {args.count} functions")


def replay(palace, args):
    commits = git(
        palace.root, "rev-list", "--no-merges", f"-{args.count}", f"--skip={args.skip}", "HEAD"
    ).split()
    warned = 0
    for commit in commits:
        # Only this part of a review, since its callers and tests take many times as long.
        base = git(palace.root, "rev-parse", f"{commit}^").strip()
        files = touched(palace.root, Range(base, commit), renames=True)
        changed = tuple(ChangedFile(path, status, (), moved_from) for path, status, moved_from in files)
        warnings = palace._services.historian.with_undone_fixes(
            Review("", base, commit, changed=changed)
        ).undone_fixes
        warned += bool(warnings)
        for warning in warnings:
            print(
                f"\n{git(palace.root, 'log', '-1', '--format=%h %s', commit)}  {warning.path}:{warning.line}"
            )
            print(
                f"  - {warning.text}\n  {warning.reason.source}",
                *warning.reason.text.split("\n\n"),
                sep=" | ",
            )
    print(f"\n{palace.root.name}: {warned} of {len(commits)} commits get a warning")


def speed(palace, args):
    rows = []
    for symbol in functions(palace, args.count, args.seed):
        for kept in palace.root.glob(".palace/index/*/history.db*"):
            with contextlib.suppress(FileNotFoundError):
                kept.unlink()
        before = os.times()
        git(palace.root, "log", f"-L{symbol.line_start},{symbol.line_end}:{symbol.path}")
        peer = sum(os.times()[2:4]) - sum(before[2:4])
        place = symbol.path, str(symbol.line_start), str(symbol.line_end), symbol.qualified
        command = [sys.executable, "-P", "-c", TIMED, palace.root, *place]
        first, again = (float(subprocess.check_output(command)) for _ in range(2))
        rows.append((peer, first, first / peer, again))
    commits = int(git(palace.root, "rev-list", "--count", "HEAD"))
    print(f"{palace.root.name}, {commits:,} commits, {len(rows)} functions; CPU seconds, median and worst")
    for name, column in zip(
        ("git log -L", "first", "first / git", "again"), zip(*rows, strict=True), strict=True
    ):
        print(f"  {name:12} {median(column):6.3f} {max(column):6.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("sample", "replay", "speed"))
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=20, help="functions or commits, for each checkout")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--skip", type=int, default=0, help="the latest commits to leave out of a replay")
    parser.add_argument("--code", action="store_true", help="print each function with its reasons")
    args = parser.parse_args()
    for checkout in args.checkouts:
        with Palace.open(checkout) as palace:
            palace.scan()
            globals()[args.measure](palace, args)


if __name__ == "__main__":
    main()
