"""Labelled queries and their checkouts, for search_score.py and search_fit.py. See labels/README.md."""

import argparse
import json
import math
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import passages

from palace_core import Palace
from palace_core.index.terms import parts_of
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import is_test, roles_of

CATEGORIES = ("config", "schema", "ui", "docs", "logic", "symptom")  # of an application's queries
CHORES = re.compile(
    r"(?i)bump|chore|clean|comment|doc|format|lint|merge|release|revert|style|test|typo|version|warning"
)
COMMITS, NAMED, SPELT = 20, 5, 8  # queries from each repository


class Case(NamedTuple):
    repository: str
    track: str
    query: str
    answers: frozenset[str]
    category: str = ""
    lines: dict[str, list[int]] | None = None  # those that a report's fix changed, by path


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder for the checkouts, outside the project")
    parser.add_argument("labels", type=Path, nargs="+", help="folders of labels")
    parser.add_argument(
        "--source", default="https://github.com/{owner}/{name}.git", help="where to clone from"
    )
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these repositories")
    return parser


def repositories(args):
    """The name of each, and a lazy series of its cases, each with the Palace to ask."""
    for folder in args.labels:
        listing = folder / "repos.tsv"
        for line in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ():
            name, _, slug, commit, scope = line.split("\t")
            if not args.only or name in args.only:
                yield name, _labelled(args, folder / "labels" / f"{name}.tsv", slug, commit, scope)
        reports = defaultdict(list)
        for file in sorted(folder.glob("*.jsonl")):
            for report in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
                reports[report["repo"].partition("/")[2]].append(report)
        for name, group in reports.items():
            if not args.only or name in args.only:
                yield f"{name} reports", _reports(args, name, group)


def measures(case, ranked):
    """What one answer scores. `ranked` are its paths, best first."""
    if case.track == "reports":
        first = bool(ranked) and ranked[0] in case.answers
        return {"reports: first": first, "reports: five": case.answers <= set(ranked[:5])}
    gains = [1 / math.log2(place + 2) for place in range(10)]
    got = sum(gain for gain, path in zip(gains, ranked, strict=False) if path in case.answers)
    ndcg = got / sum(gains[: len(case.answers)])
    return {case.track: ndcg} | ({f"applications: {case.category}": ndcg} if case.category else {})


def summary(outcomes):
    """Means of (case, measures) pairs: by repository for a track, and by query for reports and categories."""
    groups = defaultdict(lambda: defaultdict(list))
    for number, (case, values) in enumerate(outcomes):
        for name, value in values.items():
            groups[name][number if ":" in name else case.repository].append(value)
    return {name: mean(map(mean, groups[name].values())) for name in sorted(groups)}


def _labelled(args, labels, slug, commit, scope):
    name = labels.stem
    root = _check_out(args, name, slug, commit)
    rows = [line.split("\t") for line in labels.read_text(encoding="utf-8").splitlines()]
    asked = [(category, query, frozenset(" ".join(paths).split())) for category, query, *paths in rows]
    is_application = all(category in CATEGORIES for category, _, _ in asked)
    with Palace.open(root) as palace:
        palace.scan()
        for category, query, answers in asked:
            track = (
                ("applications", query, answers, category) if is_application else ("whole", query, answers)
            )
            yield palace, Case(name, *track)
        for query, answers in _commits(root):
            yield (
                palace,
                Case(name, "commits in applications" if is_application else "commits", query, answers),
            )
        for track, query, path in _names(palace):
            yield palace, Case(name, track, query, frozenset([path]))
        for query, path in _spelt_out(palace) if is_application else ():
            yield palace, Case(name, "names in applications", query, frozenset([path]))
        for kind, query, path, _, _ in [] if is_application else passages.cases(palace):
            yield palace, Case(name, f"{kind}s", query, frozenset([path]))
    if not is_application:
        with Palace.open(root / scope) as palace:
            palace.scan()
            for _, query, answers in asked:
                yield (
                    palace,
                    Case(name, "scoped", query, frozenset(p.removeprefix(f"{scope}/") for p in answers)),
                )


def _reports(args, name, reports):
    for report in reports:
        with Palace.open(_check_out(args, f"{name}.reports", report["repo"], report["commit"])) as palace:
            palace.scan()
            yield (
                palace,
                Case(name, "reports", report["text"], frozenset(report["changed"]), "", report["changed"]),
            )


def _commits(root):
    """The subjects of recent commits that changed up to three source files, with those files."""
    found = []
    log = _git(root, "log", "-600", "--no-merges", "--no-renames", "--name-only", "--format=%x00%s")
    for subject, *paths in (entry.splitlines() or [""] for entry in log.split("\0")[1:]):
        query = re.sub(r"\(?#\d+\)?", "", subject).strip()
        sources = frozenset(
            path for path in paths if path and language_of(path) in CODE and not roles_of(path)
        )
        is_there = 0 < len(sources) <= 3 and all((root / path).is_file() for path in sources)
        if is_there and len(query.split()) >= 5 and not CHORES.search(query):
            found.append((query, sources))
    return found[:COMMITS]


def _names(palace):
    """A few tests by their names and pages by their titles, each of which only one file has."""
    found = {"tests": [], "titles": []}
    for info in palace.files():
        if is_test(info.path) and info.language in CODE:
            names = [symbol.name for symbol in palace.file(info.path).symbols]
            found["tests"] += [(name, info.path) for name in names if re.fullmatch(r"[tT]est\w{16,}", name)]
        elif info.path.endswith(".md") and not roles_of(info.path) - {"docs"}:
            titles = [symbol.name for symbol in palace.file(info.path).symbols[:1]]
            found["titles"] += [(title, info.path) for title in titles if len(title.split()) >= 3]
    for track, named in found.items():
        times = Counter(name.lower() for name, _ in named)
        unique = [(track, name, path) for name, path in named if times[name.lower()] == 1]
        yield from unique[:: len(unique) // NAMED or 1][:NAMED]


def _spelt_out(palace):
    """Queries in the code's own words: the names of files and of functions, half of them in a sentence."""
    files = [file.path for file in palace.files() if file.language in CODE and not roles_of(file.path)]
    stems = [(Path(path).name.partition(".")[0], path) for path in files]
    functions = [
        (symbol.name, symbol.path)
        for symbol in palace.symbols()
        if symbol.kind in ("function", "method") and not roles_of(symbol.path)
    ]
    for named, fewest in ((stems, 2), (functions, 3)):
        spelt = [(" ".join(parts_of(name)), path) for name, path in named]
        times = Counter(words for words, _ in spelt)
        unique = [
            (words, path) for words, path in spelt if times[words] == 1 and len(words.split()) >= fewest
        ]
        for number, (words, path) in enumerate(unique[:: len(unique) // SPELT or 1][:SPELT]):
            yield f"where is the {words} code" if number % 2 else words, path


def _check_out(args, folder, slug, commit):
    root = args.corpus.resolve() / folder
    if not root.exists():
        owner, name = slug.split("/")
        source = args.source.format(owner=owner, name=name)
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", source, root], check=True)
    if _git(root, "cat-file", "-t", commit).strip() != "commit":
        raise SystemExit(f"{root} has no commit {commit}.")
    # Unlike `checkout`, these carry on where a mirror lacks a large blob.
    _git(root, "update-ref", "--no-deref", "HEAD", commit)
    _git(root, "read-tree", "--reset", "-u", "HEAD")
    return root


def _git(root, *words):
    command = ["git", "-C", root, "-c", "core.quotepath=false", *words]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout
