"""How often a context pack holds the code that a real change went on to touch.

    python tests/benchmarks/packs.py CHECKOUTS [--only NAME …] [--budgets 1000 2000 4000]

CHECKOUTS is a folder of git checkouts with history; each gets an index. The goal is the subject of a recent
commit, and the answer is the one to three source files that the commit changed. A file counts as held only
if a passage of it is in the pack. The peer spends the same budget on search's best chunks, in order.
"""

import argparse
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

from palace_core import Palace

COMMITS_READ, GOALS_EACH, FEWEST_WORDS, MOST_FILES = 600, 20, 5, 3
CODE = r"py|[cm]?js|jsx|m?ts|tsx|go|rs|java|php|rb|cs|kt|scala|swift|c|cc|h|cpp|hpp|exs?|lua|hs|zig|sh|bash"
CHORE = r"bump|chore|clean|comment|docs?\b|format|lint|merge|release|revert|style|test|typo|version|warning"
TEST_FOLDER = r"__tests__|e2e|fixtures?|specs?|test(s|data|ing)?|.*[._-][tT]ests?|\w+Test"
SIDE_FOLDER = r"bench\w*|demos?|docs?|docs_src|_?examples?|samples?|sandbox|scripts|tools|website|www"
TEST_STEM = r"test_.*|.*[._-](benchmark|spec|tests?|unittest)(-d)?|.*[a-z](Spec|Suite|Tests?)"


def is_product_code(path: str) -> bool:
    *folders, name = path.split("/")
    stem, _, extension = name.rpartition(".")
    aside = any(
        re.fullmatch(TEST_FOLDER, each) or re.fullmatch(SIDE_FOLDER, each.lower()) for each in folders
    )
    return bool(re.fullmatch(CODE, extension)) and not aside and not re.fullmatch(TEST_STEM, stem)


def goals(checkout: Path) -> Iterator[tuple[str, set[str]]]:
    options = ["--no-merges", "--no-renames", f"--max-count={COMMITS_READ}", "--name-only", "--format=%x00%s"]
    history = subprocess.check_output(["git", "-c", "core.quotepath=off", "log", *options], cwd=checkout)
    for commit in history.decode(errors="replace").split("\0")[1:]:
        subject, _, listing = commit.partition("\n")
        goal = re.sub(r"\(?#\d+\)?", "", subject).strip()
        files = set(filter(is_product_code, listing.split("\n")))
        telling = len(goal.split()) >= FEWEST_WORDS and not re.search(CHORE, goal.lower())
        if telling and 0 < len(files) <= MOST_FILES and all((checkout / file).is_file() for file in files):
            yield goal, files


def chunks_in_order(palace: Palace, goal: str, budget: int) -> set[str]:
    held, left = set(), 4 * budget
    for hit in palace.search(goal, limit=40, refresh=False).hits:
        lines = palace.file(hit.path).text.split("\n")[hit.line_start - 1 : hit.line_end]
        left -= len(hit.path) + sum(len(line) + 1 for line in lines)
        if left < 0:
            break
        held.add(hit.path)
    return held


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--budgets", nargs="+", type=int, default=[1000, 2000, 4000])
    args = parser.parse_args()

    counts = {budget: Counter() for budget in args.budgets}
    shares = {budget: [] for budget in args.budgets}
    lengths = {budget: [] for budget in args.budgets}
    for checkout in sorted(args.checkouts.iterdir()):
        if not (checkout / ".git").exists() or (args.only and checkout.name not in args.only):
            continue
        cases = list(goals(checkout))[:GOALS_EACH]
        if not cases:
            continue
        with Palace.open(checkout) as palace:
            palace.scan()
            for budget in args.budgets:
                here = Counter()
                for goal, files in cases:
                    began = time.process_time()
                    pack = palace.context(goal, budget=budget)
                    here["seconds"] += time.process_time() - began
                    held = {passage.path for passage in pack.passages}
                    lengths[budget] += [
                        passage.line_end - passage.line_start + 1 for passage in pack.passages
                    ]
                    here.update(
                        packs=1,
                        files=len(files),
                        held=len(files & held),
                        named=len(files & (held | {reference.path for reference in pack.signatures})),
                        peer=len(files & chunks_in_order(palace, goal, budget)),
                        over=len(pack.markdown) > 4 * budget,
                        tokens=pack.tokens,
                        parts=sum(passage.part_of is not None for passage in pack.passages),
                    )
                counts[budget].update(here)
                shares[budget].append(here["held"] / here["files"])
        print(f"{checkout.name:22}", *(f"{shares[budget][-1]:6.0%}" for budget in args.budgets), flush=True)

    for budget, count in counts.items():
        files, packs, passages = count["files"], count["packs"], len(lengths[budget])
        print(
            f"{budget} tokens, {packs} goals, {files} files: held {count['held'] / files:.1%} "
            f"({mean(shares[budget]):.1%} by repository), held or named {count['named'] / files:.1%}, "
            f"peer {count['peer'] / files:.1%}; over budget {count['over']}\n"
            f"    a pack: {count['tokens'] / packs:.0f} tokens, {passages / packs:.1f} passages "
            f"(median {median(lengths[budget]):.0f} lines, {count['parts'] / passages:.0%} excerpts), "
            f"{1000 * count['seconds'] / packs:.0f} ms of processor time"
        )


if __name__ == "__main__":
    main()
