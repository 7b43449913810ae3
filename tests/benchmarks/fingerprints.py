"""How well fingerprints tell formatting from change, on a real tree.

    python tests/benchmarks/fingerprints.py formatted ORIGINAL REFORMATTED [--show N]
    python tests/benchmarks/fingerprints.py mutated TREE [--show N]

`formatted` compares every function of a tree with its twin in a copy that a formatter has been run over.
`mutated` makes small edits to every function's code and counts those that keep the fingerprint.
"""

import argparse
import difflib
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from palace_core.syntax.definitions import extract
from palace_core.syntax.fingerprint import fingerprint
from palace_core.syntax.grammars import parse
from palace_core.syntax.languages import PARSED, language_of

SWAPS = {"+": "-", "-": "+", "*": "/", "==": "!=", "!=": "==", "<": "<=", ">": ">=", "&&": "||", "||": "&&"}
SWAPS |= {
    "and": "or",
    "or": "and",
    "not": "",
    "!": "",
    "?": "",
    "?.": ".",
    "await": "",
    "return": "",
    "&": "",
}


def source_files(root):
    for path in sorted(root.rglob("*")):
        if language_of(path.name) in PARSED and path.is_file() and path.suffix != ".ipynb":
            text = path.read_text(errors="replace")
            if max(map(len, text.split("\n"))) < 2000:  # not minified
                yield path, language_of(path.name, text), text


def functions(language, text):
    lines = text.split("\n")
    found = defaultdict(list)
    for symbol in extract(language, text):
        if symbol.kind in ("function", "method", "property"):
            found[symbol.parent, symbol.name].append(
                "\n".join(lines[symbol.line_start - 1 : symbol.line_end])
            )
    return found


def formatted(original, reformatted):
    """Yields, for each function, its language, its place, both texts, and whether the verdict is wrong."""
    for path, language, text in source_files(original):
        twins = functions(language, (reformatted / path.relative_to(original)).read_text(errors="replace"))
        for key, snippets in functions(language, text).items():
            for old, new in zip(snippets, twins[key] + [""] * len(snippets), strict=False):
                yield language, path, old, new, fingerprint(language, old) != fingerprint(language, new)


def mutated(tree):
    chance = random.Random(0)
    for path, language, text in source_files(tree):
        source = text.encode()
        root = parse(language, source).root_node
        edits = defaultdict(list)
        for row, start, end, replacement in mutations(language, root):
            edits[row].append((start, end, replacement))
        lines = text.split("\n")
        for symbol in extract(language, text):
            rows = range(symbol.line_start - 1, symbol.line_end)
            choices = [(row, *edit) for row in rows for edit in edits[row]]
            if symbol.kind not in ("function", "method") or not choices:
                continue
            old = "\n".join(lines[row] for row in rows)
            before = fingerprint(language, old)
            for changed, start, end, replacement in chance.sample(choices, min(len(choices), 3)):
                line = lines[changed].encode()
                edited = (line[:start] + replacement.encode() + line[end:]).decode(errors="replace")
                new = "\n".join(edited if row == changed else lines[row] for row in rows)
                yield language, path, old, new, fingerprint(language, new) == before


def mutations(language, root):
    """Edits within one line, as (row, first column, last column, replacement)."""
    pending = [root]
    while pending:
        node = pending.pop()
        (row, start), (last_row, end) = node.start_point, node.end_point
        if re.search("comment|haddock|preproc_arg", node.type) or is_documentation(node):
            continue
        pending += node.children if "string" not in node.type else []
        if language == "python" and node.type == "block" and node.named_child_count > 1:
            last = node.named_children[-1]
            if last.type != "comment" and last.start_point[0] == last.end_point[0] > row:
                yield last.start_point[0], 0, 4, ""  # out of its block
        if row != last_row or start == end:
            continue
        text = node.text.decode(errors="replace")
        if "string" in node.type and text[-1] in "\"'`":
            yield row, end - 1, end - 1, " "
        elif not node.child_count and text in SWAPS:
            yield row, start, end, SWAPS[text]
        elif not node.child_count and text.isalnum():
            yield row, end, end, "1"


def is_documentation(node):
    if node.type == "string":
        return node.parent.type in ("block", "module")
    return node.type == "unary_operator" and re.match(rb"@\w*doc\b", node.text) is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", choices=["formatted", "mutated"])
    parser.add_argument("trees", nargs="+", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print this many of the mistakes")
    arguments = parser.parse_args()
    pairs, edited, wrong = Counter(), Counter(), Counter()
    for language, path, old, new, mistaken in {"formatted": formatted, "mutated": mutated}[arguments.mode](
        *arguments.trees
    ):
        pairs[language] += 1
        edited[language] += old != new
        wrong[language] += mistaken
        if mistaken and wrong.total() <= arguments.show:
            print(path, *list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=1))[3:25], sep="\n")
    for language, count in pairs.most_common():
        share = wrong[language] / count
        print(f"{language}: {count} pairs, {edited[language]} edited, {wrong[language]} wrong ({share:.2%})")


if __name__ == "__main__":
    main()
