"""Near spellings of a word that is found nowhere, from the repository's own vocabulary."""

import string

from palace_core.index.reader import Reader
from palace_core.index.terms import key_of, parts_of, stem, words_in

_COMPLETIONS = 12  # that are compared
_MOST_SUGGESTIONS = 3
_SENTENCE = 6  # words
_SELDOM_REAL = 7  # letters; one slip away from a shorter word, there is usually another real word


def suggestions(reader: Reader, text: str, unmatched: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Pairs of a query's word that is found nowhere, and the word that may have been meant.

    A sentence is expected to have words that the code lacks, so its short ones are not taken for mistakes.
    """
    is_sentence = len(text.split()) >= _SENTENCE

    def meant(word: str) -> str | None:
        finished = completion(reader, word) if text.endswith(word) else None
        return finished or (None if is_sentence and len(word) < _SELDOM_REAL else near_spelling(reader, word))

    return tuple((word, near) for word in unmatched[:_MOST_SUGGESTIONS] if (near := meant(word)))


def near_spelling(reader: Reader, word: str) -> str | None:
    """The commonest word of the repository that is one typing mistake away."""
    key = key_of(word)
    if not (4 <= len(key) <= 40 and key.isascii()):
        return None
    stems = {stem(slip) for slip in _slips(key, _known_prefix(reader, key))} - {stem(key)}
    return _commonest(reader, sorted(term for term in stems if len(term) > 2), key)


def completion(reader: Reader, word: str) -> str | None:
    """The commonest word of the repository that begins with a half-typed one."""
    key = word.lower()
    if not (len(key) >= 3 and key.isascii() and key.isalpha()):
        return None
    terms = [key]
    while len(terms) <= _COMPLETIONS:
        following = reader.fulltext.term_from(terms[-1] + "0")
        if not following.startswith(key):
            break
        terms.append(following)
    return _commonest(reader, terms[1:], key)


def _commonest(reader: Reader, terms: list[str], key: str) -> str | None:
    count, best = min(
        ((-len(reader.fulltext.chunks_with(term, 200)), term) for term in terms), default=(0, "")
    )
    return _as_written(reader, best, key) if count else None


def _known_prefix(reader: Reader, word: str) -> int:
    """Return the length of the longest start of a word that some indexed term begins with."""
    for length in range(1, len(word) + 1):
        following = reader.fulltext.term_from(word[:length])
        if not following.startswith(word[:length]):
            return length - 1
        if following == word[:length] and length >= 4:
            break  # this is a stem, which could have any ending
    return len(word)


def _slips(word: str, last: int) -> set[str]:
    splits = [(word[:cut], word[cut:]) for cut in range(min(last + 1, len(word)) + 1)]
    slips = {left + right[1:] for left, right in splits}
    slips |= {left + right[1:2] + right[:1] + right[2:] for left, right in splits}
    for letter in string.ascii_lowercase:
        slips |= {left + letter + right[skip:] for left, right in splits if left for skip in (0, 1)}
    return slips


def _as_written(reader: Reader, term: str, key: str) -> str | None:
    """Return a word from the indexed text that has the stem `term`, the one most like `key`, or None."""
    import difflib

    text = " ".join(reader.chunk(n).content for n in reader.fulltext.first_chunks_with(term, 8))
    runs = [run for run in set(text.split()) if term[:2] in run.lower().replace("_", "") or not run.isascii()]
    words = {word for word in words_in(" ".join(runs)) if term[:2] in key_of(word)}
    forms = {part for word in words for part in parts_of(word)} | {w for w in words if len(parts_of(w)) > 1}
    written = sorted(form for form in forms if stem(key_of(form)) == term)
    return max(
        written, key=lambda form: difflib.SequenceMatcher(None, key, key_of(form)).ratio(), default=None
    )
