"""Reading a route's path, in each of the notations that frameworks use, as a `Pattern`."""

import re
from collections.abc import Callable, Mapping

from palace_core.syntax.application.facts import Pattern, Target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE

Notation = Callable[[str], Pattern]

OPTIONAL_ROOT = "{*site root}"  # in a pattern, for a setting that serves the whole site under a folder

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_ANY_SEGMENTS = ".*"
# The names that frameworks give to the usual constraints.
_TYPES = {
    **dict.fromkeys(("int", "long", "integer"), r"-?\d+"),
    **dict.fromkeys(("float", "double", "decimal"), r"-?\d+(?:\.\d+)?"),
    **dict.fromkeys(("uuid", "guid"), _UUID),
    "slug": r"[-\w]+",
    "alpha": "[A-Za-z]+",
    "bool": "true|false",
    "path": _ANY_SEGMENTS,
}
_NESTED_BRACES = r"(?>[^{}]|\{[^{}]*+\})*+"
_NESTED_PARENTHESES = r"(?>\\.|\[(?>\\.|[^]])*+\]|[^()]|\((?>\\.|[^()]|\([^()]*+\))*+\))*+"
_BRACES = rf"(?P<slash>/?)\{{(?P<stars>\*{{0,2}})(?P<name>[\w$-]*)(?P<rest>{_NESTED_BRACES})\}}"
_COLONS = (
    r"(?P<slash>/?)(?::(?P<name>[A-Za-z_]\w*)(?:\((?P<constraint>(?![/.]:?\w|/\*)[^()]*)\))?(?P<count>[?*+]?)"
    r"|\*+(?P<rest>\w*))"
)
_REGEX_PIECE = (
    rf"\((?P<kind>\?P?<(?P<name>\w+)>|\?[:!=]|\?<[!=])?(?P<group>{_NESTED_PARENTHESES})\)(?P<count>[?*+]?)"
    r"|(?P<set>(?:\[(?>\\.|[^]])*+\]|\\[dwsDWS]|\.(?=[*+]))(?:[*+?]|\{[\d,]+\})?\??)"
    r"|(?P<letter>\\.|.)(?P<optional>\??)"
)


def pattern_of(expression: Expression | None, notation: Notation) -> Pattern:
    """Read the path that an expression gives. A constant from another file is filled in at link time."""
    if expression is None:
        return Pattern()
    pattern = notation(expression.text)
    if pattern.path.count(HOLE) != 1:
        return pattern
    if pattern.path.lstrip("/").startswith(HOLE) and _starts_empty_by_default(expression):
        return pattern._replace(path=pattern.path.replace(HOLE, OPTIONAL_ROOT))
    resolved = expression.resolved
    pieces = resolved.arguments if resolved.form == "call" else [resolved]
    candidates = [part for piece in pieces for part in (piece, *piece.inside("member", "name"))]
    names = (part for part in candidates if part.form in ("member", "name"))
    unknown = next((name for name in names if name.text == HOLE), None)
    return pattern._replace(constant=Target.written(unknown.resolved)) if unknown else pattern


def _starts_empty_by_default(path: Expression) -> bool:
    """Whether a path starts with a variable that is also set to nothing, or read with that as its default."""
    start = path if path.form == "name" else next(path.inside("name"), None)
    values = [found.value for found in path.tree.named(re.escape(start.name), "assignment")] if start else []
    defaults = [value.argument(1, "default") if value.form == "call" else value for value in values if value]
    return any(default and default.text in ("", "/") for default in defaults)


def joined(*patterns: Pattern) -> Pattern:
    """Put patterns one after the other, with one slash between each two."""
    path = ""
    for part in (pattern.path for pattern in patterns if pattern.path):
        path = path.rstrip("/") + (part if part.lstrip("[").startswith("/") else f"/{part}")
    constraints = tuple(constraint for pattern in patterns for constraint in pattern.constraints)
    return Pattern(
        path, constraints, next((pattern.constant for pattern in patterns if pattern.constant), None)
    )


def with_constraints(pattern: Pattern, constraints: Mapping[str, str]) -> Pattern:
    """Return the pattern with regular expressions for its parameters. One that matches `/` spans segments."""
    for name, expression in constraints.items():
        if f"{{{name}}}" in pattern.path and HOLE not in expression:
            if _spans_segments(expression):
                pattern = pattern._replace(path=pattern.path.replace(f"{{{name}}}", f"{{*{name}}}"))
            if expression not in (_ANY_SEGMENTS, "[^/]+"):
                pattern = pattern.where(name, expression)
    return pattern


