"""Scores search as it is, on folders of labels.

    python tests/benchmarks/search_score.py CORPUS tests/benchmarks/labels/apps [MORE_LABELS...] [--misses]

On the labels that the weights were fitted to, search_fit.py's cross-validated figures are the fairer ones.
"""

from statistics import mean

from search_cases import arguments, measures, repositories, summary

BUDGET = 4000  # tokens


def lines_shown(palace, case):
    """The share of the changed files of which a pack shows a changed line."""
    shown = palace.context(case.query, budget=BUDGET).passages
    return mean(
        any(one.path == path and one.line_start <= line <= one.line_end for one in shown for line in lines)
        for path, lines in case.lines.items()
    )


def main():
    parser = arguments(__doc__)
    parser.add_argument(
        "--misses", action="store_true", help="print the queries with no answer in the first five"
    )
    args = parser.parse_args()
    everything = []
    for name, cases in repositories(args):
        outcomes = []
        for palace, case in cases:
            ranked = [hit.path for hit in palace.search(case.query, limit=10, refresh=False).hits]
            lines = {"reports: lines": lines_shown(palace, case)} if case.lines else {}
            outcomes.append((case, measures(case, ranked) | lines))
            if args.misses and case.answers.isdisjoint(ranked[:5]):
                print(f"  {case.query[:80]!r} wants {sorted(case.answers)}, got {ranked[:3]}")
        figures = [f"{k} {v:.2f}" for k, v in summary(outcomes).items() if not k.startswith("applications:")]
        print(f"{name:32}{', '.join(figures)}", flush=True)
        everything += outcomes
    for name, value in summary(everything).items():
        print(f"{name:32}{value:.3f}")


if __name__ == "__main__":
    main()
