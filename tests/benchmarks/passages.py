"""Does a hit point at the right part of the file?

    python tests/benchmarks/passages.py FOLDER_OF_CHECKOUTS

Queries whose answer is known to the line are drawn from each checkout's own source:

- message: the text of a raised error, with values filled in. The answer is the line that holds it.
- name: a function's name of three or more parts, as words. The answer is its definition.
- comment: the first sentence of a function's comment, less every third word. The answer is that function.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from palace_core import Palace
from palace_core.index.terms import parts_of
from palace_core.syntax.languages import CODE
from palace_core.workspace.roles import roles_of

EACH = 10
RAISED = re.compile(r"""(?:raise|throw|Errorf|panic|error)\b[^"'\n]*\s*f?(["'`])([^"`\n]{25,120})\1""")
HOLE = re.compile(r"[$#]?\{[^}]*\}|%\(\w+\)[sr]|%[sdrvwqT]|\\\(\w+\)|\$\w+")
SENTENCE = re.compile(r"""^\s*(?:\"\"\"|///?|/?\*+|#|--)\s*\|?\s*([A-Z][\w ,-]{40,100})\.""")


def cases(palace):
    """(kind, query, path, first line, last line): a few of each kind, each query unique."""
    found = []
    for info in palace.files():
        if info.language not in CODE or roles_of(info.path):
            continue
        file = palace.file(info.path)
        lines = file.text.split("\n")
        for match in RAISED.finditer(file.text):
            if HOLE.search(match[2]) and len(HOLE.sub("", match[2]).split()) >= 5:
                line = file.text.count("\n", 0, match.start(2)) + 1
                values = iter(["'orders'", "42", "'tmp_x9'"] * 20)
                found.append(
                    (
                        "message",
                        HOLE.sub(lambda _, v=values: next(v), match[2]),
                        info.path,
                        line - 1,
                        line + 1,
                    )
                )
        for symbol in file.symbols:
            if symbol.kind in ("function", "method") and not symbol.declaration:
                start, end = symbol.line_start, symbol.line_end
                if len(parts := parts_of(symbol.name)) >= 3:
                    found.append(("name", " ".join(parts), info.path, start, end))
                for number in range(max(1, start - 2), min(start + 2, end)):
                    if sentence := SENTENCE.match(lines[number - 1]):
                        words = [word for n, word in enumerate(sentence[1].lower().split()) if n % 3 != 2]
                        found.append(("comment", " ".join(words), info.path, min(start, number), end))
    times = Counter(case[1] for case in found)
    unique = [case for case in found if times[case[1]] == 1]
    random.Random(0).shuffle(unique)
    return [
        case for kind in ("message", "name", "comment") for case in [c for c in unique if c[0] == kind][:EACH]
    ]


def main():
    outcomes = defaultdict(list)
    for root in sorted(Path(sys.argv[1]).iterdir()):
        with Palace.open(root) as palace:
            for kind, query, path, first, last in cases(palace):
                hit = next(
                    (hit for hit in palace.search(query, refresh=False).hits if hit.path == path), None
                )
                outcomes[kind].append((hit and hit.rank, hit and first <= hit.line <= last))
    print(f"{'':10}queries  file first  in top 10  right lines, of those")
    for kind, results in outcomes.items():
        first, listed = mean(rank == 1 for rank, _ in results), [right for rank, right in results if rank]
        print(f"{kind:10}{len(results):7}{first:12.0%}{len(listed) / len(results):11.0%}{mean(listed):13.0%}")


if __name__ == "__main__":
    main()
