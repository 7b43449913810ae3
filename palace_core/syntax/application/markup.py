"""Finding the tags of HTML, in any template language, without parsing it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.syntax.expressions.strings import HOLE
from palace_core.syntax.expressions.tree import Positions

MARKUP_PATHS = (
    r"(?i)\.(?:html?|jinja2?|j2|djhtml|twig|erb|blade\.php|phtml|cshtml|razor|vue|svelte|astro|hbs|handlebars"
    r"|ejs|njk|liquid|mustache|tmpl|tpl|gohtml|jsp|ftlh?|heex|eex)$"
)

# What template languages put inside and between tags. It may hold quotes and angle brackets of its own.
_CODE = r"\{\{.{0,1000}?\}\}|\{%.{0,1000}?%\}|\{!!.{0,1000}?!!\}|<%.{0,1000}?%>|<\?.{0,1000}?\?>"
_VALUE = (
    rf""""(?>{_CODE}|[^"]){{0,5000}}+"|'(?>{_CODE}|[^']){{0,5000}}+'|\{{(?>[^{{}}]|\{{[^{{}}]*+\}})*+\}}"""
)
_ATTRIBUTE = (
    rf"""{_CODE}|(?P<name>[^\s"'<>/={{]++)(?:\s*+=\s*+(?P<value>{_VALUE}|(?>{_CODE}|[^\s"'<>])++))?"""
)
_ATTRIBUTES = rf"""(?>{_CODE}|=\s*+(?>{_VALUE})|[^<>]){{0,5000}}+"""
_COMMENT = r"<!--.*?(?:-->|\Z)|\{#.{0,2000}?#\}|\{\{--.*?(?:--\}\}|\Z)|<%#.*?(?:%>|\Z)|@\*.{0,5000}?\*@"
_TAG = rf"{_COMMENT}|<(?P<tag>[A-Za-z][\w:.-]*+)(?P<attributes>{_ATTRIBUTES})>"
_INSERTED = rf"{_CODE}|\$?\{{[^{{}}]*\}}|@\([^()]*\)|@[A-Za-z_][\w.]*"
_PASSED_PATH = r"""\s*\{\{[-\w\s(]*["'](/[^"']*)["'](?!\s*[+~]|\s*\.\W)[^{}]*\}\}"""  # `{{ url "/pets" }}`


class Attribute(NamedTuple):
    name: str
    value: str  # as written, without its quotes
    line: int
    column: int
    start: int  # the value's offset in bytes

    @property
    def text(self) -> str:
        """The value with a `HOLE` for each piece of template code. `{{ url "/pets" }}` becomes its path."""
        passed_on = re.match(_PASSED_PATH, self.value)
        value = passed_on[1] + self.value[passed_on.end() :] if passed_on else self.value
        return re.sub(f"(?s)(?:{_INSERTED})+", HOLE, value).strip()


class Tag(NamedTuple):
    """An opening tag. Its attributes are keyed by their names in lower case."""

    name: str
    attributes: dict[str, Attribute]
    line: int
    column: int
    start: int  # in bytes
    end: int

    def value(self, name: str, default: str = "") -> str:
        return self.attributes[name].value if name in self.attributes else default


def tags_in(source: bytes, positions: Positions) -> Iterator[Tag]:
    """Yield the opening tags that are not in comments."""
    for match in re.finditer(_TAG.encode(), source, re.DOTALL):
        if match["tag"]:
            attributes = _attributes(source, *match.span("attributes"), positions)
            by_name = {attribute.name.lower(): attribute for attribute in attributes}
            yield Tag(match["tag"].decode(), by_name, *positions.of(match.start("tag")), *match.span())


def without_comments(source: bytes) -> bytes:
    """Return a template with its comments turned into spaces, so that offsets stay the same."""
    return re.sub(_COMMENT.encode(), lambda comment: b" " * len(comment[0]), source, flags=re.DOTALL)


def _attributes(source: bytes, start: int, end: int, positions: Positions) -> Iterator[Attribute]:
    for match in re.compile(_ATTRIBUTE.encode(), re.DOTALL).finditer(source, start, end):
        if match["name"]:
            value, offset = match["value"] or b"", max(match.start("value"), match.start())
            if value[:1] in (b'"', b"'"):
                value, offset = value[1:-1], offset + 1
            name = match["name"].decode(errors="replace")
            yield Attribute(name, value.decode(errors="replace"), *positions.of(offset), offset)
