"""How the time of `verify --docs` grows with a document's length: 500 list items, then 5,000.

    python tests/benchmarks/docs_growth.py

It prints the CPU seconds of this process for each kind of item. A ratio of up to 10 is linear.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from palace_core import Palace

# For item N: its line in the document, the file that is then emptied or deleted, and its part of that file.
KINDS = {
    "one path": ("item {n} is in `src/gone.py`", "src/gone.py", "a = {n}\n"),
    "paths": ("`src/p{n}/index.js`", "src/p{n}/index.js", "a = {n}\n"),
    "names": ("`do_thing_{n}()`", "src/many.py", "def do_thing_{n}():\n    return {n}\n"),
    "headings": ("[it](page.md#part-{n})", "page.md", "## Part {n}\n\n"),
    "targets": ("`make job{n}`", "Makefile", "job{n}:\n\techo {n}\n"),
}


def seconds(kind, count):
    item, name, part = KINDS[kind]
    with tempfile.TemporaryDirectory() as folder:
        root, files = Path(folder), {}
        for n in range(count):
            files.setdefault("README.md", []).append(f"- {item.format(n=n)}\n")
            files.setdefault(name.format(n=n), []).append(part.format(n=n))
        for path, parts in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text("".join(parts))
        for command in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.invalid commit -qm a"):
            subprocess.run(["git", *command.split()], cwd=root, check=True)
        for path in files.keys() - {"README.md"}:
            (root / path).unlink() if "path" in kind else (root / path).write_text("\n")
        with Palace.open(root) as palace:
            palace.scan()
            began = time.process_time()
            broken = palace.verify_docs().broken
            return time.process_time() - began, broken


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["PALACE_HOME"]:
        seconds("names", 5)  # loads the modules
        for kind in KINDS:
            (short, _), (long, broken) = seconds(kind, 500), seconds(kind, 5000)
            print(
                f"{kind:10} {short:6.2f} s {long:6.2f} s  {long / short:5.1f} times  {broken} broken",
                flush=True,
            )
