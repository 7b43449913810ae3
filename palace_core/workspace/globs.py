"""Globs over root-relative paths: `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from palace_core.errors import InputError
from palace_core.files import normalise
from palace_core.jsonc.document import CuratedDocument
from palace_core.paths import composed, relative_path, spelling_on_disk

# These bound the time that a committed glob can cost.
_MAX_ALTERNATIVES = 128
_MAX_RECURSIONS = 4
_MAX_LENGTH = 1000


class Globs:
    """A set of globs, anchored at the root. One that names a folder matches all that is in it."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = tuple(filter(None, map(normalise, patterns)))
        self._matchers = [(pattern, _compile(composed(pattern))) for pattern in self.patterns]
        joined = "|".join(matcher for _, matcher in self._matchers)
        self._any = re.compile(joined, re.DOTALL).fullmatch if joined else None

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def matches(self, path: str) -> bool:
        return self._any is not None and self._any(composed(path)) is not None

    def best(self, path: str) -> str | None:
        """Return the most specific glob that matches the path, or None."""
        if not self.matches(path):
            return None
        matching = (
            pattern for pattern, regex in self._matchers if re.fullmatch(regex, composed(path), re.DOTALL)
        )
        return max(matching, key=specificity)


def specificity(pattern: str) -> int:
    """Return the number of literal characters in a glob, as a measure of how specific it is."""
    return len(pattern.replace("**/", "").replace("*", "").replace("?", ""))


def anywhere(pattern: str) -> Globs:
    """Return the globs for a typed path filter. Without a slash, as in `*.py`, it matches at any depth."""
    plain = normalise(pattern)
    return Globs([plain or "**"] if "/" in plain or pattern.startswith("./") else [f"**/{plain}"])


def from_root(root: Path, pattern: str) -> str:
    """Rewrite a path filter to start at the root and be spelt as on disk. A bare name is left alone."""
    parts = normalise(pattern).split("/")
    if len(parts) == 1 and parts != [".."] and not pattern.startswith("/"):
        return pattern
    try:
        return f"./{spelling_on_disk(root, relative_path(root, pattern))}"
    except InputError:
        # Joined as text, since on Windows `root / "C:"` is the root.
        if ".." in parts or not (os.path.lexists(f"{root}/{parts[0]}") or "*" in parts[0]):
            raise
        return f"./{'/'.join(parts)}"  # as in .gitignore, /src is the root's own


def _compile(pattern: str) -> str:
    if len(pattern) > _MAX_LENGTH:
        raise InputError(f"A glob may be at most {_MAX_LENGTH:,} characters long.")
    forms = [_translate(form) for form in _alternatives(pattern)]
    if "[" in pattern:  # app/[id].tsx is more often a name than a character class
        forms += [_translate(form.replace("[", "[[]")) for form in _alternatives(pattern)]
    return f"(?:{'|'.join(forms)})(?:/.*)?"


def _alternatives(pattern: str) -> list[str]:
    done, pending = [], [pattern]
    while pending:
        form = pending.pop()
        if group := re.search(r"\{([^{}]*,[^{}]*)\}", form):
            pending += [form[: group.start()] + word + form[group.end() :] for word in group[1].split(",")]
        else:
            done.append(form)
        if len(done) + len(pending) > _MAX_ALTERNATIVES:
            raise InputError(f"The glob {pattern} has over {_MAX_ALTERNATIVES} alternatives. Simplify it.")
    return done


def _translate(pattern: str) -> str:
    segments = re.sub(r"(\*\*/)+(?=\*\*(/|$))", "", pattern).split("/")
    if segments.count("**") > _MAX_RECURSIONS:
        raise InputError(f"The glob {pattern} has ** over {_MAX_RECURSIONS} times. Simplify it.")
    folders = "".join("(?:[^/]+/)*" if part == "**" else _segment(part) + "/" for part in segments[:-1])
    return folders + _segment(segments[-1])


def _segment(segment: str) -> str:
    first, *rest = (_fixed(piece) for piece in re.split(r"\*+", segment))
    # Committing to the first fit of each inner piece, as fnmatch does, rules out exponential backtracking.
    return first + "".join(f"(?>[^/]*?{piece})" for piece in rest[:-1]) + (f"[^/]*{rest[-1]}" if rest else "")


def _fixed(piece: str) -> str:
    return re.sub(r"\[([!^]?)([^\]]+)\]|(?s:.)", _fixed_part, piece)


def _fixed_part(match: re.Match[str]) -> str:
    if match[2] is None:
        return "[^/]" if match[0] == "?" else re.escape(match[0])
    ranges = re.findall(r"(?s)(.)(?:-(.))?", match[2])
    members = "".join(re.escape(low) + (f"-{re.escape(high)}" if high > low else "") for low, high in ranges)
    return f"[^/{members}]" if match[1] else f"[{members}]"


def globs_in(document: CuratedDocument, key: str) -> Globs:
    """The globs that a curated file lists under a key."""
    try:
        return Globs(document.paths(key))
    except InputError as error:
        raise document.wrong(key, f"is unusable: {error}") from None
