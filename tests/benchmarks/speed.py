"""Times Mind Palace beside ripgrep, `git status`, a bare tree-sitter parse and bare FTS5, in one run.

    python tests/benchmarks/speed.py CHECKOUT [--keep-index] [--mcp-only] [--edits 1000]

It deletes the checkout's index, and appends to some of its files and restores them. Run it on an idle
machine, with `rg` on PATH.
"""

import argparse
import asyncio
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import apsw

from palace_core import Palace
from palace_core.index.fulltext import quoted
from palace_core.index.terms import parts_of
from palace_core.search.query import parse
from palace_core.workspace.roles import roles_of

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
PALACE = str(Path(sys.executable).with_name("palace"))
# Run apart, so that this process's size is not counted as the scan's.
PEAK = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"


def seconds(action, *args, **options):
    began = time.perf_counter()
    action(*args, **options)
    return time.perf_counter() - began


def command(*words):
    return seconds(subprocess.run, words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def row(name, ours, peer=None, theirs=None):
    beside = f"  {ours / theirs:5.2f} × {peer} ({theirs * 1000:,.1f} ms)" if peer else ""
    print(f"{name:36}{ours * 1000:10,.1f} ms{beside}", flush=True)


def bare_parse():
    from tree_sitter_language_pack import get_parser

    listed = subprocess.check_output(["git", "ls-files", "-z", "*.py"], text=True).split("\0")[:-1]
    parser = get_parser("python")
    return seconds(lambda: [None for path in listed if not parser.parse(Path(path).read_bytes())])


def first_scan():
    shutil.rmtree(".palace/index", ignore_errors=True)
    began = time.perf_counter()
    said = subprocess.check_output([sys.executable, "-S", "-c", PEAK, PALACE, "scan"], text=True)
    took = time.perf_counter() - began
    row("First scan", took, "bare parse of the Python", bare_parse())
    print(f"  largest process {int(said.split()[-1]) / 1024:,.0f} MB")
    return took


def questions(palace, files):
    """A third each of names, names in words, and questions of about six words, from the project's source.

    Each is about a file of its own, or it would find its terms read already by the one before.
    """
    asked, chance = [], random.Random(0)
    for number, file in enumerate(chance.choices(files, k=90)):
        one, other = (chance.choice(palace.file(file.path).symbols).name for _ in range(2))
        words = " ".join(parts_of(one))
        question = f"how does {Path(file.path).stem} {words} use {' '.join(parts_of(other)[-2:])}"
        asked.append((one, words, question)[number % 3])
    return asked


def bare_search(connection, query):
    """No more than FTS5's own ranking of the passages that have any of the terms."""
    match = " OR ".join(quoted(term.stem) for term in parse(query).terms)
    sql = "SELECT rowid FROM chunks_fts(?) ORDER BY bm25(chunks_fts) LIMIT 400"
    return connection.execute(sql, [match or '""']).fetchall()


async def through_mcp(asked, word):
    from mcp import Client, StdioServerParameters

    async with Client(StdioServerParameters(command=PALACE, args=["serve"], env=dict(os.environ))) as client:
        for _ in range(3):  # the server's first sweeps
            await client.call_tool("search_mind_palace", {"query": word})
        times = []
        for query in asked:
            began = time.perf_counter()
            await client.call_tool("search_mind_palace", {"query": query})
            times.append(time.perf_counter() - began)
        return median(times)


def mcp_row(asked, word, ripgrep):
    row("MCP search, freshness included", asyncio.run(through_mcp(asked[:45], word)), "rg", ripgrep)


def edited(paths, action):
    originals = {Path(path): Path(path).read_bytes() for path in paths}
    try:
        for path, original in originals.items():
            path.write_bytes(original + b"\n" * random.randint(1, 50))
        return action()
    finally:
        for path, original in originals.items():
            path.write_bytes(original)


def growth(files, edits):
    """The index's size as edits go by, ten to a scan."""
    chance = random.Random(2)
    with Palace.open(".") as palace:
        for count in range(10, edits + 1, 10):
            edited([file.path for file in chance.sample(files, 10)], palace.refresh)
            if count % 100 == 0:
                print(f"  after {count:,} edits: {palace.status().index_size / 1e6:,.1f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--keep-index", action="store_true", help="skip the first scan")
    parser.add_argument("--mcp-only", action="store_true", help="time only MCP search, on the index as it is")
    parser.add_argument("--edits", type=int, default=0, help="time no query; watch the index's size instead")
    args = parser.parse_args()
    os.chdir(args.checkout)
    command("rg", "-c", "warm-the-page-cache")
    scan = None if args.keep_index or args.mcp_only else first_scan()

    with Palace.open(".") as palace:
        text, size = sum(file.size for file in palace.files()), palace.status().index_size
        print(f"  {text / 1e6:,.0f} MB of text" + (f" at {text / 1e6 / scan:.1f} MB/s" if scan else ""))
        print(f"  index {size / 1e6:,.0f} MB, {size / text:.2f} × the text")
        files = [f for f in palace.files() if f.symbols > 5 and f.language != "rst" and not roles_of(f.path)]
        if args.edits:
            return growth(files, args.edits)
        asked = questions(palace, files)
        word = max(asked[1].split(), key=len)
        if args.mcp_only:
            return mcp_row(asked, word, median(command("rg", "-ci", word) for _ in range(9)))
        palace.search("warm", refresh=False)
        with closing(apsw.Connection(palace.status().index_path)) as connection:
            search = partial(palace.search, refresh=False)
            pairs = [(seconds(search, query), seconds(bare_search, connection, query)) for query in asked]
    times, bare = zip(*pairs, strict=True)
    row("Search alone, p50", median(times), "FTS5's bm25", median(bare))
    row("Search alone, p95", quantiles(times, n=20)[-1], "FTS5's bm25", quantiles(bare, n=20)[-1])

    pairs = [(command(PALACE, "ask", "--", query), command("rg", "-ci", word)) for query in asked[:21]]
    ours, ripgrep = map(median, zip(*pairs, strict=True))
    row("palace ask, whole process", ours, "rg", ripgrep)
    mcp_row(asked, word, ripgrep)
    pairs = [(command(PALACE, "verify", "--fast"), command("git", "status")) for _ in range(15)]
    ours, git = map(median, zip(*pairs, strict=True))
    row("verify --fast", ours, "git status", git)
    times = []
    for file in random.Random(1).sample(files, 11):
        times.append(edited([file.path], lambda: command(PALACE, "scan")))
        command(PALACE, "scan")
    return row("Re-index one edited file", median(times))


if __name__ == "__main__":
    main()
