"""Finding a folder's description in its manifest, its package comment or its README."""

import re
from collections.abc import Callable, Iterable

from palace_core.fences import markdown_lines

_READMES = ("README.md", "readme.md", "Readme.md", "README.rst", "README.txt", "README")
_DESCRIPTION = r"""(?m)^\s{0,4}"?description"?\s*[:=]\s*"((?:[^"\\\n]|\\.)+)\""""
_SELF_DESCRIPTIONS = {
    "package.json": _DESCRIPTION,
    "pyproject.toml": _DESCRIPTION,
    "Cargo.toml": _DESCRIPTION,
    "composer.json": _DESCRIPTION,
    "__init__.py": r'\A(?>[ \t]*(?:#.*)?\n)*+r?"""((?s:.*?))"""',
    "mod.rs": r"(?m)((?:^//!.*\n)+)",
    "src/lib.rs": r"(?m)((?:^//!.*\n)+)",
    "package-info.java": r"/\*\*((?s:.*?))\*/",
}
_GO_PACKAGE = r"(?m)^(?:// |/\*\s*)([Pp]ackage \w+ .*(?:\n(?!package ).+)*)"
# What project generators leave behind.
_SCAFFOLDED = re.compile(
    r"(?i)bootstrapped|(created|generated|scaffolded) (with|by|using) |boilerplate|starter|this template"
    r"|website is built using|(npm|yarn|pnpm) create|your (\w+ )?description|a new \w+ project|my \w+ app"
)
# Nor do instructions say what the code is for.
_SAYS_NOTHING = re.compile(
    rf"{_SCAFFOLDED.pattern}|\btodo\b|\?$|^(you|welcome|then|to|run|install|see|please|note|first|for|use"
    r"|make sure|it's best|if|in order|follow)\b"
)


def own_words(folder: str, paths: Iterable[str], text_of: Callable[[str], str | None]) -> str:
    """Return a sentence that describes a folder, from its manifest, package comment or README, or ""."""
    prefix = f"{folder}/" if folder else ""
    go_files = [path for path in paths if path.endswith(".go") and path.rpartition("/")[0] == folder]
    go_files.sort(key=lambda path: path not in (f"{prefix}doc.go", f"{prefix}{folder.rpartition('/')[2]}.go"))
    places = [(prefix + name, pattern) for name, pattern in _SELF_DESCRIPTIONS.items()]
    for path, pattern in [*places, *((path, _GO_PACKAGE) for path in go_files[:3])]:
        found = re.search(pattern, (text_of(path) or "")[:8000])
        sentence = found and _first_sentence(re.sub(r"(?m)^[ \t]*(//!?|\*) ?", "", found[1]))
        if sentence and not _SAYS_NOTHING.search(sentence):
            return sentence
    readme = next(filter(None, (text_of(prefix + name) for name in _READMES)), "")[:8000]
    sentence = "" if folder and _SCAFFOLDED.search(readme[:1000]) else _first_sentence(readme)
    return "" if _SAYS_NOTHING.search(sentence) else sentence


def _first_sentence(text: str) -> str:
    """The first sentence of the first paragraph that is prose rather than a title, a badge or code."""
    lines = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?-->", "", text).split("\n")
    text = "\n".join(line.text if line.role == "prose" else "" for line in markdown_lines(lines))
    text = re.sub(r"(?m)^#.*|^.+\n[=~*#-]{3,}[ \t]*$|^[=~*#-]{3,}[ \t]*$", "", text)
    for paragraph in re.split(r"\n\s*\n", text):
        if re.match(
            r"\s*(\.\. |[|<:-]|\* |\d+[.)] |\[?!\[|>\s*\[!|\[[^\]]+\]:|(?i:copyright|spdx|.*sponsor))",
            paragraph,
        ):
            continue
        plain = re.sub(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])?", r"\1", paragraph)
        plain = re.sub(r"\{@\w+ ([^{}]*)\}", r"\1", plain)
        plain = " ".join(re.sub(r"<[^<>]*>|\*+|`_?|(?m:^>)", "", plain).split())
        if len(plain.split()) >= 3:
            return re.split(r"(?<=[a-z)]{2}[.!?]) (?=[A-Z])", plain)[0].rstrip(":")
    return ""
