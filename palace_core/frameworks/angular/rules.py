"""Rules for what Angular's templates use: their component's members, pipes, components and directives."""

import posixpath
import re
from collections.abc import Iterator

from palace_core.frameworks.http.rules import read_links
from palace_core.frameworks.node.modules import SCRIPTS, package_using
from palace_core.syntax.application.markup import Tag
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of

Span = tuple[int, int]  # in bytes

_STRING = r"""'[^'\n]*'|"[^"\n]*\""""
_BLOCK = (
    r"(?s)\{\{(.{1,2000}?)\}\}|@let\s+\w+\s*=([^;]{1,2000});"
    r"|@(?:if|else if|for|switch|case|defer)\s*\(([^{]{1,2000})\)\s*\{"
)
_LOCAL = rb"(?:\blet[ -]|\bas |\s#|@for\s*\(\s*)([\w$]+)"
_NAME = (
    rf"{_STRING}|[{{,]\s*[\w$]+\s*:|(?<!\|)\|(?!\|)\s*(?P<pipe>\w+)"
    r"|(?:\bthis\.|(?<![\w$.]))(?P<member>[A-Za-z_$][\w$]*)"
)
_BINDING = r"(?:input|output|model)\b"


@rule(languages=SCRIPTS, words=("@Component(", "@Directive(", "@Pipe("))
def components(file: Source) -> None:
    for decorator in file.code.calls("Component|Directive|Pipe"):
        if (owner := decorator.decorated) is None:
            continue
        target = definition_target(owner)
        if decorator.name == "Pipe":
            methods = [
                definition_target(found) for found in owner.inside("function") if found.name == "transform"
            ]
            file.provides(f"tag:{text_of(decorator.option('name'))}", decorator, (*methods, target)[0])
            continue
        selectors = list(_selectors(text_of(decorator.option("selector"))))
        for selector in selectors:
            file.provides(f"tag:{selector}", decorator, target)
        template = f"{file.path}:{owner.name}"
        if url := decorator.option("templateUrl"):
            template = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), url.text))
            file.consumes(f"file:{template}", url)
        elif inline := decorator.option("template"):
            _read_template(file, template, (inline.resolved.node.start_byte, inline.resolved.node.end_byte))
        host = decorator.option("host")
        for pair in host.pairs if host else ():
            if pair.value and pair.name[:1] in "[(":
                _read_code(
                    file, template, (pair.value.node.start_byte + 1, pair.value.node.end_byte - 1), set()
                )
        for member in _members(owner):
            file.provides(f"member:{template}#{member.name}", member, definition_target(member))
            is_signal = member.value and re.match(_BINDING, member.value.dotted)
            for selector in selectors if is_signal or member.decorator("Input", "Output") else ():
                file.provides(f"binding:{selector}#{member.name}", member, definition_target(member))


def _members(owner: Expression) -> Iterator[Expression]:
    for member in owner.inside("function", "assignment"):
        if member.name == "constructor":  # its parameters may be fields too
            yield from member.parts
        elif member.parent is owner:
            yield member


def _selectors(selector: str) -> Iterator[str]:
    """Yield the names in an Angular selector: `pet-card` for an element, `[appTip]` for an attribute."""
    for alternative in re.sub(r":not\([^()]*\)", "", selector).split(","):
        attributes = re.findall(r"\[([\w-]+)", alternative)
        yield f"[{attributes[-1]}]" if attributes else alternative.strip()


@rule(paths=r"\.html$", words=("{{", "(", "[", "-"))
def templates(file: Source) -> None:
    if package_using(file, "@angular/core") is not None:
        _read_template(file, file.path, (0, len(file.data)))


def _read_template(file: Source, template: str, span: Span) -> None:
    tags = [tag for tag in file.tags if span[0] <= tag.start < span[1]]
    code = [match.span(match.lastindex or 0) for _, _, match in file.find(_BLOCK, in_markup=True)]
    for tag in tags:
        _read_tag(file, tag)
        bound = (attribute for attribute in tag.attributes.values() if attribute.name[0] in "[(*")
        code += [(attribute.start, attribute.start + len(attribute.value.encode())) for attribute in bound]
    local_names = set(re.findall(_LOCAL, file.data[span[0] : span[1]]))
    for start, end in code:
        if span[0] <= start < span[1]:
            _read_code(file, template, (start, end), local_names)
    if template != file.path:
        read_links(file, tags)


def _read_tag(file: Source, tag: Tag) -> None:
    """Record the component and the directives that a tag stands for, and their inputs and outputs."""
    names = {attribute: attribute.name.strip("[]()*") for attribute in tag.attributes.values()}
    selectors = {f"[{name}]": at for at, name in names.items() if re.fullmatch(r"[a-z]+[A-Z-][\w-]+", name)}
    owners = [tag.name, *selectors] if "-" in tag.name else list(selectors)
    for selector in owners:
        file.consumes(f"tag:{selector}", selectors.get(selector, tag))
    for attribute, name in names.items():
        file.consumes([f"binding:{owner}#{name}" for owner in owners[:4]], attribute, via="template")


def _read_code(file: Source, template: str, span: Span, local_names: set[bytes]) -> None:
    for match in re.compile(_NAME.encode()).finditer(file.data, *span):
        if match["pipe"]:
            file.consumes(f"tag:{match['pipe'].decode()}", file.position(match.start("pipe")))
        elif match["member"] and (match["member"] not in local_names or match[0].startswith(b"this.")):
            at = file.position(match.start("member"))
            file.consumes(f"member:{template}#{match['member'].decode()}", at, via="template")
