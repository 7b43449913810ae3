"""Times `palace ask` as a whole process beside ripgrep, for names, questions and 3,000-character reports.

    python tests/benchmarks/asking.py CHECKOUT

Each report is made from the checkout: a title, a page's prose, some source and a traceback.
A question is timed with no vector cached, and then again.
"""

import os
import random
import sys
from pathlib import Path
from statistics import median

from speed import PALACE, command, questions, row

from palace_core import Palace
from palace_core.workspace.roles import roles_of

RUNS = 15
LENGTH = 3000


def report(palace, title, page, sources):
    frames = "".join(f'  File "/srv/app/{file.path}", line {file.lines // 2}, in run\n' for file in sources)
    code = palace.file(sources[0].path).text[-700:]
    ending = f"\n```\n{code}\nTraceback (most recent call last):\n{frames}ValueError: {title}\n```\n"
    return f"{title}\n{palace.file(page.path).text}"[: LENGTH - len(ending)] + ending


def timed(query, is_cold):
    if is_cold:
        for path in Path(".palace/index").glob("*/vectors-*"):
            path.unlink()
    else:
        command(PALACE, "ask", "--", query)
    return command(PALACE, "ask", "--", query)


def main():
    os.chdir(sys.argv[1])
    chance = random.Random(0)
    with Palace.open(".") as palace:
        palace.scan()
        pages = [
            file for file in palace.files() if file.language in ("rst", "markdown") and file.size > LENGTH
        ]
        files = [f for f in palace.files() if f.symbols > 5 and f not in pages and not roles_of(f.path)]
        asked = questions(palace, files)
        reports = [
            report(palace, title, chance.choice(pages), chance.sample(files, 5)) for title in asked[2::3]
        ]
        if not palace.search(asked[2]).meaning:  # which also downloads the model
            print("Without the model.", *palace.notices())
    for name, queries, is_cold in (
        ("a name", asked[::3], False),
        ("a question, cold", asked[2::3], True),
        ("a question, cached", asked[2::3], False),
        ("a report, cached", reports, False),
    ):
        pairs = [(timed(query, is_cold), command("rg", "-ci", "session")) for query in queries[:RUNS]]
        ours, ripgrep = map(median, zip(*pairs, strict=True))
        row(f"palace ask, {name}", ours, "rg", ripgrep)


if __name__ == "__main__":
    main()
