"""What finding symbols costs beside a bare parse, for each language in some real trees.

python tests/benchmarks/symbols.py TREE...
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from palace_core.syntax.definitions import extract
from palace_core.syntax.grammars import parse
from palace_core.syntax.languages import PARSED, language_of


def main():
    totals = defaultdict(Counter)
    for path in (path for tree in sys.argv[1:] for path in sorted(Path(tree).rglob("*"))):
        if language_of(path.name) not in PARSED or not path.is_file() or path.suffix == ".ipynb":
            continue
        text = path.read_text(errors="replace")
        if max(map(len, text.split("\n"))) > 2000:  # minified, so never indexed
            continue
        language = language_of(path.name, text)
        if language not in totals:
            extract(language, "")  # compiles the query
        source = text.encode()
        start = time.process_time()
        parse(language, source)
        parsed = time.process_time()
        symbols = len(extract(language, text))
        extracted = time.process_time()
        totals[language].update(files=1, symbols=symbols, parse=parsed - start, extract=extracted - parsed)
    for language, total in sorted(totals.items()):
        print(
            f"{language:11}{total['files']:6} files{total['symbols']:8} symbols"
            f"{total['extract']:7.2f} s, {total['extract'] / total['parse']:.2f} x a bare parse"
        )


if __name__ == "__main__":
    main()
