"""Turning what was typed into terms. None of it reaches FTS5 as syntax."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.index.terms import expand, is_unspaced, key_of, parts_of, stem, stems_of, words_in
from palace_core.search.lexicon import QUESTION_WORDS, VAGUE_WORDS, kinds_asked_for, relatives
from palace_core.search.thesaurus import alike
from palace_core.workspace.roles import DOCS

MAX_LENGTH = 100_000  # characters; GitHub allows an issue 65,536
_MOST_TERMS = 32
_LONGEST_QUESTION = 30  # words; a longer text is read as a report
_WORD_LENGTH = 10  # characters that count as a word, where there are few spaces
_MOST_IN_BODY = 3000  # terms: the most repeated, then the longest, which tend to be the rarest
_MOST_NAMES = 40
_FEW_WORDS = 15  # of prose
_IN_TITLE = 3.0  # what a word counts for there, against one in a report's prose
_IN_CODE = 0.5
_REPEATS = 0.7  # the power to which its count is raised
_MARKED_AS_CODE = r"[`.:](\w+)|\b(\w+)[`(]"
_LONGEST_NAME = 5  # words; up to so many may be one name, typed with spaces
# `struct ring_buffer` asks for that name, but `type inference` does not.
_HEAD = r"\s*(?:def|(?:class|enum|fn|func|function|interface|struct|trait|type)(?= +\w*[A-Z_])) +(\w+)\s*"
_VALUE = r"""(?:^|\s)(?:'[^']+'|"[^"]+"|\d+(?![\w.]))|(?:Error|Exception|error|panic|fatal): """
_PARTICLES = ("in", "out", "up", "off", "down", "back")
_CONTRACTION = r"(?i)\b\w{2,6}n['’]t\b|(?<=\w)['’](s|m|re|ll|ve|d)\b"
_LABEL = r"(?:\w+\(([^)]+)\)!?|([\w/., -]{2,25})): "


class Term(NamedTuple):
    stem: str
    word: str  # as it was typed
    forms: tuple[str, ...]  # other stems that mean the same, such as abbreviations
    vague: bool = False
    compound: bool = False  # several parts joined: of one identifier, or of neighbouring words
    alike: tuple[str, ...] = ()  # the stems of synonyms
    emphasis: float = 1.0  # more for a word that a report repeats


class Body(NamedTuple):
    """What a report has besides its title."""

    terms: tuple[Term, ...]  # those that the title lacks, the most emphasised first
    names: dict[str, float]  # the keys of the words that look like code, with their emphasis
    messages: tuple[tuple[str, ...], ...]  # the terms of each quoted error, in order
    prose_words: int


class Query(NamedTuple):
    """A short query; or a report's title, with the rest of it in `body`."""

    text: str
    terms: tuple[Term, ...]
    sequence: tuple[str, ...]  # every term in order, question words too
    key: str  # the whole query as one name
    names: tuple[str, ...]  # the words that look like code
    qualifier: tuple[str, ...]  # `Outer` and `inner`, if the query is `Outer.inner`
    area: frozenset[str]  # the stems of `auth`, if the query begins `auth: ` or `fix(auth): `
    asks_for: frozenset[str]  # kinds of file, from `lexicon`
    pasted: bool  # it reads like a program's message, with a value in it
    single: bool  # it has no spaces, so it is most likely a name
    body: Body | None = None

    @property
    def is_described(self) -> bool:
        """Whether the query is a report with prose of its own, not a question or a bare traceback."""
        return self.body is not None and self.body.prose_words > _FEW_WORDS


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The query has {len(text):,} characters; the limit is {MAX_LENGTH:,}. Shorten it.")


def completed(text: str, suggestions: tuple[tuple[str, str], ...]) -> str:
    """`text` with its last word finished, if a suggestion for that word only adds to it."""
    for word, near in suggestions:
        if text.endswith(word) and near.lower().startswith(word.lower()):
            return (text.removesuffix(word) + near)[:MAX_LENGTH]
    return text


