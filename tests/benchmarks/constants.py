"""The drifts that constants add, for reading.

    python tests/benchmarks/constants.py REPOSITORY [--commits 300]

For each recent commit that touches a constant or an enum, it anchors learnings to a few functions that spell
the name, as they were before. It prints those that drift only because of a constant, one for each constant.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from palace_core import NotFoundError, Palace
from palace_core.changes.symbol_diff import compare
from palace_core.syntax.languages import CODE, language_of

KINDS = ("constant", "member", "variable", "macro", "field", "property")
MAY_TOUCH_A_CONSTANT = re.compile(
    r"^(?:-|@@ .* @@ )(?:[\w ]*\b[A-Z][A-Z_\d]{2,}\b[^=(\n]*=|(?:export )?(?:const|enum|var) [^>\n]*$)", re.M
)
READERS = 2  # for each constant
MOST_CONSTANTS = 12  # for each commit


def git(root, *arguments):
    return subprocess.run(
        ["git", "-C", root, *arguments], capture_output=True, text=True, errors="replace"
    ).stdout


def touched_constants(code, commit, parent):
    """Returns the names of the constants whose text changed, or that have a new or lost one above them."""
    patch = git(code.root, "diff", "-U0", "--no-renames", "--diff-filter=M", parent, commit)
    diffs = [diff.partition("\n") for diff in patch.split("\n+++ b/")[1:]]
    files = [path for path, _, hunks in diffs if MAY_TOUCH_A_CONSTANT.search(hunks)]  # parsing is slow
    pairs = [(path, path) for path in files if language_of(path) in CODE]
    names = []
    for old, new, *_ in compare(code.at(parent), code.at(commit), pairs):
        if old and new and old.symbol and old.symbol.kind in KINDS:
            values = [
                (part.definition.text, code.parser.implied_value(part.file, part.symbol))
                for part in (old, new)
            ]
            if values[0] != values[1]:
                names.append(old.symbol.name)
    return list(dict.fromkeys(names))[:MOST_CONSTANTS]


def readers(palace, name):
    """Returns a few of the functions that spell a name."""
    places = {}
    for hit in git(palace.root, "grep", "-nwIFz", "-e", name).splitlines()[:200]:
        path, line, *_ = hit.split("\0")
        try:
            symbols = palace.file(path).symbols if language_of(path) in CODE else ()
        except NotFoundError:
            continue
        for symbol in symbols:
            if symbol.kind in ("function", "method") and symbol.line_start <= int(line) <= symbol.line_end:
                places[f"{path}::{symbol.qualified}"] = None
                break
    return list(places)[:: max(1, len(places) // READERS)][:READERS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--commits", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "clone")
        git(folder, "clone", "-q", "--shared", arguments.repository, root)
        history = git(root, "rev-list", "--no-merges", "--parents", f"-{arguments.commits}", "HEAD")
        anchored = added = 0
        with Palace.open(root) as palace:
            for commit, parent in map(str.split, history.splitlines()):
                names = touched_constants(palace._services.memory.stores.view().code, commit, parent)
                if not names:
                    continue
                git(root, "checkout", "-qf", parent)
                palace.scan()
                places = dict.fromkeys(place for name in names for place in readers(palace, name))
                learnings = [palace.learn(f"{commit} {place}", anchors=[place]) for place in places]
                git(root, "checkout", "-qf", commit)
                anchors = [palace.learnings.forget(learning.id).anchors[0] for learning in learnings]
                drifts = [anchor for anchor in anchors if anchor.change.startswith("the constant")]
                anchored, added = anchored + len(anchors), added + len(drifts)
                for anchor in {anchor.change: anchor for anchor in drifts}.values():
                    lines = [line[:160] for line in anchor.diff.split("\n") if line[:1] in "+-"]
                    print(
                        f"{commit[:8]} {anchor.label}: {anchor.change}", *lines[:12], sep="\n  ", flush=True
                    )
        print(f"{added} of {anchored} anchors drifted only because of a constant")


if __name__ == "__main__":
    main()
