"""What the files of one ASP.NET project share: its routers, its folders and its notation for paths."""

import re

from palace_core.syntax.application.facts import Matching, Pattern, Target
from palace_core.syntax.application.patterns import braces
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression

MATCHING = Matching(ignores_case=True)


def project_of(file: Source) -> str:
    folder = file.project("*.csproj")
    by_convention = re.match(r"((?:[^/]*/)*?)(?:Areas/|Controllers/|Views/|Pages/|[^/]*$)", file.path)
    return by_convention[1] if folder is None and by_convention else folder or ""


def area_of(file: Source) -> str:
    """Return the area whose folder a file is in, or an empty string."""
    return "".join(re.findall(r"(?:^|/)Areas/([^/]+)/", file.path)[:1])


def shared_router(file: Source, label: str) -> Target:
    return Target.shared(f"aspnet {label}:{project_of(file)}")


def template_pattern(template: str) -> Pattern:
    """Parse a route template into a pattern. `[controller]` and `{controller=Home}` become slots to fill."""
    tokens = "(?i:controller|action|area|handler)"
    template = re.sub(rf"\{{({tokens})(?::\w+)*(=\w+)?\??\}}", r"[\1\2]", template.lstrip("~"))
    pattern = braces("/" + template.lstrip("/"))
    path = re.sub(
        rf"\[({tokens})(=\w+)?\]", lambda slot: f"{{@{slot[1].lower()}{slot[2] or ''}}}", pattern.path
    )
    return pattern._replace(path=path)


def anonymous_values(arguments: list[Expression]) -> dict[str, str]:
    """Return the strings that anonymous objects give, as in `new { area = "Admin" }`."""
    source = " ".join(argument.source for argument in arguments)
    return {key.lower(): value for key, value in re.findall(r'\b(\w+) ?= ?"([\w/]*)"', source)}
