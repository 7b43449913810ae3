"""Measures `review` and `verify --docs`.

    python tests/benchmarks/review.py speed CHECKOUT
    python tests/benchmarks/review.py replay CHECKOUT... [--commits 1500] [--cases 12]

`speed` appends to ten source files, times both commands beside ripgrep, and restores the files.

`replay` finds real commits that removed or renamed something which a document named, by means that share
no code with the check. In a temporary clone it applies each commit, keeps the document as it was before,
and asks whether the check reports the name. Misses are printed, to be read.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from palace_core import InputError, Palace

PALACE = str(Path(sys.executable).with_name("palace"))
CODE = ("*.py", "*.go", "*.ts", "*.tsx", "*.js", "*.rs", "*.rb")
PAGES = ("*.md", "*.mdx", "*.mdc", "*.rst")
OF_THE_PAST = r"(?i)change|release|blog|migrat|upgrad|version|archive|news|history|20\d\d-?\d\d-?\d\d|fixture"
DEFINITION = (
    r"(?m)^-\s*(?:export |pub |async |default )*(?:def|class|func|fn|function|interface|struct|type) "
)
DEFINITION += r"(?:\([^)]*\) )?(\w*(?:[a-z][A-Z]|[a-z]_[a-z])\w*)"


def git(root, *args):
    done = subprocess.run(["git", "-C", root, *args], capture_output=True, text=True, errors="replace")
    return done.stdout


def seconds(root, *words):
    began = time.perf_counter()
    subprocess.run(words, cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - began


def compare(root, name, *words):
    first = seconds(root, PALACE, *words)
    pairs = [
        (seconds(root, PALACE, *words), seconds(root, "rg", "-n", "get_queryset", ".")) for _ in range(9)
    ]
    ours, theirs = (median(times) for times in zip(*pairs, strict=True))
    print(f"{name:20} first {first:5.2f} s, repeated {ours * 1000:4.0f} ms, {ours / theirs:.1f} × ripgrep")


def speed(root):
    seconds(root, PALACE, "scan")
    compare(root, "verify --docs", "verify", "--docs")
    function = re.compile(rb"(?m)^( *)def \w+\(.*\):\n")
    sources = [
        root / path for path in git(root, "ls-files", "*.py").split("\n") if path and "test" not in path
    ]
    chosen = random.Random(0).sample([path for path in sources if function.search(path.read_bytes())], 10)
    before = {path: path.read_bytes() for path in chosen}
    try:
        for path, raw in before.items():
            path.write_bytes(function.sub(rb"\g<0>\1    assert True\n", raw, count=1))
        compare(root, "review of ten files", "review", "HEAD")
    finally:
        for path, raw in before.items():
            path.write_bytes(raw)


def taken_away(root, commit):
    """The kind and name of each path, definition and task that a commit left nowhere in the code."""
    for row in git(root, "diff", "--name-status", "-M", "--diff-filter=DR", f"{commit}^", commit).split("\n")[
        :40
    ]:
        if row and "/" in (path := row.split("\t")[1]):
            yield "path", path, rf"(^|[^\w/.-]|\./){re.escape(path)}\b"
    patch = git(root, "diff", "-U0", "--diff-filter=DMR", f"{commit}^", commit, "--", *CODE)
    added = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\+.*", patch))))
    for name in sorted(set(re.findall(DEFINITION, patch)) - added)[:40]:
        yield "symbol", name, rf"`([\w.]+\.)?{name}(\([^`]*\))?`"
    patch = git(root, "diff", "-U0", f"{commit}^", commit, "--", "Makefile", "package.json")
    for name in re.findall(r'(?m)^-\s*"?([a-z][\w:-]*)"?:', patch):
        if not re.search(rf'(?m)^\+\s*"?{name}"?:', patch):
            yield "task", name, rf"\b(make|npm run|pnpm|pnpm run|yarn|bun run) {name}(?![\w:-])"


def cases_in(root, commits, most):
    """One case a commit, in a seeded order: the commit, the kind, the name and the document."""
    listed = git(root, "rev-list", "--no-merges", "--min-parents=1", f"-{commits}", "HEAD").split()
    random.Random(0).shuffle(listed)
    found = []
    for commit in listed:
        names = list(taken_away(root, commit))
        words = [word for _, name, _ in names for word in ("-e", name)]
        lines = git(root, "grep", "-F", "-z", *words, f"{commit}^", "--", *PAGES).split("\n") if names else []
        rows = [line.partition(":")[2].split("\0", 1) for line in lines if "\0" in line]
        for kind, name, pattern in names:
            pages = [
                page for page, line in rows if re.search(pattern, line) and not re.search(OF_THE_PAST, page)
            ]
            pages = [page for page in pages if git(root, "ls-tree", commit, "--", page)]
            if pages and not (kind == "symbol" and git(root, "grep", "-lw", name, commit, "--", *CODE)):
                found.append((commit, kind, name, pages[0]))
                break
        if len(found) == most:
            break
    return found


def replay(root, commits, most, counts):
    with tempfile.TemporaryDirectory() as folder:
        git(root, "clone", "-q", "--shared", "-n", ".", folder)
        git(folder, "remote", "set-url", "origin", git(root, "remote", "get-url", "origin").strip() or ".")
        for commit, kind, name, page in cases_in(root, commits, most):
            git(folder, "checkout", "-qf", "--detach", commit)
            git(folder, "checkout", "-q", f"{commit}^", "--", page)
            with Palace.open(folder) as palace:
                try:
                    reported = palace.review(f"{commit}^").docs
                except InputError as error:  # a partial clone lacks one of the commit's files
                    print("skipped", root.name, commit[:9], error)
                    continue
            caught = any(
                one.path == page and re.search(rf"{re.escape(name)}\b", one.text) for one in reported
            )
            counts[kind, caught] += 1
            print("caught" if caught else "MISSED", root.name, commit[:9], kind, name, page, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("measure", choices=("speed", "replay"))
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=1500)
    parser.add_argument("--cases", type=int, default=12)
    args = parser.parse_args()
    counts = Counter()
    for checkout in map(Path.resolve, args.checkouts):
        if args.measure == "speed":
            speed(checkout)
        else:
            replay(checkout, args.commits, args.cases, counts)
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} caught")
