"""A one-line summary of a folder, in the project's own words where it has any."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from palace_core.text import shorten
from palace_core.workspace.derive import SCAFFOLDING
from palace_core.workspace.roles import is_test

_READMES = ("README.md", "readme.md", "Readme.md", "README.rst", "README.txt", "README")
_DESCRIPTION = r"""(?m)^\s{0,4}"?description"?\s*[:=]\s*"((?:[^"\\\n]|\\.)+)\""""
_SELF_DESCRIPTIONS = {
    "package.json": _DESCRIPTION,
    "pyproject.toml": _DESCRIPTION,
    "Cargo.toml": _DESCRIPTION,
    "composer.json": _DESCRIPTION,
    "__init__.py": r'\A(?>[ \t]*(?:#.*)?\n)*+r?"""((?s:.*?))"""',
    "doc.go": r"(?m)^(?:// |/\*\s*)(Package .*(?:\n(?!package ).+)*)",
    "mod.rs": r"(?m)((?:^//!.*\n)+)",
    "src/lib.rs": r"(?m)((?:^//!.*\n)+)",
    "package-info.java": r"/\*\*((?s:.*?))\*/",
}
_WIDTH = 140


def summarise(folder: str, sizes: Mapping[str, int], text_of: Callable[[str], str | None]) -> str:
    """`sizes` are those of the room's files, and `text_of` gives an indexed file's text."""
    prefix = f"{folder}/" if folder else ""
    for name, pattern in _SELF_DESCRIPTIONS.items():
        found = re.search(pattern, (text_of(prefix + name) or "")[:8000])
        if found and (sentence := _first_sentence(re.sub(r"(?m)^[ \t]*(//!?|\*) ?", "", found[1]))):
            return sentence
    for name in _READMES:
        if sentence := _first_sentence((text_of(prefix + name) or "")[:8000]):
            return sentence
    return _contents(prefix, sizes)


def _first_sentence(text: str) -> str:
    """The first sentence of the first paragraph that is prose rather than a title, a badge or code."""
    text = re.sub(r"(?s)\A---\n.*?\n---\n|```.*?```|<!--.*?-->", "", text)
    text = re.sub(r"(?m)^#.*|^.+\n[=~*#-]{3,}[ \t]*$|^[=~*#-]{3,}[ \t]*$", "", text)
    for paragraph in re.split(r"\n\s*\n", text):
        if re.match(
            r"\s*(\.\. |[|<:-]|\* |\d+[.)] |\[?!\[|>\s*\[!|\[[^\]]+\]:|(?i:copyright|spdx))", paragraph
        ):
            continue
        plain = re.sub(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])?", r"\1", paragraph)
        plain = re.sub(r"\{@\w+ ([^{}]*)\}", r"\1", plain)
        plain = " ".join(re.sub(r"<[^<>]*>|\*+|`_?|(?m:^>)", "", plain).split())
        if len(plain.split()) >= 3:
            return shorten(re.split(r"(?<=[a-z)]{2}[.!?]) (?=[A-Z])", plain)[0].rstrip(":"), _WIDTH)
    return ""


def _contents(prefix: str, sizes: Mapping[str, int]) -> str:
    """The biggest things in the folder, for one that does not describe itself."""
    own = {path: size for path, size in sizes.items() if not is_test(path)}
    below = {
        tuple(part for part in path.removeprefix(prefix).split("/") if part not in SCAFFOLDING): size
        for path, size in (own or sizes).items()
    }
    while True:
        weights: Counter[str] = Counter()
        for parts, size in below.items():
            name = parts[0].partition(".")[0] if parts else ""
            if name and not name.startswith("__") and name not in ("locale", "locales"):
                weights[name] += size
        # One sub-folder that holds nearly everything says less than what is in it.
        largest = max(sorted(weights), key=weights.__getitem__, default="")
        inner = {parts[1:]: size for parts, size in below.items() if parts[1:] and parts[0] == largest}
        if sum(inner.values()) <= 0.85 * weights.total():
            break
        below = inner
    names = sorted(weights, key=lambda name: (-weights[name], name))
    listed = ", ".join(names[:6]) + (f" and {len(names) - 6:,} more" if len(names) > 6 else "")
    return shorten(f"Holds {listed}." if names else f"The files in {prefix or 'the root'}.", _WIDTH)
