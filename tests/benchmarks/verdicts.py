"""Do verdicts deserve trust? Replays a repository's real history under a learning on every function.

    python tests/benchmarks/verdicts.py REPOSITORY [--revision REV] [--format 'black -q -l 60 .'] [--sample 5]

In a scratch clone, it anchors the learnings at the commit a year before REV, checks out REV, and prints the
share of each verdict beside what a hash of the file would flag. Routes, SQL queries and tables count as
functions, and --lines adds learnings on random lines and ranges of components, SQL and YAML.

Every fresh anchor whose text differs is checked by a cruder rule than the product's, and those that fail it
are printed for reading. So are samples of the minor drifts (--minor) and of each verdict (--sample). With
--format, it also runs that command over the old tree, where nothing should drift.
"""

import argparse
import difflib
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from palace_core import Palace
from palace_core.changes.parsed_file import ParsedFile

KINDS = ("function", "method", "route", "query", "table")
WITH_BLOCKS = (".vue", ".svelte", ".sql", ".yml", ".yaml")
DAY = 24 * 3600
DOCSTRING = r'(?<=:\n)\s*r?"""(?s:.*?)"""'
STRING_OR_COMMENT = r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|{}"""


def git(root, *args):
    return subprocess.run(
        ["git", "-C", root, *args], check=True, capture_output=True, text=True
    ).stdout.strip()


def anchor_everything(palace):
    """The path and text of the function behind each new learning."""
    functions = {}
    for info in palace.files():
        file = ParsedFile(palace.file(info.path))
        for name, symbols in file.named.items():
            if symbols[0].kind in KINDS:
                label = f"{info.path}::{name}"
                functions[palace.learn(f"{len(functions)}: {label}", anchors=[label]).id] = (
                    info.path,
                    file.text_of(name),
                )
    return functions


def anchor_lines(palace, count):
    """The same for random lines, every other one the start of a typed range."""
    files = [ParsedFile(palace.file(info.path)) for info in palace.files() if info.path.endswith(WITH_BLOCKS)]
    lines = [(file, at) for file in files for at, line in enumerate(file.lines[:-5], 1) if line.strip()]
    passages = {}
    for number, (file, at) in enumerate(random.Random(0).sample(lines, min(count, len(lines)))):
        label = f"{file.path}:{at}" + f"-{at + 5}" * (number % 2)
        learning = palace.learn(f"Line {number}: {label}", anchors=[label])
        passages[learning.id] = file.path, text_of(file, learning.anchors[0])
    return passages


def text_of(file, anchor):
    return file.text_of(anchor.symbol) if anchor.symbol else file.text(anchor.line_start, anchor.line_end)


def changed_lines(anchor):
    return [line for line in anchor.diff.split("\n") if line[:1] in "+-"]


def crude(path, text):
    """The text without comments, docstrings, spaces or the punctuation that formatters add."""
    marks = "#" if path.endswith((".py", ".yml", ".yaml")) else "--" if path.endswith(".sql") else "//"
    comment = rf"{marks}[^\n]*" + r"|/\*(?s:.*?)\*/" * (marks != "#")
    text = re.sub(DOCSTRING, "", text)
    text = re.sub(STRING_OR_COMMENT.format(comment), lambda match: match[1] or "", text)
    return re.sub(r"""[\s,;()'"\\]""", "", text)


def replay(palace, functions, title, sample, minor_sample=0):
    root = palace.root
    changed = set(git(root, "diff", "--name-only", "--no-renames", "-z", "old").split("\0"))
    learnings = palace.recall(everything=True, limit=None)
    counts = Counter(learning.verdict for learning in learnings)
    retyped, doubtful = 0, []
    for learning in learnings:
        (path, old), [anchor] = functions[learning.id], learning.anchors
        if learning.verdict == "fresh":
            new = text_of(ParsedFile(palace.file(anchor.path)), anchor)
            retyped += new != old
            if crude(path, new) != crude(path, old):
                doubtful.append((anchor.label, old, new))

    def share(count):
        return f"{count:6,} {count / len(functions):6.1%}"

    print(f"\n{title}: {len(functions):,} anchors")
    for verdict in ("fresh", "drifted", "orphaned", "unknown"):
        followed = sum(one.verdict == verdict and bool(one.anchors[0].moved_from) for one in learnings)
        print(
            f"  {verdict:28}{share(counts[verdict])}"
            + (f"  ({followed:,} moved or renamed)" if followed else "")
        )
    minor = sorted((one.anchors[0] for one in learnings if one.minor), key=repr)
    print(f"  {'drifted, and minor':28}{share(len(minor))}")
    print(f"  {'a file hash would flag':28}{share(sum(path in changed for path, _ in functions.values()))}")
    print(
        f"  {'fresh, with other text':28}{share(retyped)}  ({len(doubtful):,} differ by the crude rule too)"
    )
    for anchor in random.Random(0).sample(minor, min(minor_sample, len(minor))):
        print(f"\nminor {anchor.label} ({', '.join(anchor.minor_kinds)})", *changed_lines(anchor), sep="\n")
    for label, old, new in doubtful:
        print(
            f"\nfresh? {label}",
            *list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm=""))[2:16],
            sep="\n",
        )
    for verdict in ("fresh", "drifted", "orphaned", "unknown"):
        told = sorted(
            (one.anchors[0] for one in learnings if one.verdict == verdict and one.anchors[0].change),
            key=repr,
        )
        for anchor in random.Random(0).sample(told, min(sample, len(told))):
            lines = changed_lines(anchor)
            print(
                f"\n{verdict} {anchor.label} ({anchor.change})",
                *lines[: 8 if verdict == "drifted" else 0],
                sep="\n",
            )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", help="a clone with its history")
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument(
        "--format", metavar="COMMAND", help="a formatter to run in the clone, through the shell"
    )
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print so many of each verdict")
    parser.add_argument("--days", type=int, default=365, help="how far back to start (default: 365)")
    parser.add_argument("--minor", type=int, default=0, metavar="N", help="print so many minor drifts")
    parser.add_argument("--lines", type=int, default=0, metavar="N", help="also anchor so many lines")
    args = parser.parse_args()
    new, when = git(args.repository, "log", "-1", "--format=%H %ct", args.revision).split()
    old = git(
        args.repository, "rev-list", "-1", "--first-parent", f"--min-age={int(when) - args.days * DAY}", new
    )
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALACE_HOME"] = f"{scratch}/home"
        root = Path(scratch, "clone")
        git(scratch, "clone", "-q", "--shared", "--no-checkout", os.path.abspath(args.repository), root)
        git(root, "checkout", "-q", "-B", "old", old)
        with Palace.open(root, max_wait=3600) as palace:
            functions = anchor_everything(palace) | anchor_lines(palace, args.lines)
        if args.format:
            subprocess.run(args.format, shell=True, cwd=root, stdout=subprocess.DEVNULL)
            with Palace.open(root) as palace:
                replay(palace, functions, "After the formatter", args.sample)
        git(root, "checkout", "-q", "--force", "--detach", new)
        with Palace.open(root) as palace:
            replay(palace, functions, f"From {old[:9]} to {new[:9]}", args.sample, args.minor)


if __name__ == "__main__":
    main()
