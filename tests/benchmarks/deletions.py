"""How often a learning on a deleted symbol is followed to something else.

    python tests/benchmarks/deletions.py REPOSITORY [--count 200] [--without-git]

In a scratch clone it anchors learnings to random functions and classes. It deletes each in turn, with its
file if nothing else is in it, and prints every learning that is not orphaned then.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from palace_core import Palace

KINDS = ("function", "method", "class", "struct", "interface")


def without(file, symbol):
    """Returns a file's text without a symbol, or None if the file has no other function or class."""
    spans = [
        (other.line_start, other.line_end) for other in file.symbols if other.qualified == symbol.qualified
    ]
    others = [other for other in file.symbols if other.kind in KINDS]
    if all(any(first <= other.line_start <= last for first, last in spans) for other in others):
        return None
    lines = enumerate(file.text.splitlines(keepends=True), 1)
    return "".join(
        line for number, line in lines if not any(first <= number <= last for first, last in spans)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--without-git", action="store_true", help="leave only what each anchor records")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", "--shared", arguments.repository, root], check=True)
        if arguments.without_git:
            shutil.rmtree(root / ".git")
            (root / ".palace").mkdir(exist_ok=True)
        outcomes = Counter()
        with Palace.open(root) as palace:
            files = [palace.file(info.path) for info in palace.files()]
            symbols = [(file, symbol) for file in files for symbol in file.symbols if symbol.kind in KINDS]
            for number, (file, symbol) in enumerate(random.Random(1).sample(symbols, arguments.count)):
                place, path = f"{file.path}::{symbol.qualified}", root / file.path
                learning = palace.learn(f"Note {number}", anchors=[place])
                original, rest = path.read_bytes(), without(file, symbol)
                if rest is None:
                    path.unlink()
                else:
                    path.write_text(rest, encoding="utf-8")
                [anchor] = palace.learnings.forget(learning.id).anchors
                path.write_bytes(original)
                outcomes["followed" if anchor.moved_from else anchor.verdict] += 1
                if anchor.verdict != "orphaned":
                    print(f"{place} is {anchor.verdict} at {anchor.label} ({anchor.change})", flush=True)
        print(dict(outcomes))


if __name__ == "__main__":
    main()
