"""How often the hook's warnings of broken code are right, on real commits replayed file by file.

    python tests/benchmarks/breakage.py CHECKOUT [--commits 25] [--misses]

It works on a temporary clone, and takes the latest commits that change two to ten files of code and delete
a line that defines something. A warning is right if it names a line that the commit went on to change.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from palace_core import Palace

CODE = r"\.(py|[jt]sx?|go|java|kt|php|rb|cs|rs|vue|svelte)$"
DEFINES = r"(?m)^-\s*(\w+ ){0,3}(def|func|function|fn|class) |^-export "


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).stdout.decode(
        errors="replace"
    )


def commits(folder: Path) -> Iterator[tuple[str, list[str]]]:
    log = git(folder, "log", "--no-merges", "--no-renames", "-n3000", "--name-only", "--format=%x00%H")
    for entry in log.split("\0")[1:]:
        commit, *paths = filter(None, entry.split("\n"))
        code = [path for path in paths if re.search(CODE, path)]
        if 2 <= len(code) <= 10 and re.search(DEFINES, git(folder, "show", "-U0", commit, "--", *code)):
            yield commit, code


def changes_line(folder: Path, commit: str, path: str, line: int) -> bool:
    """Whether the commit's version differs from the disk at a line, or in a call that begins there."""
    text = (folder / path).read_text(errors="replace").split("\n")[line - 1 :][:20]
    length = next(
        (n for n in range(1, len(text)) if (part := "".join(text[:n])).count("(") <= part.count(")")), 1
    )
    hunks = re.findall(r"(?m)^@@ -(\d+)(?:,(\d+))?", git(folder, "diff", "-R", "-U0", commit, "--", path))
    return any(int(at) < line + length and line < int(at) + max(int(count or 1), 1) for at, count in hunks)


def replay(palace: Palace, commit: str, paths: list[str], *, misses: bool) -> list[bool]:
    folder, told, outcomes = palace.root, set(), []
    git(folder, "clean", "-fdq", "-e", ".palace")
    git(folder, "read-tree", "--reset", "-u", f"{commit}^")
    git(folder, "update-ref", "--no-deref", "HEAD", f"{commit}^")
    palace.routes()  # which scans, and reads the routes, as a server does
    for path in paths:
        git(folder, "restore", "--source", commit, "--staged", "--worktree", "--", path)
        for broken in palace.breakage(path, within=600).breaks:
            if (broken.path, broken.name) not in told:
                told.add((broken.path, broken.name))
                outcomes.append(any(changes_line(folder, commit, use.path, use.line) for use in broken.uses))
                if misses and not outcomes[-1]:
                    print(f"  {commit[:9]} {broken.change} {broken.path} {broken.name}: {broken.uses[0]}")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=25)
    parser.add_argument("--misses", action="store_true", help="print the warnings that were wrong")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "clone")
        os.environ["PALACE_HOME"] = str(Path(scratch, "home"))
        git(Path(), "clone", "--quiet", "--shared", "--no-checkout", str(args.checkout), str(root))
        chosen = [commit for commit, _ in zip(commits(root), range(args.commits), strict=False)]
        with Palace.open(root, model="off") as palace:
            outcomes = []
            for done, one in enumerate(chosen, 1):
                outcomes += replay(palace, *one, misses=args.misses)
                print(f"{done} commits, {len(outcomes)} warnings, {sum(outcomes)} right", flush=True)


if __name__ == "__main__":
    main()
