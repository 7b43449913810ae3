"""Seeded text of the kinds that people paste: real lines, messages, paths, names, and any Unicode."""

import random
import re
from functools import cache
from pathlib import Path

_PROJECT = Path(__file__).parents[1]
_SMALL_WORDS = re.findall(r"\w+", "in up out of not AND OR NOT NEAR where is how the test to for steps")
_SIGNS = [
    *"\0\t\n\r\x0b\x1b\x7f\x85\"'`\\%*?[]{}()<>|&;:#@$^~=+-_.,/ ",
    *("::", "..", "--", "```", "<!--", "[/]", "[bold]", "%s", "%00", "{0}", "\\u", "\r\n", ":0", ":9" * 12),
    *("\udcff", "\ud800", "\ufeff", "\u202e", "\u2028", "\u0301", "İ", "ß", "ǅ", "²", "٣", "漢字", "🔑"),
]
_STYLES = (
    "_".join,
    "-".join,
    ".".join,
    "::".join,
    "/".join,
    lambda words: "_".join(words).upper(),
    lambda words: words[0] + "".join(word.title() for word in words[1:]),
    lambda words: f"__{'_'.join(words)}__",
    lambda words: f"${'->'.join(words)}()",
)
_PLACES = (
    "auth/tokens.py",
    "auth",
    "README.md",
    "make_token",
    "TokenStore.refresh_token",
    "HEAD",
    "/api/pets",
)
_PLACE_ENDINGS = ("", "/", ":9", ":9-3", ":99999", "#L2-L4", "::make_token", "::", "~1", "...main", "/**")

EVERY_SIGN = "token " + "".join(_SIGNS)


@cache
def _lines():
    files = [*_PROJECT.glob("docs/*.md"), *_PROJECT.glob("palace_core/[sw]*/*.py")]
    return [line for file in sorted(files) for line in file.read_text("utf-8").split("\n") if line.strip()]


def _name(chance):
    words = re.findall(r"[a-z]+", " ".join(chance.choices(_lines(), k=3))) or ["token"]
    return chance.choice(_STYLES)(chance.choices([*words, "user", "id", "token"], k=chance.randint(1, 3)))


def _question(chance):
    return " ".join(chance.choice([_name(chance), *chance.sample(_SMALL_WORDS, 2)]) for _ in range(5))


def _message(chance):
    body = "\n".join(chance.choices(_lines(), k=chance.randint(0, 6)))
    return f"fix({_name(chance)}): {_question(chance)} (#12)\n\n{body}"


def _place(chance):
    return chance.choice(_PLACES) + chance.choice(_PLACE_ENDINGS)


def _unicode(chance):
    top = chance.choice([0x80, 0x3000, 0x110000])
    return "".join(chr(chance.randrange(top)) for _ in range(chance.randint(0, 12)))


_KINDS = (
    lambda chance: chance.choice(_lines()),
    lambda chance: chance.choice(_SIGNS) * chance.choice([1, 2, 300]),
    *(_name, _question, _message, _place, _unicode),
)


def any_text(chance: random.Random) -> str:
    """Return one text. Half of them have a few awkward signs put in."""
    text = chance.choice(_KINDS)(chance)
    for _ in range(chance.choice([0, 0, 1, 3])):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(_SIGNS) + text[at:]
    return text
