"""Reading a request as people and programs write it, and comparing its path with a route's pattern."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from palace_core.location import URL_HOST
from palace_core.syntax.expressions.strings import HOLE

Segments = tuple[str, ...]
Constraints = tuple[tuple[str, str], ...]

_OWN_HOST = rf"(?i)[^.]*|[\d.]+|.*{HOLE}.*|(?:.*\.)?(?:localhost|local|test|internal|example(?:\.\w+)?)"
_WRITTEN_PARAMETER = r"(?<![^/]):\w+\??|\$?\{[^{}/]*\}|<[^<>/]+>|\[[^][/]+\]|%(?:\(\w+\))?[sdv]"
_PARAMETER = r"\{(\*?)([^{}]*)\}"
_MOST_SEGMENTS = 40
_MOST_VARIANTS = 16
_CONSTRAINT_SECONDS = 0.05
_PLAIN_CONSTRAINT = r"(?:-\?)?(?:\[[^]]+\]|\\[dw])[*+]|[\w|-]+"  # cannot backtrack much


class Url(NamedTuple):
    segments: Segments  # a `HOLE` stands for what is not known
    host: str = ""
    has_base: bool = False  # it is relative, or starts with something unknown
    query: tuple[str, ...] = ()  # each `key=value`, in lower case

    @property
    def is_outside(self) -> bool:
        """Whether the URL's host belongs to a third party, and not to this application."""
        return not re.fullmatch(_OWN_HOST, self.host)

    @property
    def words(self) -> set[str]:
        return set(words_of("/".join(self.segments)))


def parse_url(text: str) -> Url:
    """Parse a URL into its segments, host and query. Parameters such as `:id` become holes."""
    host = re.match(URL_HOST, text)
    path = text[host.end() :] if host else text
    path = re.sub(r"^/?#!?(?=/)", "", path)  # a client-side router's path
    path, _, query = re.sub(_WRITTEN_PARAMETER, HOLE, path).partition("#")[0].partition("?")
    has_base = not host and not path.startswith("/")
    segments = [segment for segment in path.lstrip(HOLE).split("/") if segment not in ("", ".", "..")]
    name = (host[1] or host[2] or "") if host else ""
    return Url(tuple(segments[:_MOST_SEGMENTS]), name, has_base, tuple(query.lower().split("&")))


def as_pattern(path: str) -> str:
    """Return a path with its parameters, such as `:id` or `<int:id>`, written as in a route's pattern."""

    def in_braces(parameter: re.Match[str]) -> str:
        names = re.findall(r"\w+", parameter[0]) or [""]
        return f"{{{names[-1] if parameter[0].startswith('<') else names[0]}}}"

    return re.sub(_WRITTEN_PARAMETER, in_braces, path)


def words_of(path: str) -> list[str]:
    """Return the words of a path or a pattern, without those of parameters."""
    return re.findall(r"[^\W_]+", re.sub(_PARAMETER, "/", path).lower())


def variants_of(pattern: str) -> tuple[Segments, ...]:
    """Return the segments of a pattern, once for each way of keeping and dropping its optional parts."""
    pending = [pattern.partition("?")[0]]
    variants: list[Segments] = []
    while pending and len(variants) < _MOST_VARIANTS:
        path = pending.pop()
        if optional := re.search(r"\[([^][]*)\]", path):
            before, after = path[: optional.start()], path[optional.end() :]
            pending += (before + optional[1] + after, before + after)
        else:
            variants.append(tuple(filter(None, path.split("/")))[:_MOST_SEGMENTS])
    return tuple(dict.fromkeys(variants))


def is_literal(segment: str) -> bool:
    return "{" not in segment


def specificity(pattern: Segments, constraints: Constraints) -> tuple[int, ...]:
    """Return a key that is greater for the more specific pattern, comparing from the left."""

    def rank(segment: str) -> int:
        if is_literal(segment):
            return 5
        if not re.fullmatch(_PARAMETER, segment):
            return 4
        return 0 if segment[1] == "*" else 3 if segment[1:-1] in dict(constraints) else 2

    return (*map(rank, pattern), 1)


def matches(pattern: Segments, url: Sequence[str], constraints: Constraints, ignores_case: bool) -> bool:
    """Whether a route's pattern matches a URL's segments. A hole fits any parameter, but no literal."""
    if len(pattern) != len(url) and "{*" not in "".join(pattern):
        return False
    reached = {0}  # how many of the URL's segments the pattern so far can have taken
    for segment in pattern:
        if "{*" in segment:
            reached = {
                end
                for start in reached
                for end in range(start, len(url) + 1)
                if _fits(segment, "/".join(url[start:end]), constraints, ignores_case)
            }
        else:
            reached = {
                start + 1
                for start in reached
                if start < len(url) and _fits(segment, url[start], constraints, ignores_case)
            }
        if not reached:
            return False
    return len(url) in reached


def _fits(segment: str, text: str, constraints: Constraints, ignores_case: bool) -> bool:
    if is_literal(segment):
        return segment.lower() == text.lower() if ignores_case else segment == text
    names, expression = _segment_expression(segment)
    match = expression.fullmatch(text)
    if match is None:
        return False
    values = dict(zip(names, match.groups(), strict=True))
    return all(
        HOLE in values[name] or _obeys(constraint, values[name])
        for name, constraint in constraints
        if name in values
    )


@cache
def _segment_expression(segment: str) -> tuple[list[str], re.Pattern[str]]:
    """Return a segment's parameters, and a regular expression with a group for each."""
    pieces = re.split(_PARAMETER, segment, maxsplit=3)  # text, star, name, text, star, name…
    expression = re.escape(pieces[0])
    for star, text in zip(pieces[1::3], pieces[3::3], strict=True):
        expression += ("(.{0,500})" if star else "(.{1,200})") + re.escape(text)
    return pieces[2::3], re.compile(expression)


@lru_cache(maxsize=4096)
def _obeys(constraint: str, value: str) -> bool:
    """Whether a value fits a parameter's regular expression. True if that cannot be checked in time."""
    import warnings

    try:
        if re.fullmatch(_PLAIN_CONSTRAINT, constraint):
            with warnings.catch_warnings(action="ignore"):
                return re.fullmatch(constraint, value) is not None
        import regex

        if re.search(r"\{\d{3}", constraint):  # compiling it would write the repeats out
            return True
        return regex.fullmatch(constraint, value, timeout=_CONSTRAINT_SECONDS) is not None
    except Exception:  # each library has its own errors
        return True