@lru_cache(maxsize=32)
def parse(text: str) -> Query:
    check_length(text)
    words = max(len(text.split()), len(text.strip()) // _WORD_LENGTH)
    if words > _LONGEST_QUESTION or (words > _LONGEST_NAME and "\n" in text.strip()):
        return _parse_report(text)
    return _parse_question(text)


def _parse_report(text: str) -> Query:
    from palace_core.search.report import read_report

    report = read_report(text)
    title = _parse_question(report.title)
    times: dict[str, float] = {}
    terms: dict[str, Term] = {}
    names: dict[str, float] = {}
    for part, worth in ((report.title, _IN_TITLE), (report.prose, 1.0), (report.code, _IN_CODE)):
        marked = {name for pair in re.findall(_MARKED_AS_CODE, part) for name in pair}
        for word, count in Counter(words_in(part)).items():
            if len(word) < 2 or word[0].isdigit() or word.lower() in QUESTION_WORDS:
                continue
            for term in _terms_of(word):
                terms.setdefault(term.stem, term)
                times[term.stem] = times.get(term.stem, 0.0) + worth * count
            if word in marked or "_" in word or word[1:] != word[1:].lower() or word in title.names:
                names[key_of(word)] = names.get(key_of(word), 0.0) + worth * count

    def emphasised(term: Term) -> Term:
        return term._replace(emphasis=times.get(term.stem, 1.0) ** _REPEATS)

    in_title = {term.stem for term in title.terms}
    telling = [stem for stem, term in terms.items() if stem not in in_title and not term.vague]
    others = sorted(telling, key=lambda stem: (-times[stem], -len(stem), stem))
    body = Body(
        terms=tuple(emphasised(terms[stem]) for stem in others[:_MOST_IN_BODY]),
        names={key: names[key] ** _REPEATS for key in sorted(names, key=lambda k: -names[k])[:_MOST_NAMES]},
        messages=tuple(tuple(expand(message).split()) for message in report.messages),
        prose_words=len(report.prose.split()),
    )
    # A bug's title speaks of tests and examples without asking for any. A long question still asks.
    asks_for = title.asks_for & {DOCS} if "\n" in text.strip() else title.asks_for
    return title._replace(
        terms=tuple(map(emphasised, title.terms)), single=False, asks_for=asks_for, body=body
    )


def _terms_of(word: str) -> list[Term]:
    """Return a word's search terms: one for each meaningful part, and one for a compound as a whole."""
    parts = parts_of(word)
    telling = [part for part in parts if part not in QUESTION_WORDS and not part.isdigit()]
    terms = [Term(stem(part), word, (), part in VAGUE_WORDS) for part in telling]
    if len(parts) > 1 and not is_unspaced(word):
        terms.append(Term(stem("".join(parts)), word, (), compound=True))
    return terms


def _parse_question(text: str) -> Query:
    if len(text.split()) == 2 and (head := re.fullmatch(_HEAD, text)):
        return _parse_question(head[1])
    plain = re.sub(_CONTRACTION, "", text) if "'" in text or "’" in text else text
    plain = plain.replace("c++", "C++").replace("c#", "C#")
    words = [word for word in words_in(plain) if parts_of(word)]
    telling = [word for word in words if word.lower() not in QUESTION_WORDS] or words
    terms: dict[str, Term] = {}
    for word in telling:
        parts = parts_of(word)
        for part in [part for part in parts if part not in QUESTION_WORDS] or parts:
            forms = relatives(part)
            synonyms = (
                tuple(synonym for synonym in alike(part) if synonym not in forms) if len(parts) == 1 else ()
            )
            terms.setdefault(stem(part), Term(stem(part), word, forms, part in VAGUE_WORDS, alike=synonyms))
        if len(parts) > 1 and not is_unspaced(word):
            joined = stem("".join(parts))
            terms.setdefault(joined, Term(joined, word, (), compound=True))
    for left, right in pairwise(words):
        if left in telling and (left + right).isascii():
            # Who has logged in has used a login.
            first = stem(key_of(left)) if right in _PARTICLES else key_of(left)
            joined = stem(first + key_of(right))
            terms.setdefault(joined, Term(joined, "", (), compound=True, alike=tuple(alike(joined))))
    key = key_of(text)
    if 3 <= len(words) <= _LONGEST_NAME and (whole := stem(key)).isascii():
        terms.setdefault(whole, Term(whole, "", (), compound=True))
    single = len(text.split()) == 1
    label = re.match(_LABEL, text) if ": " in text else None
    return Query(
        text=text,
        single=single,
        pasted=len(words) >= 4 and re.search(_VALUE, text) is not None,
        terms=tuple(sorted(terms.values(), key=lambda term: term.compound)[:_MOST_TERMS]),
        sequence=tuple(expand(text).split()[: 2 * _MOST_TERMS]),
        key=key,
        names=tuple(dict.fromkeys(w for n, w in enumerate(words) if _looks_like_code(w, plain, n == 0)))[:8],
        qualifier=tuple(words[-2:])
        if single and len(words) > 1 and re.search(r"\w(\.|::|#|->|\\)\w", text)
        else (),
        area=frozenset(stems_of(label[1] or label[2]) if label else ()),
        asks_for=kinds_asked_for(text),
    )


def _looks_like_code(word: str, text: str, first: bool) -> bool:
    if "_" in word or (word[1:] != word[1:].lower() and not word.isupper()):
        return True
    if word.lower() in QUESTION_WORDS:
        return False
    return (word.istitle() and not first) or any(
        form in text for form in (f"{word}(", f"::{word}", f"`{word}`")
    )