def braces(path: str) -> Pattern:
    """Read a path whose parameters are in braces.

    It may have `{id}`, `{id:int}`, `{id:[0-9]+}`, `{id<\\d+>}`, `{id?}`, `{id=1}`, `{*rest}`, `{rest...}`
    and `*`.
    """
    constraints = {}

    def parameter(match: re.Match[str]) -> str:
        name, rest = match["name"], match["rest"]
        if name == "$":  # Go's mark for the end of the path
            return match["slash"]
        is_optional = bool(re.search(r"^[?=]|^:(?:[\w:]|\([\w=, ]*\))+[?=]|>\?", rest))
        if match["stars"] or rest == "...":
            return f"{match['slash']}{{*{name}}}"
        written = re.sub(r"^<(.*)>.*|^:(.*)|.*", r"\1\2", rest, count=1)
        if named := re.fullmatch(r"([A-Za-z_]+)(?:[:(=?].*)?", written):
            written = _TYPES.get(named[1].lower(), "")
        if written:
            constraints[name] = written
        text = f"{match['slash']}{{{name}}}"
        return f"[{text}]" if is_optional else text

    converted = re.sub(r"(?<![^/])\*+$", "{*}", re.sub(_BRACES, parameter, path))
    return with_constraints(Pattern(re.sub(r"(?<![^/])\*(?=/)", "{}", converted)), constraints)


def angles(path: str) -> Pattern:
    """Read a path with parameters such as `<id>` and `<int:id>`."""
    constraints = {}

    def parameter(match: re.Match[str]) -> str:
        if match[1] in _TYPES:
            constraints[match[3]] = _TYPES[match[1]]
        elif match[1] == "any":
            constraints[match[3]] = "|".join(re.findall(r"[\w.-]+", match[2] or ""))
        return f"{{{match[3]}}}"

    converted = re.sub(r"<(?:(\w+)(\([^<>]*\))?:)?(\w+)>", parameter, path)
    return with_constraints(Pattern(converted), constraints)


def colons(path: str) -> Pattern:
    """Read `:id`, `:id?`, `:id(\\d+)`, `:rest*`, `*rest`, and optional parts in `(…)` or `{…}`."""
    constraints = {}

    def parameter(match: re.Match[str]) -> str:
        name = match["name"]
        if name is None or match["count"] in ("*", "+"):
            return f"{match['slash']}<*{name or match['rest']}>"
        if match["constraint"]:
            constraints[name] = match["constraint"]
        text = f"{match['slash']}<{name}>"
        return f"[{text}]" if match["count"] else text

    converted = re.sub(_COLONS, parameter, path).translate(str.maketrans("(){}<>", "[][]{}"))
    return with_constraints(Pattern(converted), constraints)


def brackets(path: str) -> Pattern:
    """Parse a file-based route's path: `[id]`, `[[id]]`, `[id=matcher]`, `[...rest]` and `(group)`."""
    path = re.sub(r"/(?:\([^/]*\)|@[^/]*)(?=/|$)", "", path)
    path = re.sub(r"\[{1,2}\.\.\.([\w-]*)(?:=\w+)?\]{1,2}", r"{*\1}", path)
    path = re.sub(r"(/?)\[\[([\w-]+)(?:=\w+)?\]\]", r"<\1{\2}>", path)
    return Pattern(re.sub(r"\[([\w-]+)(?:=\w+)?\]", r"{\1}", path).translate(str.maketrans("<>", "[]")))


def regular_expression(expression: str) -> Pattern:
    """Parse a path written as a regular expression. Each group or set of characters becomes a parameter."""
    constraints: dict[str, str] = {}

    def parameter(name: str | None, constraint: str) -> str:
        name = name or f"arg{len(constraints) + 1}"
        constraints[name] = constraint
        return f"{{{name}}}"

    def piece(match: re.Match[str]) -> str:
        if letter := match["letter"]:
            text = "" if letter in ("^", "$", r"\Z", r"\A", *"{}[]") else letter[-1]
            return f"[{text}]" if match["optional"] and text != "/" else text
        if match["set"]:
            return parameter(None, match["set"])
        if match["kind"] and match["kind"][-1] in "!=":
            return ""
        has_path = not match["name"] and "|" not in re.sub(r"\([^()]*\)", "", match["group"])
        if has_path and (match["kind"] or "(" in match["group"] or match["count"]):
            text = re.sub(_REGEX_PIECE, piece, match["group"])
        else:
            text = parameter(match["name"], match["group"])
        return f"[{text}]" if match["count"] in ("?", "*") else text

    return with_constraints(Pattern(re.sub(_REGEX_PIECE, piece, expression)), constraints)


def _spans_segments(expression: str) -> bool:
    """Whether a regular expression can match a slash."""
    plain = re.sub(r"\[\^[^]]*/[^]]*\]|\\[^S/]", "", expression)
    return bool(re.search(r"(?:\.|\\S)[*+]|/", re.sub(r"\[[^]/]*\]", "", plain)))
