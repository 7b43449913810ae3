"""The aliases for paths that bundlers define. Their configs are code, so only the usual forms are read."""

import re
from posixpath import join

from palace_core.graph.codebase import Codebase

_BUNDLERS = (
    "vite vitest webpack rollup rspack rsbuild nuxt next svelte astro vue quasar craco babel electron.vite"
)
# What Vue, Next, Nuxt, SvelteKit and Laravel define without being told, or in files that are not committed.
USUAL_ALIASES = {
    "@/*": ["src/*", "app/*", "*", "resources/js/*"],
    "~/*": ["src/*", "app/*", "*"],
    "~~/*": ["*"],
    "@@/*": ["*"],
    "#shared/*": ["shared/*"],
    "$lib*": ["src/lib*"],
}

_LONGEST_TABLE = 5000  # characters
_TABLE = r"\balias(?:es)?['\"]?\s*[:=]\s*[\[{]"
_STRING = r"""['"`]([^'"`\n]*)['"`]"""
_ENTRY = r"""(?x)
    (?: \bfind \s*:\s* ['"/]\^? (?P<find>[^'",\s(]+?) (?:\\/)? ['"/] \s*,\s* replacement
      | (?<![\w@~$#/.-]) ['"]? (?P<key>[\w@~$#/.*-]++) ['"]? ) \s*:\s*
    (?P<value> (?> `[^`]*+` | [^,(){}\[\]\n] | \( (?> [^()] | \( (?> [^()] | \([^()]*+\) )*+ \) )*+ \) )++ )
"""


def bundler_aliases(code: Codebase, folder: str) -> dict[str, str]:
    """Return the aliases that the configs in a folder define."""
    names = (
        f"{tool}.config.{extension}"
        for tool in _BUNDLERS.split()
        for extension in ("js", "ts", "mjs", "mts", "cjs")
    )
    return _aliases_in(
        "\n".join(code.text(path) for name in names if (path := join(folder, name)) in code.paths)
    )


def _aliases_in(config: str) -> dict[str, str]:
    """Return the aliases in a config's text as patterns, like the `paths` of a `tsconfig`."""
    aliases: dict[str, str] = {}
    for table in re.finditer(_TABLE, config):
        for entry in re.finditer(_ENTRY, _bracketed(config[table.end() : table.end() + _LONGEST_TABLE])):
            # Whether by `path.resolve` or `new URL`, the strings in the value make up a path from here.
            pieces = [
                re.sub(r"\$\{.*?\}", "", piece).lstrip("/") for piece in re.findall(_STRING, entry["value"])
            ]
            if pieces or "__dirname" in entry["value"]:
                name, path = (entry["find"] or entry["key"]).rstrip("$/*"), join(".", *pieces).rstrip("/*")
                aliases |= {name: path, f"{name}/*": f"{path}/*"}
    return aliases


def _bracketed(text: str) -> str:
    """Return the text up to the bracket that closes the one which was opened just before the text."""
    depth = 1
    for bracket in re.finditer(r"[\[\]{}]", text):
        depth += 1 if bracket[0] in "[{" else -1
        if not depth:
            return text[: bracket.start()]
    return text
