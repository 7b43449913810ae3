"""The query's words, and how much each counts."""

from collections.abc import Iterable, Sequence

from palace_core.index.reader import FileRow
from palace_core.search.retrieval.postings import Found

Columns = dict[str, dict[int, float]]
"""For each signal, its value by file id. What is left out is zero."""

_OTHER_FORM = 0.8  # what an abbreviation counts for in a name


class Wording:
    def __init__(self, found: Sequence[Found]) -> None:
        self.words = [word for word in found if not word.term.compound]
        total = sum(word.weight for word in self.words) or 1.0
        self.shares = [word.weight / total for word in self.words]
        # Each stem that stands for a word: the word's position, and how well it stands for it.
        self.forms = {form: (n, _OTHER_FORM) for n, word in enumerate(self.words) for form in word.term.forms}
        self.forms |= {word.term.stem: (n, 1.0) for n, word in enumerate(self.words)}
        self.stems = {*self.forms, *(word.term.stem for word in found)}

    def coverage(self, file: FileRow) -> float:
        """The share of the query's weight that a file has anywhere."""
        return sum(
            share
            for word, share in zip(self.words, self.shares, strict=True)
            if file.id in word.files or (word.chunks and not word.files) or file.id in word.paths
        )

    def share(self, stems: Iterable[str]) -> float:
        """The share of the query's weight that these stems have."""
        strengths = dict(sorted([self.forms[stem] for stem in stems if stem in self.forms]))
        return sum([self.shares[position] * strength for position, strength in strengths.items()])

    def likeness(self, stems: Sequence[str]) -> float:
        """Return the query's `share` that these stems have, reduced for each stem outside the query."""
        known = [stem for stem in stems if stem in self.forms]
        return self.share(known) * len(known) / len(stems) if known else 0.0
