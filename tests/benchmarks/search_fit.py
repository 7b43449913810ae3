"""Fits the points in search/weights.py to folders of labels, and cross-validates them by repository.

    python tests/benchmarks/search_fit.py CORPUS tests/benchmarks/labels/apps [MORE_LABELS...] [--write]

The loss is listwise: minus the log of the softmax probability that an answer comes first, among a query's
finalists. Those depend a little on today's points, so after adding a signal, fit with --write twice.
Each query is asked with the model and without it, as one table of points serves both.
"""

import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np
from search_cases import arguments, measures, repositories, summary

from palace_core.search import weights
from palace_core.search.ranking import FINALISTS

# What each track counts for in all, however many queries it has.
SHARES = {
    "applications": 3.0,
    "reports": 1.5,
    "scoped": 4.0,
    "whole": 1.0,
    "commits": 1.2,
    "commits in applications": 0.4,
    "tests": 0.1,
    "titles": 0.2,
    "messages": 0.2,
    "names": 0.15,
    "names in applications": 0.2,
    "comments": 0.15,
}
WITHOUT_MODEL = 0.25  # of each share
RIDGE = 3e-4
FOLDS = 5
STEPS = 15
NAMES = list(weights.WEIGHTS)
TODAY = np.array([weight.points for weight in weights.WEIGHTS.values()])
FREE = np.array([not weight.chosen for weight in weights.WEIGHTS.values()])


def collect(args):
    """Each case with its finalists' paths and their signals' values: with the model, and then without it."""
    collected = []
    for name, cases in repositories(args):
        kept = args.cache / f"{name}.pickle" if args.cache else None
        if kept and kept.exists():
            collected += pickle.loads(kept.read_bytes())
            continue
        found = []
        for palace, case in cases:
            for meaning in (True, False):
                hits = palace.search(case.query, limit=FINALISTS, refresh=False, meaning=meaning).hits
                found.append((case, {hit.path: {one.name: one.value for one in hit.signals} for hit in hits}))
            for notice in palace.notices():
                print(notice)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(found))
        print(f"{name}: {len(found) // 2} queries", flush=True)
        collected += found
    return collected


def as_arrays(collected):
    """Values by query, finalist and signal; which finalists exist; and which are answers."""
    values = np.zeros((len(collected), FINALISTS, len(NAMES)))
    exists, right = np.zeros((2, len(collected), FINALISTS), dtype=bool)
    for query, (case, hits) in enumerate(collected):
        for place, (path, signals) in enumerate(hits.items()):
            values[query, place] = [signals.get(name, 0.0) for name in NAMES]
            exists[query, place], right[query, place] = True, path in case.answers
    return values, exists, right


def softmax(scores, among):
    powers = np.exp(np.where(among, scores, -np.inf) - np.where(among, scores, -np.inf).max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def fit(values, exists, right, importance):
    """All the points, by damped Newton steps from zero. The chosen ones stay as they are."""
    usable = right.any(1) & (importance > 0)
    values, exists, right, importance = values[usable], exists[usable], right[usable], importance[usable]
    free, points = values[:, :, FREE], np.where(FREE, 0.0, TODAY)
    flat = free.reshape(-1, free.shape[2])
    for _ in range(STEPS):
        scores = values @ points
        likely, wanted = softmax(scores, exists), softmax(scores, right)
        slope = flat.T @ (importance[:, None] * (likely - wanted)).ravel() + RIDGE * points[FREE]
        means = np.einsum("qf,qfs->qs", likely, free)
        curvature = (flat.T * (importance[:, None] * likely).ravel()) @ flat - (means.T * importance) @ means
        step = np.linalg.solve(curvature + RIDGE * np.eye(len(slope)), slope)
        points[FREE] -= step / max(1.0, np.abs(step).max() / 2)
    return points.round(1)


def folds_of(cases):
    """Each fold has a like share of the libraries, of the applications and of the rest."""
    folds = {}
    for track in ("whole", "applications", "reports"):
        names = sorted({case.repository for case in cases if case.track == track} - folds.keys())
        folds |= {name: number % FOLDS for number, name in enumerate(names)}
    return np.array([folds[case.repository] for case in cases])


def figures(collected, scores):
    outcomes = []
    for (case, hits), row in zip(collected, scores, strict=True):
        ranked = [path for _, path in sorted(zip(-row, hits, strict=False))]
        outcomes.append((case, measures(case, ranked)))
    return summary(outcomes)


def write(points):
    file = Path(weights.__file__)
    text = file.read_text(encoding="utf-8")
    for name, value in zip(NAMES, points, strict=True):
        text = re.sub(rf'("{name}": Weight\(\s*)-?[\d.]+', rf"\g<1>{value + 0.0}", text)
    file.write_text(text, encoding="utf-8")


def main():
    parser = arguments(__doc__)
    parser.add_argument(
        "--cache", type=Path, help="a folder to keep the signals in; empty it when they change"
    )
    parser.add_argument("--write", action="store_true", help="put the fitted points in weights.py")
    args = parser.parse_args()
    collected = collect(args)
    cases = [case for case, _ in collected]
    counts = Counter(case.track for case in cases)
    importance = np.array([SHARES[case.track] / counts[case.track] for case in cases])
    importance *= 2 * np.resize([1 - WITHOUT_MODEL, WITHOUT_MODEL], len(cases))
    values, exists, right = as_arrays(collected)

    points = fit(values, exists, right, importance)
    held_out, folds = np.zeros(exists.shape), folds_of(cases)
    for fold in set(folds):
        held_out[folds == fold] = values[folds == fold] @ fit(
            values, exists, right, importance * (folds != fold)
        )
    for name, old, new in zip(NAMES, TODAY, points, strict=True):
        print(f"{name:32}{old:6.1f}{new:6.1f}")
    print(f"\n{'':32} today fitted cross-validated, and that without the model")
    columns = [figures(collected[::2], scores[::2]) for scores in (values @ TODAY, values @ points, held_out)]
    columns.append(figures(collected[1::2], held_out[1::2]))
    for name in columns[0]:
        print(f"{name:32}" + "".join(f"{column[name]:6.3f} " for column in columns))
    if args.write:
        write(points)


if __name__ == "__main__":
    main()
