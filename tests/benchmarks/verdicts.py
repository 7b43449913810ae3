"""Do verdicts deserve trust? Replays a repository's real history under a learning on every function.

    python tests/benchmarks/verdicts.py REPOSITORY [--revision REV] [--format 'black -q -l 60 .'] [--sample 5]

In a scratch clone, it anchors the learnings at the commit a year before REV, checks out REV, and prints the
share of each verdict beside what a hash of the file would flag. Every fresh function whose text differs is
checked by a cruder rule than the product's, and those that fail it are printed for reading. With --format,
it also runs that command over the old tree, where nothing should drift.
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
from palace_core.memory.anchors.working_tree import ParsedFile

YEAR = 365 * 24 * 3600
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
            if symbols[0].kind in ("function", "method"):
                label = f"{info.path}::{name}"
                functions[palace.learn(f"{len(functions)}: {label}", anchors=[label]).id] = (
                    info.path,
                    file.text_of(name),
                )
    return functions


def crude(path, text):
    """The text without comments, docstrings, spaces or the punctuation that formatters add."""
    comment = r"#[^\n]*" if path.endswith(".py") else r"//[^\n]*|/\*(?s:.*?)\*/"
    text = re.sub(DOCSTRING, "", text)
    text = re.sub(STRING_OR_COMMENT.format(comment), lambda match: match[1] or "", text)
    return re.sub(r"""[\s,;()'"\\]""", "", text)


def replay(palace, functions, title, sample):
    root = palace.root
    changed = set(git(root, "diff", "--name-only", "--no-renames", "-z", "old").split("\0"))
    learnings = palace.recall(everything=True, limit=None)
    counts = Counter(learning.verdict for learning in learnings)
    retyped, doubtful = 0, []
    for learning in learnings:
        (path, old), [anchor] = functions[learning.id], learning.anchors
        if learning.verdict == "fresh":
            new = ParsedFile(palace.file(anchor.path)).text_of(anchor.symbol)
            retyped += new != old
            if crude(path, new) != crude(path, old):
                doubtful.append((anchor.label, old, new))

    def share(count):
        return f"{count:6,} {count / len(functions):6.1%}"

    print(f"\n{title}: {len(functions):,} functions")
    for verdict in ("fresh", "drifted", "orphaned", "unknown"):
        followed = sum(one.verdict == verdict and bool(one.anchors[0].moved_from) for one in learnings)
        print(
            f"  {verdict:28}{share(counts[verdict])}"
            + (f"  ({followed:,} moved or renamed)" if followed else "")
        )
    print(f"  {'a file hash would flag':28}{share(sum(path in changed for path, _ in functions.values()))}")
    print(
        f"  {'fresh, with other text':28}{share(retyped)}  ({len(doubtful):,} differ by the crude rule too)"
    )
    for label, old, new in doubtful[: max(sample, 3)]:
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
            lines = [line for line in anchor.diff.split("\n") if line[:1] in "+-"]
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
    args = parser.parse_args()
    new, when = git(args.repository, "log", "-1", "--format=%H %ct", args.revision).split()
    old = git(args.repository, "rev-list", "-1", "--first-parent", f"--min-age={int(when) - YEAR}", new)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALACE_HOME"] = f"{scratch}/home"
        root = Path(scratch, "clone")
        git(scratch, "clone", "-q", "--shared", "--no-checkout", os.path.abspath(args.repository), root)
        git(root, "checkout", "-q", "-B", "old", old)
        with Palace.open(root, max_wait=3600) as palace:
            functions = anchor_everything(palace)
        if args.format:
            subprocess.run(args.format, shell=True, cwd=root, stdout=subprocess.DEVNULL)
            with Palace.open(root) as palace:
                replay(palace, functions, "After the formatter", args.sample)
        git(root, "checkout", "-q", "--force", "--detach", new)
        with Palace.open(root) as palace:
            replay(palace, functions, f"From {old[:9]} to {new[:9]}", args.sample)


if __name__ == "__main__":
    main()
