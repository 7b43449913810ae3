"""Times `palace symbol` and `palace impact` as whole processes, beside ripgrep.

    python tests/benchmarks/references.py CHECKOUT [SYMBOL [CHANGED]]

The default names are Django's. Each is timed the first time, when repeated, and after an edit.
"""

import os
import sys
from pathlib import Path
from statistics import median

from speed import PALACE, command, edited, row

from palace_core import Palace

RUNS = 15


def main():
    os.chdir(sys.argv[1])
    symbol, changed = [*sys.argv[2:], *["QuerySet.filter", "get_object_or_404"][len(sys.argv) - 2 :]]
    with Palace.open(".") as palace:
        palace.scan()
        path = palace.symbol(changed).definitions[0].symbol.path
    for words in (("symbol", symbol), ("impact", changed)):
        for cache in Path().glob(".palace/index/*/derived.db"):
            cache.unlink()
        row(f"palace {words[0]}, the first time", command(PALACE, *words))
        ripgrep = ("rg", "-nw", words[1].rpartition(".")[2])
        pairs = [(command(PALACE, *words), command(*ripgrep)) for _ in range(RUNS)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        row(f"palace {words[0]}, repeated", ours, "rg", theirs)
        row(f"palace {words[0]}, after an edit", edited([path], lambda words=words: command(PALACE, *words)))


if __name__ == "__main__":
    main()
