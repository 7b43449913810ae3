"""What 10,000 learnings, 500 of them shared, cost `recall` in process and `palace ask` as a whole process.

    python tests/benchmarks/recall.py REPOSITORY [--runs 15]

Two scratch clones get the same edits, and one of them the learnings. Their text is drawn from the words of
the code that they are anchored to. Some of that code is then changed, moved or deleted, so that every
verdict occurs. The two clones are timed in turn, so that a busy machine slows both alike.
"""

import argparse
import functools
import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from palace_core import Palace
from palace_core.changes.parsed_file import ParsedFile

LEARNINGS, SHARED, QUERIES = 10_000, 500, 60
PALACE = [sys.executable, "-P", "-m", "palace_tui"]


def stock(palace, chance):
    """Returns the anchored paths, and queries made of words from the learnings."""
    files = [ParsedFile(palace.file(info.path)) for info in palace.files()]
    functions = [
        (file, name)
        for file in files
        for name, found in file.named.items()
        if found[0].kind in ("function", "method")
    ]
    documents = []
    for number, (file, name) in enumerate(chance.choices(functions, k=LEARNINGS)):
        text = file.text_of(name)
        words = chance.choices(re.findall(r"[A-Za-z_]{3,}", text) or ["nothing"], k=12)
        anchor = {"path": file.path, "symbol": name, "versions": [{"text": text.split("\n")}]}
        content = f"Remember that {' '.join(words)} ({number})"
        documents.append(
            {
                "id": f"{number:012x}",
                "content": content,
                "confidence": round(chance.random(), 2),
                "anchors": [anchor],
            }
        )
    palace.learnings.import_from(json.dumps(documents).encode())
    folder = palace.root / ".palace/learnings"
    folder.mkdir(exist_ok=True)
    for document in documents[:SHARED]:
        (folder / f"{document['id']}.jsonc").write_text(json.dumps(document, indent=2))
    queries = [
        " ".join(chance.sample(one["content"].split()[2:-1], 3)) for one in chance.sample(documents, QUERIES)
    ]
    return sorted({one["anchors"][0]["path"] for one in documents}), queries


def age(root, paths):
    for path in (root / path for path in paths[::10]):
        path.write_bytes(path.read_bytes().replace(b"return ", b"return not "))
    for path in (root / path for path in paths[3::50]):
        path.rename(path.with_stem(f"{path.stem}_moved"))
    for path in paths[7::50]:
        (root / path).unlink()


def milliseconds(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def report(title, figure):
    print(f"{title:38}{figure}")


def time_recall(root, queries):
    with Palace.open(root, max_wait=2) as palace:
        rounds = {
            "first time after the edits": queries,
            "again": queries,
            "again, with refresh=False": queries,
            "no query": [""] * 20,
            "words that every one has": ["remember"] * 20,
        }
        for title, asked in rounds.items():
            recall = functools.partial(palace.recall, refresh="refresh=False" not in title)
            times = sorted(milliseconds(functools.partial(recall, query)) for query in asked)
            median, p95 = statistics.median(times), times[len(times) * 95 // 100 - 1]
            report(
                f"recall, {title}",
                f"median {median:.1f} ms, mean {statistics.mean(times):.1f}, p95 {p95:.1f}",
            )
        sweep = statistics.median(milliseconds(palace.refresh) for _ in range(5))
        report("one sweep, which an orphan costs", f"{sweep:.1f} ms")
        for title in ("counting verdicts, first time", "counting verdicts, again"):
            report(title, f"{milliseconds(palace.learnings.counts):,.0f} ms")
        report("verdicts", palace.learnings.counts().by_verdict)


def time_ask(bare, stocked, queries):
    def processor_time():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) * 1000

    times = {bare: [], stocked: []}
    for query in queries:
        for root, taken in times.items():
            command = [*PALACE, "ask", query]
            ask = functools.partial(subprocess.run, command, cwd=root, check=True, stdout=subprocess.DEVNULL)
            ask()
            before = processor_time()
            wall = milliseconds(ask)
            taken.append((wall, processor_time() - before))
    for column, clock in enumerate(("wall", "processor")):
        without, with_them = (statistics.median(pair[column] for pair in taken) for taken in times.values())
        figure = f"{without:.0f} ms without, {with_them:.0f} ms with: {with_them / without - 1:+.0%}"
        report(f"palace ask, {clock} time", figure)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository")
    parser.add_argument("--runs", type=int, default=QUERIES, help="how many queries to time `ask` with")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALACE_HOME"] = f"{scratch}/home"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        bare, stocked = Path(scratch, "bare"), Path(scratch, "stocked")
        for root in (bare, stocked):
            subprocess.run(
                ["git", "-c", "advice.detachedHead=false", "clone", "-q", args.repository, root], check=True
            )
        with Palace.open(stocked) as palace:
            paths, queries = stock(palace, random.Random(0))
        for root in (bare, stocked):
            age(root, paths)
            subprocess.run([*PALACE, "scan", "--root", root], check=True, stdout=subprocess.DEVNULL)
        time_recall(stocked, queries)
        time_ask(bare, stocked, queries[: args.runs])


if __name__ == "__main__":
    main()
